//! Adds the filters `upper` and `field`. What they make of a secret is masked, in the release and in the log.

use varlace::resolve::Filter;
use varlace::{Change, Dialect, Engine, Environment, Set};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let upper = Filter::new(|input, output| output.push_str(&input.to_uppercase()));
    // `field(N)` or `field(N, "separator")`.
    let field = Filter::fallible(1..=2, |input, output| {
        let number = input.arguments.first().and_then(|number| number.parse().ok());
        let separator = input.arguments.get(1).map_or(",", |separator| separator);
        let field =
            input.text.split(separator).nth(number.ok_or("its first argument is no number")?);
        output.push_str(field.ok_or("there are too few fields")?);
        Ok(())
    });
    let dialect = Dialect::standard().with_filter("upper", upper).with_filter("field", field);
    let engine = Engine::new(dialect);

    let plan = engine.apply(
        &Environment::default(),
        [
            Change::add_service("web"),
            Set::new("web", "LOGIN", "shop:tulip4471").secret(true).into(),
            Change::set("web", "KEY", "v1-${{ LOGIN | field(1, ':') | upper }}"),
        ],
    )?;
    let release = engine.resolve(plan.environment(), "web")?;
    let key = release.get("KEY").ok_or("no KEY")?;
    println!("KEY={}", key.masked());
    assert_eq!((key.expose(), &*key.masked()), ("v1-TULIP4471", "v1-***"));
    assert_eq!(release.redactor()?.redact(b"bad key TULIP4471"), b"bad key ***");

    // This is a write to another variable, and is refused for what it does to the filter.
    let failing = engine.apply(plan.environment(), [Change::set("web", "LOGIN", "tulip")]);
    assert!(
        failing.is_err_and(|error| error.to_string().contains("field fails: there are too few"))
    );

    let unknown =
        engine.apply(plan.environment(), [Change::set("web", "A", "${{ LOGIN | lower }}")]);
    assert!(unknown.is_err_and(|error| error.to_string().contains("sha256, upper, urlencode")));
    Ok(())
}
