//! Offers at a caret, each as an edit of a range.

mod gap;
mod names;
mod rank;

use serde::Serialize;
use varlace::ast::Span;

use self::gap::{Gap, Role};
use self::names::{Candidate, Ending, Names};
use self::rank::ranked;
use crate::field::HOST;
use crate::positions::Positions;
use crate::{BadCaret, Field, Range};

/// One way to go on. To take it, replace `range` by `text`, and put the caret at `caret`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Offer {
    /// The name, for the list.
    pub label: String,
    /// What it names.
    pub kind: OfferKind,
    /// A few words on it, or none: a service's kind, a key's description, a function's usage.
    pub detail: String,
    /// The whole name at the caret.
    pub range: Range,
    /// The name, and any marks that it still needs.
    pub text: String,
    /// The caret's place in the edited text.
    pub caret: usize,
}

/// What an offer names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OfferKind {
    /// A service.
    Service,
    /// A variable.
    Key,
    /// A function.
    Function,
    /// A filter.
    Filter,
}

impl Field<'_> {
    /// What can stand at `caret`, the best first. That is never a variable that would close a cycle.
    ///
    /// # Errors
    ///
    /// If the caret is at no place of the text.
    pub fn complete(&self, text: &str, caret: usize) -> Result<Vec<Offer>, BadCaret> {
        let caret = self.units.byte_at(text, caret)?;
        let Some((gap, candidates, name)) = self.find_gap(text, caret) else {
            return Ok(Vec::new());
        };
        let typed = Span::new(name.start, caret).of(text);
        let positions = Positions::new(text, self.units);

        let mut offers = Vec::new();
        for candidate in ranked(candidates, typed, name.of(text)) {
            let (span, before_caret, after_caret) = edit(&gap, name, &candidate);
            let range = positions.range(span);
            offers.push(Offer {
                range,
                caret: range.start + self.units.length(&before_caret),
                text: before_caret + &after_caret,
                label: candidate.name,
                kind: candidate.kind,
                detail: candidate.detail,
            });
        }
        Ok(offers)
    }

    fn find_gap<'t>(&self, text: &'t str, caret: usize) -> Option<(Gap<'t>, Vec<Candidate>, Span)> {
        let gap = Gap::at(self.dialect(), self.readable(text)?, caret, text.len())?;
        let (candidates, name) = self.candidates(&gap, text, caret);
        let whole = name.of(text).to_lowercase();
        let is_begun = |candidate: &Candidate| candidate.name.to_lowercase().starts_with(&whole);
        if gap.is_closed || gap.span.end == caret || candidates.iter().any(is_begun) {
            return Some((gap, candidates, name));
        }
        // It is being typed in front of other text, which must stay.
        let gap = Gap::at(self.dialect(), text, caret, caret)?;
        let (candidates, name) = self.candidates(&gap, text, caret);
        Some((gap, candidates, name))
    }

    /// The names for a gap, and the part of it that they compete with: a reference's service, or its key.
    fn candidates(&self, gap: &Gap<'_>, text: &str, caret: usize) -> (Vec<Candidate>, Span) {
        let names = Names::new(self);
        let takes_reference = |filter: &str| {
            let filters = &self.dialect().policy.filters;
            filter == "default" || filters.get(filter).is_some_and(|found| found.needs_arguments())
        };
        match gap.role {
            Role::Term => {}
            Role::ArgumentOfFilter(filter) if takes_reference(filter) => {}
            Role::ArgumentOfFunction(HOST) => return (names.hosts(), gap.span),
            Role::Filter { follows_reference } => {
                return (names.filters(follows_reference), gap.span);
            }
            _ => return (Vec::new(), gap.span),
        }
        let dot = first_dot(gap.span.of(text)).map(|dot| gap.span.start + dot);
        if let Some(dot) = dot.filter(|&dot| dot < caret) {
            let service = Span::new(gap.span.start, dot).of(text).trim_ascii_end();
            let typed = Span::new(dot + 1, caret).of(text).trim_ascii_start();
            let key = Span::new(caret - typed.len(), gap.span.end);
            return (names.keys(service.trim_matches('"')), key);
        }
        let mut all = names.services();
        if dot.is_none() && matches!(gap.role, Role::Term) {
            all.extend(names.own_keys());
            all.extend(names.functions());
        }
        (all, Span::new(gap.span.start, dot.unwrap_or(gap.span.end)))
    }
}

/// Where the service of a reference ends. One in quotes may have dots of its own.
fn first_dot(reference: &str) -> Option<usize> {
    match reference.strip_prefix('"') {
        Some(quoted) => Some(quoted.find("\".")? + 2),
        None => reference.find('.'),
    }
}

/// What a candidate replaces, and its text on each side of the caret.
fn edit(gap: &Gap<'_>, name: Span, candidate: &Candidate) -> (Span, String, String) {
    let written = &candidate.name;
    match candidate.ending {
        // A service takes the place of the old one's dot too, and leaves the key.
        Ending::Dot => {
            let span = Span::new(name.start, gap.span.end.min(name.end + 1));
            (span, format!("{written}."), String::new())
        }
        _ if gap.has_parenthesis => (name, written.clone(), String::new()),
        Ending::Nothing => (name, format!("{written}{}", gap.closer), String::new()),
        Ending::Argument(opening, closing) => {
            (name, format!("{written}{opening}"), format!("{closing}{}", gap.closer))
        }
    }
}
