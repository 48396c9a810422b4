//! Evaluates one write: the calls run now, and the reference is kept for the release.

use varlace_eval::grammar::Syntax;
use varlace_eval::{Draws, Evaluator, Rules, Write};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (syntax, rules) = (Syntax::standard(), Rules::standard());
    let hosts = |service: &str| (service == "db").then(|| "db.internal".to_owned());

    let write = Write::new("pg://${{ db.USER }}:${{ secret(24) }}@${{ host(db) }}");
    let value =
        Evaluator::new(&syntax, &rules).evaluate(write, &mut Draws::from_os()?, &hosts)?.stored;

    assert!(
        value.text().starts_with("pg://${{ db.USER }}:") && value.text().ends_with("@db.internal")
    );
    println!("{} is stored; secret: {}", value.written(), value.holds_secret());
    Ok(())
}
