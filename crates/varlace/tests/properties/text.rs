//! Properties of single values.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use varlace::ast::{Segment, Term, Token};
use varlace::grammar::{filters, quote};
use varlace::{Change, Dialect, Set};

use crate::generate::{dialect, noise, start};
use crate::{config, engine};

/// What `a.X` is after `change`, or the code of its refusal.
fn written(dialect: &str, change: Change) -> Result<(String, String), &'static str> {
    let engine = engine(dialect);
    let plan = engine.apply(&start(), [change]).map_err(|refused| refused.errors[0].code())?;
    let release = engine.resolve(plan.environment(), "a").unwrap();
    let value = release.get("X").unwrap();
    Ok((value.expose().to_owned(), value.masked().into_owned()))
}

/// Values that `nebula` is likely to accept, with noise between and inside the expressions.
fn nebula_value() -> impl Strategy<Value = String> {
    let bodies = ["a~.~A", "b~.~A", "secret~(~)", "secret~(~020~)", "host~(~b~)"];
    let expression =
        (select(bodies.to_vec()), select(&["", " ", "\t\n", "\u{c}", "\u{b}", "\u{a0}"][..]))
            .prop_map(|(body, space)| format!("${{{{~{body}~}}}}").replace('~', space));
    let text = select(&["$", "${", "{{", "}", "}}", "\"", "'", "\\", "| json", "é"][..])
        .prop_map(str::to_owned);
    vec(prop_oneof![4 => expression, 4 => text, 1 => noise()], 0..5)
        .prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn spans_cover_the_value(dialect in dialect(), value in prop_oneof![4 => noise(), 1 => nebula_value(), 1 => any::<String>()]) {
        let mut end = 0;
        for segment in Dialect::preset(dialect).unwrap().syntax.parse(&value) {
            let whole = segment.source().span();
            prop_assert!(whole.start == end && whole.end > end);
            end = whole.end;

            let mut tokens: Vec<Token<'_>> = vec![segment.source()];
            match segment {
                Segment::Text(_) => {}
                Segment::Malformed(malformed) => tokens.push(malformed.body),
                Segment::Expression(expression) => {
                    tokens.extend(filters(&expression).flat_map(|filter| [filter.name, filter.arguments]));
                    match expression.term {
                        Term::Reference(it) => tokens.extend(it.service.into_iter().chain([it.key])),
                        Term::Input(token) | Term::String(token) => tokens.push(token),
                        Term::Call(call) => tokens.extend([call.name, call.arguments]),
                    }
                }
            }
            for token in tokens {
                prop_assert!(whole.start <= token.start && token.span().end <= whole.end);
                prop_assert_eq!(&value[token.start..token.span().end], token.text);
            }
        }
        prop_assert_eq!(end, value.len());
    }

    #[test]
    fn a_quoted_string_resolves_to_itself(text in noise()) {
        let change = Change::set("a", "X", format!("${{{{{}}}}}", quote(&text)));
        prop_assert_eq!(written("standard", change).unwrap().0, text);
    }

    #[test]
    fn literal_text_resolves_to_itself(dialect in dialect(), text in noise()) {
        match written(dialect, Set::new("a", "X", text.as_str()).literal().into()) {
            Ok((value, _)) => prop_assert_eq!(value, text),
            Err(code) => prop_assert!(code == "unsafe_text" && dialect != "standard" && text.contains("${{")),
        }
    }

    #[test]
    fn a_draw_resolves_to_itself(seed in any::<u64>(), left in "[${]{0,2}", right in "\\{{0,2}") {
        let engine = engine("standard").with_seed(seed);
        let draw = r#"${{ secret(16, "${{}\"\\") }}"#;
        let plan = engine.apply(&start(), [Change::set("a", "X", format!("{left}{draw}{draw}{right}"))]).unwrap();
        let stored = plan.environment().variable("a", "X").unwrap().1.value().unwrap();
        let draws: String = stored.produced().map(|draw| draw.result.as_str()).collect();
        let release = engine.resolve(plan.environment(), "a").unwrap();
        prop_assert_eq!(release.get("X").unwrap().expose(), format!("{left}{draws}{right}"));
    }

    #[test]
    fn what_nebula_accepts_means_the_same_in_standard(value in nebula_value()) {
        if let Ok(meaning) = written("nebula", Change::set("a", "X", value.as_str())) {
            prop_assert_eq!(written("standard", Change::set("a", "X", value)), Ok(meaning));
        }
    }
}
