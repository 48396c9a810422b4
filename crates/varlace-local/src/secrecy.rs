//! Whether a written value is secret: as the user says, or else by a guess.

use std::borrow::Cow;

use varlace::ast::{Expression, FilterArgument, Segment, Term};
use varlace::grammar::{Syntax, filters, unquote};
use varlace::redact::{forms, is_harmless, names_a_secret};

use crate::{Error, Result};

const LONGEST_WORD: usize = 12;
const SHORTEST_TOKEN: usize = 20;
/// A key under which any words are harmless, so that only a password in them counts.
pub(crate) const ANY_SETTING: &str = "NAME";

/// The keys that the user called plain or secret.
#[derive(Clone, Copy, Debug, Default)]
pub struct Said<'a> {
    /// The keys whose values are no secrets.
    pub plain: &'a [String],
    /// The keys whose values are secrets, however harmless they look.
    pub secret: &'a [String],
}

impl Said<'_> {
    pub(crate) fn is_secret(&self, key: &String) -> Option<bool> {
        let is_secret = self.secret.contains(key);
        (is_secret || self.plain.contains(key)).then_some(is_secret)
    }

    /// Refuses a key on both sides, and one that `source` lacks: a misspelt secret would be plain.
    pub(crate) fn check(&self, source: &str, has: impl Fn(&String) -> bool) -> Result<()> {
        if let Some(key) = self.plain.iter().find(|key| self.secret.contains(key)) {
            let message = format!("{key} cannot be both plain and secret, so nothing was changed");
            return Err(Error::new("usage", message));
        }
        for (keys, side) in [(self.plain, "plain"), (self.secret, "secret")] {
            if let Some(key) = keys.iter().find(|key| !has(key)) {
                let message =
                    format!("{source} has no {key} to make {side}, so nothing was changed");
                return Err(Error::new("unknown_key", message));
            }
        }
        Ok(())
    }
}

/// Whether it is empty, or a switch such as `1`. Under a key for a secret, nothing else is harmless.
pub(crate) fn is_switch_or_empty(text: &str) -> bool {
    is_harmless("SECRET", text)
}

/// Whether masking this secret would mask what logs hold by chance: a few letters, or a switch such as `1`.
pub fn masks_a_word(secret: &str) -> bool {
    let is_switch = !secret.trim().is_empty() && is_switch_or_empty(secret);
    let is_word =
        |form: &Vec<u8>| form.len() <= LONGEST_WORD && form.iter().all(u8::is_ascii_lowercase);
    is_switch || forms(secret).iter().any(is_word)
}

/// Whether the text that was typed for `key` may be a secret. What a reference or a draw brings
/// along is secret or not by itself.
pub(crate) fn guess(syntax: &Syntax, key: &str, text: &str, literal: bool) -> bool {
    if literal {
        return !is_harmless(key, text);
    }
    let calls_a_function = |segment: Segment<'_>| match segment {
        Segment::Expression(Expression { term: Term::Call(call), .. }) => call.name.text != "host",
        _ => false,
    };
    // Such as `randomInt` for a PIN.
    if names_a_secret(key) && syntax.parse(text).any(calls_a_function) {
        return true;
    }
    typed_text(syntax, text, |_| "").is_none_or(|typed| !is_harmless(key, &typed))
}

/// What a text in the config looks like. Unlike the [`guess`], it is harmless when unsure.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Looks {
    Harmless,
    /// It may be a default for development.
    Password,
    /// As a machine issues them.
    Token,
}

pub(crate) fn looks(syntax: &Syntax, key: &str, text: &str) -> Looks {
    let typed = typed_text(syntax, text, |_| "").unwrap_or_default();
    if is_harmless(key, &typed) {
        return Looks::Harmless;
    }
    let is_all_typed = syntax.parse(text).all(|segment| is_typed(syntax, &segment));
    let is_more_than_words = !is_harmless(ANY_SETTING, &typed);
    let is_one_run =
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    let is_issued = is_one_run && text.len() >= SHORTEST_TOKEN && text.contains(char::is_numeric);
    if is_issued && is_more_than_words {
        Looks::Token
    } else if is_all_typed && names_a_secret(key) || has_login(&typed) && is_more_than_words {
        Looks::Password
    } else {
        Looks::Harmless
    }
}

