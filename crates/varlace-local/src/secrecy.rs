//! Whether a value is secret when nobody says.

use varlace::ast::{Expression, Segment, Term};
use varlace::grammar::{Syntax, filters};

const COMMON_VALUES: [&str; 4] = ["production", "development", "localhost", "127.0.0.1"];
const SECRET_WORDS: [&str; 9] =
    ["PASS", "PW", "SECRET", "TOKEN", "KEY", "PIN", "AUTH", "CRED", "SALT"];

/// A value is secret, unless masking it would ruin a log and hide nothing.
pub(crate) fn by_default(syntax: &Syntax, key: &str, text: &str, literal: bool) -> bool {
    let is_reference = |segment: Segment<'_>| match segment {
        // A filter's argument is typed text, and may be a fallback password.
        Segment::Expression(it @ Expression { term: Term::Reference(_), .. }) => {
            filters(&it).all(|filter| filter.arguments.text.is_empty())
        }
        _ => false,
    };
    if !literal && !text.is_empty() && syntax.parse(text).all(is_reference) {
        return false;
    }
    let key = key.to_uppercase();
    text.len() >= 8 && !COMMON_VALUES.contains(&text)
        || SECRET_WORDS.iter().any(|word| key.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_references_and_short_harmless_values_are_plain() {
        let is_secret = |key: &str, text: &str| by_default(&Syntax::standard(), key, text, false);
        assert!(
            !is_secret("DB_PASS", "${{ db.A }}${{ db.B | json }}")
                && !is_secret("N", "1234567")
                && !is_secret("ENV", "production")
        );
        assert!(
            is_secret("N", "12345678")
                && is_secret("db_pw", "1")
                && is_secret("AUTH_HOST", "localhost")
        );
        assert!(
            is_secret("URL", "pg://${{ db.A }}") && is_secret("URL", "${{ A | default('x') }}")
        );
        assert!(by_default(&Syntax::standard(), "A", "${{ db.A }}", true));
    }
}
