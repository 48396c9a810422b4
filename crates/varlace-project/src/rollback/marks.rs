//! A password that was stored as plain, and is a secret now or was one since, must not come back unmasked.

use std::collections::BTreeSet;

use varlace_ast::{Segment, Stored};
use varlace_grammar::Syntax;
use varlace_redact::{Redactor, TooLarge};

use crate::{Address, Mark, Variable};

/// A shorter secret, such as `1`, counts only as the whole of a value.
const SHORTEST_PART: usize = 4;

/// A value's text as it was typed, if whoever typed it marked it secret.
pub(super) fn typed_secret(variable: &Variable) -> Option<String> {
    variable.value().filter(|_| variable.mark() == Mark::Given).map(Stored::written)
}

/// Such texts, each with the place that it had.
pub(super) type TypedSecrets = BTreeSet<(Address, String)>;

/// Finds them in other values, as a log's masking would.
pub(super) struct Finder<'a> {
    syntax: &'a Syntax,
    whole: BTreeSet<&'a str>,
    parts: Result<Redactor, TooLarge>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(syntax: &'a Syntax, secrets: impl Iterator<Item = &'a str>) -> Self {
        let whole = BTreeSet::from_iter(secrets.filter(|secret| !secret.is_empty()));
        let literals = whole.iter().map(|secret| literal(syntax, secret));
        let parts = Redactor::new(literals.filter(|text| text.len() >= SHORTEST_PART));
        Self { syntax, whole, parts }
    }

    pub(super) fn finds_one_in(&self, value: &Stored) -> bool {
        let written = value.written();
        let literal = literal(self.syntax, &written).into_bytes();
        let lacks_parts = self.parts.as_ref().is_ok_and(|parts| parts.redact(&literal) == literal);
        self.whole.contains(written.as_str()) || !lacks_parts
    }
}

/// A text less its expressions. Those hold names, which are no secret, and which a rename changes.
fn literal(syntax: &Syntax, text: &str) -> String {
    let segments = syntax.parse(text).filter(|segment| !matches!(segment, Segment::Expression(_)));
    segments.map(|segment| segment.source().text).collect()
}
