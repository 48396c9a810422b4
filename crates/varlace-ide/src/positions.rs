//! The engine counts bytes, and most editors count something else.

use serde::{Deserialize, Serialize};
use varlace::ast::Span;

/// What the positions in a text count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Units {
    /// Bytes of UTF-8, as in Rust and Go.
    #[default]
    Bytes,
    /// Units of UTF-16, as in JavaScript, Java and C#.
    Utf16,
}

/// A stretch of a text, in the units that were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Range {
    /// Its first unit.
    pub start: usize,
    /// One past its last.
    pub end: usize,
}

/// A caret that is at no place of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the caret is past the end of the text, or inside a character")]
#[non_exhaustive]
pub struct BadCaret;

impl Units {
    pub(crate) fn length(self, text: &str) -> usize {
        match self {
            Self::Bytes => text.len(),
            Self::Utf16 => text.encode_utf16().count(),
        }
    }

    /// The byte of `text` at which `caret` stands.
    pub(crate) fn byte_at(self, text: &str, caret: usize) -> Result<usize, BadCaret> {
        let mut counted = 0;
        for (byte, character) in text.char_indices() {
            if counted == caret {
                return Ok(byte);
            }
            counted += self.length(character.encode_utf8(&mut [0; 4]));
        }
        if counted == caret { Ok(text.len()) } else { Err(BadCaret) }
    }
}

/// Turns the spans of one text into ranges, each without a pass over the text.
pub(crate) struct Positions {
    /// For each character with more bytes than units: where it ends, and how many more there are by then.
    surplus: Vec<(usize, usize)>,
}

impl Positions {
    pub(crate) fn new(text: &str, units: Units) -> Self {
        let (mut surplus, mut sum) = (Vec::new(), 0);
        if units == Units::Utf16 {
            for (byte, character) in text.char_indices().filter(|(_, each)| !each.is_ascii()) {
                sum += character.len_utf8() - character.len_utf16();
                surplus.push((byte + character.len_utf8(), sum));
            }
        }
        Self { surplus }
    }

    pub(crate) fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    fn position(&self, byte: usize) -> usize {
        let passed = self.surplus.partition_point(|&(end, _)| end <= byte);
        let last_passed = self.surplus.get(..passed).and_then(<[_]>::last);
        byte - last_passed.map_or(0, |&(_, sum)| sum)
    }
}
