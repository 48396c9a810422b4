//! Changes names in written text by splicing at their spans, so the writer's spacing stays.

use varlace_ast::{Argument, Expression, Origin, Part, Reference, Segment, Span, Term, Token};
use varlace_grammar::{Syntax, arguments};

use crate::index::references;

/// Gives a part's services the names that `rename` has for them.
pub(super) fn services<'a>(
    syntax: &Syntax,
    part: &mut Part,
    rename: impl Fn(&str) -> Option<&'a str>,
) {
    let text = written_mut(part);
    let edits = references(syntax, text).filter_map(|(_, reference)| {
        let service = reference.service?;
        service_edit(syntax, text, service, rename(service.text)?)
    });
    *text = splice(text, edits);

    let Part::Produced(produced) = part else { return };
    let (Origin::Host(service) | Origin::Port(service)) = &mut produced.origin else { return };
    let Some(name) = rename(service) else { return };
    if let Some(Segment::Expression(Expression { term: Term::Call(call), .. })) =
        syntax.parse(&produced.written).next()
    {
        let edits = arguments(&call).into_iter().flatten().filter_map(|argument| match argument {
            Argument::Word(word) if word.text == service => Some((word.span(), name.to_owned())),
            _ => None,
        });
        produced.written = splice(&produced.written, edits);
    }
    name.clone_into(service);
}

/// Gives a part's references the text that `rename` has for their keys.
pub(super) fn keys(
    syntax: &Syntax,
    part: &mut Part,
    mut rename: impl FnMut(Reference<'_>) -> Option<String>,
) {
    let text = written_mut(part);
    let edits = references(syntax, text)
        .filter_map(|(_, reference)| Some((reference.key.span(), rename(reference)?)));
    *text = splice(text, edits);
}

/// A call may have references too, in its filters. Its stored text is made anew from this.
fn written_mut(part: &mut Part) -> &mut String {
    match part {
        Part::Written(text) => text,
        Part::Produced(produced) => &mut produced.written,
    }
}

fn service_edit(syntax: &Syntax, text: &str, old: Token<'_>, name: &str) -> Option<(Span, String)> {
    let (span, spelt) = (old.span(), syntax.spell_service(name)?);
    if !(syntax.quoted_services && Span::new(0, span.start).of(text).ends_with('"')) {
        return Some((span, spelt));
    }
    // Quotes that the old name did not need are the writer's style, and stay if they can.
    if syntax.spell_service(old.text)? == old.text && !name.contains('\\') {
        return Some((span, name.to_owned()));
    }
    Some((Span::new(span.start - 1, span.end + 1), spelt))
}

fn splice(text: &str, edits: impl Iterator<Item = (Span, String)>) -> String {
    let (mut spliced, mut from) = (String::new(), 0);
    for (span, replacement) in edits {
        spliced.extend([Span::new(from, span.start).of(text), &replacement]);
        from = span.end;
    }
    spliced + Span::new(from, text.len()).of(text)
}
