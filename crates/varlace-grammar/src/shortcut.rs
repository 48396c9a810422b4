//! Nearly every expression is a reference and no more, which one pass can read. Whatever this
//! passes over goes through the two stages, and whatever it reads, they would read the same.

use varlace_ast::{OPENER, Reference, Token};

use crate::Syntax;

/// The reference whose opener starts `rest`, and the length of its expression.
#[inline(always)]
pub(crate) fn reference<'a>(syntax: &Syntax, rest: Token<'a>) -> Option<(Reference<'a>, usize)> {
    let bytes = rest.text.as_bytes();
    let past_space = |at: usize| at + usize::from(bytes.get(at) == Some(&b' '));
    let name = |start: usize, end: usize| {
        let text = rest.text.get(start..end).filter(|name| !name.is_empty())?;
        Some(Token { text, start: rest.start + start })
    };

    let start = past_space(OPENER.len());
    let dot = syntax.service.inert_end(bytes, start);
    let (service, start) = match bytes.get(dot)? {
        b'.' if !syntax.service.characters.has(b'.') => (Some(name(start, dot)?), dot + 1),
        _ => (None, start),
    };
    let end = syntax.key.inert_end(bytes, start);
    let (key, closer) = (name(start, end)?, past_space(end));
    let is_reference = match service {
        Some(service) => service.text != "inputs",
        None => syntax.own_keys,
    };
    let is_closed = matches!(bytes.get(closer..), Some([b'}', b'}', ..]));
    (is_reference && is_closed).then_some((Reference { service, key }, closer + 2))
}
