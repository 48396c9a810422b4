//! Reads the references of one value.

use varlace_ast::{Expression, Origin, Part, Produced, Reference, Segment, Span, Stored};
use varlace_grammar::Syntax;

use crate::Variable;

/// A variable as a service sees it: the service and the key. It is a borrowed `Name`.
pub(crate) type Named<'a> = (&'a str, &'a str);

/// What a stored value uses.
pub(super) struct Wanted<'a> {
    /// A shared value's `${{ KEY }}` has none. Nor has an opaque value, which may use anything.
    pub(super) service: Option<&'a str>,
    /// A host name, a port and an opaque value have none.
    pub(super) key: Option<&'a str>,
}

/// Most variables are plain text, which this tells without reading it.
#[inline]
pub(super) fn may_use(variable: &Variable) -> bool {
    match variable.value() {
        Some(stored) => stored.has_opener() || stored.produced().next().is_some(),
        None => !variable.is_required(),
    }
}

/// Gives `each` what a variable of `owner` uses, as often as it does.
#[inline]
pub(super) fn for_each_use<'a>(
    syntax: &Syntax,
    owner: Option<&'a str>,
    variable: &'a Variable,
    mut each: impl FnMut(Wanted<'a>),
) {
    let Some(stored) = variable.outline() else { return };
    let wanted = |reference: Reference<'a>| {
        let service = reference.service.map(|service| service.text).or(owner);
        Wanted { service, key: Some(reference.key.text) }
    };
    match lone_reference(syntax, stored) {
        Some(reference) => each(wanted(reference)),
        None => {
            references(syntax, stored.text()).for_each(|(_, reference)| each(wanted(reference)))
        }
    }
    if variable.is_opaque() {
        each(Wanted { service: None, key: None });
    }
    for service in stored.produced().filter_map(host_named_by) {
        each(Wanted { service: Some(service), key: None });
    }
}

/// The reference that is all of a value, as most are.
#[inline(always)]
pub(crate) fn lone_reference<'a>(syntax: &Syntax, stored: &'a Stored) -> Option<Reference<'a>> {
    let mut segments = syntax.parse(stored.text());
    let (_, reference) = segments.next_reference()?;
    segments.is_done().then_some(reference)
}

/// The references of `text`, also those in filters' arguments, from left to right, each with the span of its expression.
pub(crate) fn references<'a>(
    syntax: &Syntax,
    text: &'a str,
) -> impl Iterator<Item = (Span, Reference<'a>)> {
    let mut segments = syntax.parse(text);
    // Those of the latest expression that are yet to be given, the last first.
    let mut rest: Vec<(Span, Reference<'a>)> = Vec::new();
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while rest.is_empty() && !segments.is_done() {
                // Nearly all are plain, which the grammar has a faster way to read.
                if let Some((source, reference)) = segments.next_reference() {
                    return Some((source.span(), reference));
                }
                if segments.next_text().is_none() {
                    rest = of_any_expression(syntax, segments.next()?);
                }
            }
            rest.pop()
        },
    )
}

#[inline(never)]
fn of_any_expression<'a>(syntax: &Syntax, segment: Segment<'a>) -> Vec<(Span, Reference<'a>)> {
    let Segment::Expression(expression) = segment else { return Vec::new() };
    let span = expression.source.span();
    let mut all = Vec::from_iter(syntax.references(&expression).map(|reference| (span, reference)));
    all.reverse();
    all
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

/// The services whose host name or port a value holds, each with its span in the written text.
pub(crate) fn hosts(stored: &Stored) -> Vec<(Span, String)> {
    let (mut hosts, mut span) = (Vec::new(), Span::default());
    for part in stored.to_parts() {
        span = Span::new(span.end, span.end + part.written().len());
        if let Part::Produced(produced) = &part {
            hosts.extend(host_named_by(produced).map(|service| (span, service.to_owned())));
        }
    }
    hosts
}

/// The service whose host name or port `produced` is.
pub(crate) fn host_named_by(produced: &Produced) -> Option<&str> {
    match &produced.origin {
        Origin::Host(service) | Origin::Port(service) => Some(service),
        _ => None,
    }
}
