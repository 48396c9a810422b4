//! How each dialect reads a value.

use varlace_grammar::ast::{Segment, Term};
use varlace_grammar::{Syntax, filters, unquote};

/// Each segment in a short notation: text as it is, expressions in `<…>`, faults as `!code`.
#[track_caller]
fn check(syntax: &Syntax, value: &str, expected: &str) {
    let show = |segment| match segment {
        Segment::Text(text) => text.text.to_owned(),
        Segment::Malformed(malformed) => format!("!{}", malformed.error(false).code()),
        Segment::Expression(expression) => {
            let term = match expression.term {
                Term::Reference(r) => {
                    format!("{}/{}", r.service.map_or("own", |s| s.text), r.key.text)
                }
                Term::Input(key) => format!("input {}", key.text),
                Term::String(string) => format!("string {}", unquote(string.text)),
                Term::Call(call) => format!("{}[{}]", call.name.text, call.arguments.text),
            };
            let filters =
                filters(&expression).map(|f| format!(" {}[{}]", f.name.text, f.arguments.text));
            format!("<{term}{}>", filters.collect::<String>())
        }
    };
    assert_eq!(syntax.parse(value).map(show).collect::<String>(), expected);
}

#[test]
fn standard() {
    let syntax = &Syntax::standard();
    check(syntax, "$ $$ ${A} {{A}} }} $${{A}}", "$ $$ ${A} {{A}} }} $<own/A>");
    check(syntax, "${{ db . a.b-c }}${{inputs.K}}", "<db/a.b-c><input K>");
    check(syntax, r#"${{ "}}\"\\\n" }}${{ '\' }}"#, r#"<string }}"\\n><string \>"#);
    check(syntax, "${{ secret ( 8 , ')|' ) | json|f(a) }}", "<secret[8 , ')|'] json[] f[a]>");
    check(syntax, r#"${{ A | default("a.b") }}"#, r#"<own/A default["a.b"]>"#);
    check(syntax, "${{ Db.A }}${{ db. }}", "!invalid_reference!invalid_reference");
    check(syntax, "${{ db.A | }}${{ 'a.b' c }}", "!invalid_expression!invalid_expression");
    check(syntax, "${{ }}x${{ A }", "!empty_expressionx!unterminated");
}

#[test]
fn a_stray_quote_spoils_one_expression() {
    let syntax = &Syntax::standard();
    check(syntax, "${{ it's }} ${{ A }} it's", "!invalid_expression <own/A> it's");
    check(syntax, "${{ \"a }} ${{ A }}", "!invalid_expression <own/A>");
}

#[test]
fn nebula() {
    let syntax = &Syntax::nebula();
    check(syntax, "${{ db . A }}${{ secret (3)(2) }}", "<db/A><secret[3)(2]>");
    check(syntax, "${{ host(it's) }}", "<host[it's]>");
    check(syntax, "${{ A }}${{ \"}}\" }}", "!invalid_expression!invalid_expression\" }}");
    check(
        syntax,
        "${{ db.A | json }}${{ secret() | json }}",
        "!invalid_reference!invalid_expression",
    );
}

#[test]
fn shed() {
    let syntax = &Syntax::shed();
    check(syntax, "${{ a b }}${{}}${{ ${{B}}}", "${{ a b }}${{}}${{ <own/B>}");
    check(syntax, "${{ secret(32) }}${{\x0cé.a.b}}", "<own/secret(32)><é/a.b>");
    check(syntax, "${{ .A }}${{ a. }}${{ inputs.A }}", "</A><a/><inputs/A>");
}

#[test]
fn railway() {
    let syntax = &Syntax::railway();
    check(syntax, r#"${{ My App .X }}${{"a.b}}".X}}"#, "<My App/X><a.b}}/X>");
    check(syntax, "${{ API (v2).X }}${{ secret(8, 'a.b') }}", "<API (v2)/X><secret[8, 'a.b']>");
    check(syntax, "${{ oops ${{ db.X }}${{ 'a' }}", "!invalid_reference!invalid_expression");
}

#[test]
fn spelling_a_service() {
    let (standard, railway) = (Syntax::standard(), Syntax::railway());
    assert_eq!(standard.spell_service("db").as_deref(), Some("db"));
    assert_eq!(standard.spell_service("inputs"), None);
    assert_eq!(railway.spell_service("Bob's App").as_deref(), Some("Bob's App"));
    assert_eq!(railway.spell_service("Cal.com").as_deref(), Some("\"Cal.com\""));
    assert_eq!(railway.spell_service("the '90s").as_deref(), Some("\"the '90s\""));
    assert_eq!(railway.spell_service(" padded").as_deref(), Some("\" padded\""));
    assert_eq!(railway.spell_service("a\"b"), None);
    assert_eq!(railway.spell_service(""), None);
}
