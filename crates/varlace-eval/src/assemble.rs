//! Stores produced text so that it resolves to itself.

use varlace_ast::{Error, ErrorKind, Part, Produced, Segment, Span, Stored};
use varlace_grammar::{Syntax, find_opener, quote};

/// Joins parts, quoting each result that has filters or would be misread.
pub(crate) fn assemble(syntax: &Syntax, mut parts: Vec<Part>) -> Result<Stored, Error> {
    let mut text = String::new();
    let mut bare: Vec<Span> = Vec::new();
    let mut rest = parts.as_mut_slice();
    while let [part, after @ ..] = rest {
        if let Part::Produced(produced) = part
            && !produced.is_salt()
        {
            let filters = filters_of(syntax, produced);
            if syntax.strings && (!filters.is_empty() || opens(&text, &produced.result, after)) {
                produced.stored = string_expression(&produced.result, filters);
            } else {
                produced.stored = produced.result.clone();
                bare.push(Span::new(text.len(), text.len() + produced.result.len()));
            }
        }
        text.push_str(part.stored());
        rest = after;
    }
    let stored = Stored::from_parts(parts);
    match misread(syntax, &text, &bare) {
        Some(span) => Err(Error::new(ErrorKind::UnsafeText).at(stored.written_span(span))),
        None => Ok(stored),
    }
}

/// Stores `text` as text, whatever it holds.
pub(crate) fn literal(syntax: &Syntax, text: &str) -> Result<Stored, Error> {
    match expressions(syntax, text).next() {
        None => Ok(Stored::from_text(text)),
        Some(_) if syntax.strings => Ok(Stored::from_text(string_expression(text, ""))),
        Some(span) => Err(Error::new(ErrorKind::UnsafeText).at(span)),
    }
}

fn string_expression(text: &str, filters: &str) -> String {
    let gap = if filters.is_empty() { "" } else { " " };
    format!("${{{{ {}{gap}{filters} }}}}", quote(text))
}

fn filters_of<'a>(syntax: &Syntax, produced: &'a Produced) -> &'a str {
    match syntax.parse(&produced.written).next() {
        Some(Segment::Expression(expression)) => expression.filters.text,
        _ => "",
    }
}

/// Whether `result` spells an opener, alone or with its neighbours.
fn opens(before: &str, result: &str, after: &[Part]) -> bool {
    let left = ["${", "$"].into_iter().find(|end| before.ends_with(end));
    // A result that follows makes this check for itself.
    let right = match after.first() {
        Some(Part::Written(text)) => ["{{", "{"].into_iter().find(|start| text.starts_with(start)),
        _ => None,
    };
    find_opener(&[left.unwrap_or(""), result, right.unwrap_or("")].concat()).is_some()
}

/// The first of the `bare` results that an expression of `text` reaches into.
fn misread(syntax: &Syntax, text: &str, bare: &[Span]) -> Option<Span> {
    let mut expressions = expressions(syntax, text).peekable();
    bare.iter().copied().find(|result| {
        while expressions.next_if(|expression| expression.end <= result.start).is_some() {}
        expressions.peek().is_some_and(|expression| expression.start < result.end)
    })
}

fn expressions(syntax: &Syntax, text: &str) -> impl Iterator<Item = Span> {
    let segments = syntax.parse(text).filter(|segment| !matches!(segment, Segment::Text(_)));
    segments.map(|segment| segment.source().span())
}
