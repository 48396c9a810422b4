//! The config's JSON Schema takes what the program takes.

use boon::{Compiler, Schemas};
use serde_json::Value;

use crate::sandbox::{Sandbox, run};

#[test]
fn the_schema_and_the_program_agree() {
    let schema: Value = Sandbox::with("").ok("schema").out.parse().unwrap();
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("varlace.json", schema).unwrap();
    let schema = compiler.compile("varlace.json", &mut schemas).unwrap();
    let fits =
        |config: &str| schemas.validate(&toml::from_str::<Value>(config).unwrap(), schema).is_ok();

    assert!(fits(include_str!("../../examples/shop/varlace.toml")));
    assert!(fits(include_str!("../../examples/backend/varlace.toml")));
    for (line, is_right) in [
        ("dialect = 'railway'", true),
        ("dialect = 'heroku'", false),
        ("env = { A = 1.5, B = true, C = { value = 2, one_of = [1, 2], type = 'integer' } }", true),
        (
            "env.A = { optional = true, secret = true, file = true, description = 'a', pattern = 'a' }",
            true,
        ),
        ("env.A = { from = 'vault:a#b' }", true),
        ("env.A = { required = false }", false),
        ("env.A = { requird = true }", false),
        ("env.A = { type = 'number' }", false),
        ("env.A = [1]", false),
        (
            "services.a = { kind = 'redis', port = '80', enabled = false, domains = ['a.example'] }",
            true,
        ),
        ("services.a.kind = 'oracle'", false),
        ("services.a.port = 70000", false),
        ("services.a.image = 'a'", false),
        ("environments.a = { extends = 'development', host = 'a' }", true),
        ("extends = 'a'", false),
    ] {
        let config = format!("project = 'p'\n{line}");
        let loads = run(&mut Sandbox::with(&config).varlace("check"), "").code == Some(0);
        assert_eq!((fits(&config), loads), (is_right, is_right), "{line}");
    }
}
