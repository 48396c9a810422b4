//! A console completes and checks a value, from a view that has no secrets.

use varlace::{Change, Engine, Environment};
use varlace_ide::{Context, Range, Units};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::default();
    let changes = [Change::add_database("db", "postgres"), Change::add_service("web")];
    let view = engine.view(engine.apply(&Environment::default(), changes)?.environment());

    let context = Context::of_view(&engine, &view);
    let field = context.field(Some("web"), "DATABASE_URL").units(Units::Utf16);

    let offers = field.complete("é${{ db.DATA", 12)?;
    let best = offers.first().ok_or("no offer")?;
    assert_eq!((&*best.text, best.range), ("DATABASE_URL }}", Range { start: 8, end: 12 }));

    let problems = field.problems("${{ db.DATABSE_URL }}");
    let first = problems.first().ok_or("no problem")?;
    assert!(first.message.ends_with("did you mean DATABASE_URL?"));
    Ok(())
}
