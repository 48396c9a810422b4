//! Finds references that put reserved characters raw into a URL's user or password.

use varlace_ast::{Expression, Name, Segment, Stored, Term};
use varlace_resolve::Resolver;

use crate::index::target;
use crate::scope::Scope;
use crate::{ChangeError, Dialect, Problem};

/// The warnings for one value that `service` sees, with spans in its stored text.
pub(crate) fn raw_references<'a>(
    dialect: &Dialect,
    resolver: &mut Resolver<'a, Scope<'a>>,
    service: &'a str,
    stored: &'a Stored,
) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for (expression, is_user) in in_logins(dialect, stored.text()) {
        let Term::Reference(reference) = expression.term else { continue };
        let value = resolver.text(service, expression.source.text, true);
        if value.is_ok_and(|value| breaks_login(value.expose(), is_user)) {
            let (service, key) = target(reference, service);
            let error = ChangeError::RawInUrl {
                target: Name::new(service, key),
                filter: dialect.url_filter(),
            };
            warnings.push(Problem::new(error).at(Some(expression.source.span())));
        }
    }
    warnings
}

/// The expressions between a `://` and its `@`, each with whether a `:` follows it there.
fn in_logins<'a>(dialect: &Dialect, text: &'a str) -> Vec<(Expression<'a>, bool)> {
    let mut found = Vec::new();
    if !text.contains('@') {
        return found;
    }
    // Since the `://`: the expressions, and how many of them stand before the first `:`.
    let mut authority: Option<(Vec<Expression<'a>>, Option<usize>)> = None;
    for segment in dialect.syntax.parse(text) {
        if let Segment::Expression(expression) = segment {
            authority.iter_mut().for_each(|(expressions, _)| expressions.push(expression));
            continue;
        }
        for (position, run) in segment.source().text.split("://").enumerate() {
            if position > 0 {
                authority = Some((Vec::new(), None));
            }
            for mark in run.chars() {
                match (mark, &mut authority) {
                    (':', Some((expressions, users @ None))) => *users = Some(expressions.len()),
                    ('@', Some((expressions, users))) => {
                        found.extend(
                            expressions.iter().enumerate().map(|(position, &expression)| {
                                (expression, Some(position) < *users)
                            }),
                        );
                        authority = None;
                    }
                    ('/' | '?' | '#' | ' ' | '\n', _) => authority = None,
                    _ => {}
                }
            }
        }
    }
    found
}

/// Whether RFC 3986 keeps any of `text` out of a user or a password. `%XX` is encoded already.
fn breaks_login(text: &str, is_user: bool) -> bool {
    let bytes = text.as_bytes();
    bytes.iter().enumerate().any(|(at, byte)| match byte {
        b':' => is_user,
        b'%' => !bytes
            .get(at + 1..at + 3)
            .is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
        _ => !byte.is_ascii_alphanumeric() && !b"-._~!$&'()*+,;=".contains(byte),
    })
}
