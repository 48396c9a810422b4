//! Reads the references of one value.

use varlace_ast::{Expression, Origin, Produced, Reference, Segment, Span, Stored, Term};
use varlace_grammar::Syntax;

/// A variable as a service sees it: the service and the key. It is a borrowed `Name`.
pub(crate) type Named<'a> = (&'a str, &'a str);

/// The references of `text`, from left to right, each with the span of its expression.
pub(crate) fn references<'a>(
    syntax: &Syntax,
    text: &'a str,
) -> impl Iterator<Item = (Span, Reference<'a>)> {
    expressions(syntax, text).filter_map(|expression| match expression.term {
        Term::Reference(reference) => Some((expression.source.span(), reference)),
        _ => None,
    })
}

pub(crate) fn expressions<'a>(
    syntax: &Syntax,
    text: &'a str,
) -> impl Iterator<Item = Expression<'a>> {
    syntax.parse(text).filter_map(|segment| match segment {
        Segment::Expression(expression) => Some(expression),
        _ => None,
    })
}

/// What `reference` points at, in a value that `owner` sees.
pub(crate) fn target<'a>(reference: Reference<'a>, owner: &'a str) -> Named<'a> {
    (reference.service.map_or(owner, |service| service.text), reference.key.text)
}

/// Whether a value has a `${{ KEY }}`. A shared one without any means the same to every app.
pub(crate) fn names_own_key(syntax: &Syntax, value: &Stored) -> bool {
    references(syntax, value.text()).any(|(_, reference)| reference.service.is_none())
}

/// The service whose host name or port `produced` is.
pub(crate) fn host_named_by(produced: &Produced) -> Option<&str> {
    match &produced.origin {
        Origin::Host(service) | Origin::Port(service) => Some(service),
        _ => None,
    }
}
