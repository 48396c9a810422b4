//! A contractor may edit `web` and use the database's URL, and nothing else.

use varlace::{Change, Engine, Environment, Grants, Options, Set};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let shop = Engine::default().snapshot(Environment::default()).apply([
        Change::add_database("db", "postgres"),
        Change::add_service("web"),
        Change::add_service("billing"),
        Set::new("billing", "STRIPE_KEY", "sk_test_4471").secret(true).into(),
        Change::set("billing", "SHOP", "${{ web.DB | default('') }}"),
    ])?;
    let contractor = Grants::default().write(["web.*"])?.read(["web.*", "db.DATABASE_URL"])?;
    let write = |value: &str| {
        let options = Options::default().access(&contractor);
        shop.snapshot().apply_with([Change::set("web", "DB", value)], options)
    };

    let refused = write("${{ billing.STRIPE_KEY }}").err().ok_or("it was accepted")?;
    println!("{refused}");
    assert_eq!(
        write("${{ billing.NO_SUCH_KEY }}").err().ok_or("it was accepted")?.to_string(),
        refused.to_string()
    );

    // The host redeploys by the whole plan, and shows the contractor their copy.
    let plan = write("${{ db.DATABASE_URL }}")?;
    assert_eq!(plan.redeploy(), [["web"], ["billing"]]);
    assert_eq!(plan.summary_for(&contractor).redeploy, [["web"]]);

    let view = plan.snapshot().for_caller(&contractor).view();
    assert_eq!(Vec::from_iter(view.services.keys()), ["db", "web"]);
    Ok(())
}
