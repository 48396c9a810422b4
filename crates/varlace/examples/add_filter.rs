//! Adds the filter `hex`. What it makes of a secret is masked, in the release and in the log.

use varlace::resolve::Filter;
use varlace::{Change, Dialect, Engine, Environment, Set};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hex =
        Filter::new(|input, output| output.extend(input.bytes().map(|byte| format!("{byte:02x}"))));
    let engine = Engine::new(Dialect::standard().with_filter("hex", hex));

    let plan = engine.apply(
        &Environment::default(),
        [
            Change::add_service("web"),
            Set::new("web", "PIN", "4471").secret(true).into(),
            Change::set("web", "KEY", "0x${{ PIN | hex }}"),
        ],
    )?;
    let release = engine.resolve(plan.environment(), "web")?;
    let key = release.get("KEY").ok_or("no KEY")?;
    println!("KEY={}", key.masked());
    assert_eq!((key.expose(), &*key.masked()), ("0x34343731", "0x***"));
    assert_eq!(release.redactor()?.redact(b"bad key 34343731"), b"bad key ***");

    let unknown = engine.apply(plan.environment(), [Change::set("web", "A", "${{ PIN | upper }}")]);
    assert!(unknown.is_err_and(|error| error.to_string().contains("base64, default, hex, json")));
    Ok(())
}
