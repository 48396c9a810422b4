//! A value in stretches, so that one can become a reference before the value is written.

use std::ops::Range;

use varlace::Address;
use varlace::grammar::quote;

/// Stands for each piece that is no text, in a [`flat`] value. No value holds one.
pub(super) const GAP: char = '\0';

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    Text(String),
    Reference(Reference),
    /// The host name of a service.
    Host(String),
    /// Text that is in the project's dialect already.
    Verbatim(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reference {
    pub(super) target: Address,
    pub(super) default: Option<Fallback>,
    /// Whether it goes through `urlencode`.
    pub(super) is_encoded: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Fallback {
    Text(String),
    Variable(Address),
}

impl Reference {
    pub(super) fn to(target: Address) -> Self {
        Self { target, default: None, is_encoded: false }
    }
}

impl Piece {
    pub(super) fn reference(target: Address) -> Self {
        Self::Reference(Reference::to(target))
    }

    /// About how many bytes it is written with.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Text(text) | Self::Host(text) | Self::Verbatim(text) => text.len(),
            Self::Reference(reference) => "${{ . }}".len() + reference.target.key.len(),
        }
    }
}

/// Adds a piece. Texts that touch become one, and an empty one is none.
pub(super) fn push(pieces: &mut Vec<Piece>, piece: Piece) {
    match (pieces.last_mut(), piece) {
        (_, Piece::Text(text)) if text.is_empty() => {}
        (Some(Piece::Text(last)), Piece::Text(text)) => last.push_str(&text),
        (_, piece) => pieces.push(piece),
    }
}

pub(super) fn of_text(text: &str) -> Vec<Piece> {
    Vec::from_iter((!text.is_empty()).then(|| Piece::Text(text.to_owned())))
}

/// The texts of a value, with a [`GAP`] for each other piece.
pub(super) fn flat(pieces: &[Piece]) -> String {
    let mut flat = String::new();
    for piece in pieces {
        match piece {
            Piece::Text(text) => flat.push_str(text),
            _ => flat.push(GAP),
        }
    }
    flat
}

/// Puts new pieces in place of some bytes of the [`flat`] value. Those hold no gap.
pub(super) fn replace(pieces: &mut Vec<Piece>, mut replacements: Vec<(Range<usize>, Piece)>) {
    replacements.sort_by_key(|(range, _)| range.start);
    let flat = flat(pieces);
    let mut others =
        std::mem::take(pieces).into_iter().filter(|old| !matches!(old, Piece::Text(_)));
    let mut keep = |pieces: &mut Vec<Piece>, range: Range<usize>| {
        for (index, text) in flat.get(range).unwrap_or_default().split(GAP).enumerate() {
            if index > 0 {
                pieces.extend(others.next());
            }
            push(pieces, Piece::Text(text.to_owned()));
        }
    };
    let mut done = 0;
    for (range, piece) in replacements {
        if range.start >= done {
            keep(pieces, done..range.start);
            pieces.push(piece);
            done = range.end;
        }
    }
    keep(pieces, done..flat.len());
}

/// The value as a variable of `service` has it.
pub(crate) fn written(pieces: &[Piece], service: Option<&str>) -> String {
    let mut written = String::new();
    for piece in pieces {
        let expression = match piece {
            Piece::Text(text) => {
                written.push_str(&text.replace("${{", r#"${{ "${{" }}"#));
                continue;
            }
            Piece::Verbatim(text) => {
                written.push_str(text);
                continue;
            }
            Piece::Host(name) => format!("host({name})"),
            Piece::Reference(reference) => expression(reference, service),
        };
        written.push_str(&format!("${{{{ {expression} }}}}"));
    }
    written
}

fn expression(
    Reference { target, default, is_encoded }: &Reference,
    service: Option<&str>,
) -> String {
    let is_short = target.service() == service && !target.key.contains('.');
    let mut expression = if is_short { target.key.clone() } else { target.to_string() };
    match default {
        Some(Fallback::Text(text)) => expression += &format!(" | default({})", quote(text)),
        Some(Fallback::Variable(other)) => expression += &format!(" | default({other})"),
        None => {}
    }
    if *is_encoded {
        expression += " | urlencode";
    }
    expression
}