/// Whether `check` would take this text in a config for a password or a token.
pub fn looks_secret(syntax: &Syntax, key: &str, text: &str) -> bool {
    looks(syntax, key, text) != Looks::Harmless
}

fn is_typed(syntax: &Syntax, segment: &Segment<'_>) -> bool {
    let Segment::Expression(expression) = segment else { return true };
    matches!(expression.term, Term::String(_)) && syntax.references(expression).next().is_none()
}

/// Whether it is a URL with a password.
fn has_login(text: &str) -> bool {
    let login = text.split_once("://").and_then(|(_, rest)| rest.split_once('@'));
    login
        .and_then(|(login, _)| login.split_once(':'))
        .is_some_and(|(_, password)| !password.is_empty())
}

/// A value without its references and calls, and with the `answer` to each input. A string or a
/// filter's argument stays where it stands, since it may be the password of a URL.
///
/// `None` if an expression is malformed: it may be a password that holds `${{` by chance.
pub(crate) fn typed_text<'a>(
    syntax: &Syntax,
    text: &str,
    answer: impl Fn(&str) -> &'a str,
) -> Option<String> {
    let mut typed = String::new();
    for segment in syntax.parse(text) {
        match segment {
            Segment::Text(text) => typed.push_str(text.text),
            Segment::Malformed(_) => return None,
            Segment::Expression(expression) => {
                match expression.term {
                    Term::String(string) => typed.push_str(&unquote(string.text)),
                    Term::Input(input) => typed.push_str(answer(input.text)),
                    Term::Reference(_) | Term::Call(_) => {}
                }
                for filter in filters(&expression) {
                    typed.extend(syntax.filter_arguments(&filter)?.iter().map(text_of));
                }
            }
        }
    }
    Some(typed)
}

fn text_of<'a>(argument: &FilterArgument<'a>) -> Cow<'a, str> {
    match argument {
        FilterArgument::Word(word) => word.text.into(),
        FilterArgument::String(string) => unquote(string.text),
        FilterArgument::Reference(_) => "".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_typed_text_is_judged() {
        for (key, text, is_secret) in [
            ("DB_PASS", "${{ db.A }}${{ db.B | json }}", false),
            ("DBH", "${{ host(db) }}", false),
            ("PEER", "http://${{ host(api) }}:${{ api.PORT }}/v1", false),
            ("DSN", "pg://app:${{ db.PASS | urlencode }}@${{ host(db) }}:5432/shop", false),
            ("DSN", "pg://app:tulip@${{ host(db) }}:5432/shop", true),
            ("DSN", "pg://app:${{ 'tulip' | urlencode }}@db/shop", true),
            ("DSN", "pg://app:${{ A | default(tulip) }}@db/shop", true),
            ("LOG_LEVEL", "${{ LEVEL | default('info') }}", false),
            ("DB_PASS", "${{ A | default('tulip') }}", true),
            ("DB_PASS", "${{ A | default(db.PASS) }}", false),
            ("DB_PASS", "tulip${{ A }}", true),
            ("PIN", "${{ randomInt(1000, 9999) }}", true),
            ("A", "x${{ poppy!", true),
        ] {
            assert_eq!(guess(&Syntax::standard(), key, text, false), is_secret, "{key}={text}");
        }
        assert!(guess(&Syntax::standard(), "A", "${{ db.A }}", true));
    }

    #[test]
    fn a_password_in_quotes_is_as_typed_as_any() {
        let looks = |text| looks(&Syntax::standard(), "ADMIN_PASSWORD", text);
        assert_eq!(looks("${{ 'tulip' | bcrypt }}"), Looks::Password);
        assert_eq!(looks("${{ '{}' | jwt('tulip') }}"), Looks::Password);
        assert_eq!(looks("${{ '{}' | jwt(auth.KEY) }}"), Looks::Harmless);
    }
}
