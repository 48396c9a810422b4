//! The references of one value.

use std::collections::{BTreeMap, BTreeSet};

use varlace_ast::{Expression, Reference, Segment, Span, Term};
use varlace_grammar::Syntax;

/// A service and a key.
pub(crate) type Named<'a> = (&'a str, &'a str);

/// Keys by service. A service may be there with none.
pub(crate) type Keys<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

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
