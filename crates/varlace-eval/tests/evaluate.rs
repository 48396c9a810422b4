//! What a write stores, and what it refuses.

use std::collections::BTreeMap;

use varlace_eval::grammar::Syntax;
use varlace_eval::{Answer, Draws, Evaluator, Function, Output, Place, Rules, Write};

/// `expected` is the stored text, or each error as `code@underlined text`.
#[track_caller]
fn check(dialect: &(Syntax, Rules), text: &str, answer: &str, expected: &str) {
    let answers = BTreeMap::from([("A".to_owned(), Answer { text: answer.into(), secret: false })]);
    let write = Write::new(text).place(Place::Template(&answers));
    let hosts = |service: &str| (service == "db").then(|| "svc-db".to_owned());
    let actual = match Evaluator::new(&dialect.0, &dialect.1).evaluate(
        write,
        &mut Draws::from_seed(1),
        &hosts,
    ) {
        Ok(evaluated) => {
            assert_eq!(evaluated.stored.written(), text);
            evaluated.stored.text().to_owned()
        }
        Err(refused) => {
            let errors = refused.errors.iter();
            let shown =
                errors.map(|e| format!("{}@{}", e.code(), e.span().unwrap_or_default().of(text)));
            shown.collect::<Vec<_>>().join(" ")
        }
    };
    assert_eq!(actual, expected);
}

#[test]
fn a_result_is_quoted_only_where_it_would_be_misread() {
    let standard = &(Syntax::standard(), Rules::standard());
    check(standard, "${{inputs.A}}", "{\"a\":\"$\"}", "{\"a\":\"$\"}");
    check(standard, "${{inputs.A}}${{B}}", "$", "$${{B}}");
    check(standard, "${{inputs.A}}{{B}}", "$", r#"${{ "$" }}{{B}}"#);
    check(standard, "$${{inputs.A}}{{B}}", "", r#"$${{ "" }}{{B}}"#);
    check(standard, "$${{inputs.A}}${{inputs.A}}", "{", r#"${${{ "{" }}"#);
    check(standard, "${{inputs.A|json}}", "\\", r#"${{ "\\" |json }}"#);
}

#[test]
fn without_strings_such_a_result_is_refused() {
    let nebula = &(Syntax::nebula(), Rules::nebula());
    check(nebula, "${{inputs.A}}${{db.B}}", "$", "$${{db.B}}");
    check(nebula, "x${{inputs.A}}{{db.B}}", "$", "unsafe_text@${{inputs.A}}");
    check(nebula, "${{inputs.A}}${{db.B}}", "${{", "unsafe_text@${{inputs.A}}");
}

#[test]
fn every_fault_has_its_span() {
    let standard = &(Syntax::standard(), Rules::standard());
    check(
        standard,
        "${{host(db)}}${{host(x)}} ${{secret(16,ab)}} ${{inputs.B}} ${{",
        "",
        "unknown_service@${{host(x)}} bad_arguments@${{secret(16,ab)}} unknown_input@${{inputs.B}} unterminated@${{",
    );
    check(standard, "${{secret(16,'aé')}}", "", "bad_arguments@${{secret(16,'aé')}}");
    check(standard, "${{inputs.A}}", "a\0", "invalid_value@${{inputs.A}}");
    check(standard, "a\0${{}}", "", "invalid_value@\0 empty_expression@${{}}");
    check(standard, &"${{inputs.A}}".repeat(5_000), &"x".repeat(60_000), "value_too_large@");
}

#[test]
fn railway_numbers() {
    let railway = &(Syntax::railway(), Rules::railway());
    check(
        railway,
        "${{randomInt(100)}} ${{randomInt(-3,-3)}} ${{uuid()}}",
        "",
        "100 -3 ${{uuid()}}",
    );
    for call in ["${{randomInt(101)}}", "${{randomInt(0,99999999999999999999)}}", "${{secret(0)}}"]
    {
        check(railway, call, "", &format!("out_of_range@{call}"));
    }
    check(railway, "${{randomInt(1.5)}}", "", "bad_arguments@${{randomInt(1.5)}}");
}

#[test]
fn a_host_adds_a_function() {
    let mut rules = Rules::standard();
    rules
        .functions
        .insert("year".into(), Function::new("year()", |_, _| Ok(Output::plain("2026"))));
    check(&(Syntax::standard(), rules), "${{ year() }}", "", "2026");
}
