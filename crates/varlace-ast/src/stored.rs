//! What a write leaves behind: the text that a release reads, and how it came to be.

use std::fmt;

use smol_str::SmolStr;

use crate::{OPENER, Span};

/// A value as it is kept: its calls have been evaluated, and its references have not.
///
/// `Debug` prints none of its text.
#[derive(Clone, PartialEq, Eq, Default)]
pub struct Stored {
    // A lone reference fits inline, so a pass over many values follows no pointer to read it.
    text: SmolStr,
    // Empty when all of the text was written, so that the usual value is one allocation at most.
    parts: Box<[Part]>,
    has_opener: bool,
}

/// One stretch of a stored value.
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Part {
    /// Text as it was typed, references included.
    Written(String),
    /// A call or an answer, with its result.
    Produced(Produced),
}

/// Text that a write produced.
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Produced {
    /// The expression as it was typed, such as `${{ secret(32) | base64 }}`.
    pub written: String,
    /// Where the result came from.
    pub origin: Origin,
    /// The result, before any filter.
    pub result: String,
    /// What stands in the stored text: the result, quoted if it has filters or could be misread.
    pub stored: String,
    /// Whether the result is a secret.
    pub secret: bool,
}

/// Where produced text came from, which decides when it is produced again.
#[derive(Clone, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Origin {
    /// This call, with its defaults filled in, such as `secret(32)`.
    Draw(String),
    /// The host name of this service.
    Host(String),
    /// The port of this service, in a dialect that cannot reference one.
    Port(String),
    /// The answer to this input of a template.
    Answer(String),
    /// A value that is sealed whole, for which the result only stands in.
    Sealed,
}

impl Produced {
    /// The call in the origin of a salt. No other is spelt without parentheses.
    pub const SALT: &str = "salt";

    /// A draw for a salted filter. It follows the value's other parts, and adds nothing to its text.
    pub fn salt(result: String) -> Self {
        let origin = Origin::Draw(Self::SALT.to_owned());
        Self { written: String::new(), origin, result, stored: String::new(), secret: false }
    }

    /// Whether it is such a draw.
    pub fn is_salt(&self) -> bool {
        matches!(&self.origin, Origin::Draw(call) if call == Self::SALT)
    }
}

impl Stored {
    /// A value of written text alone, taken as it is.
    pub fn from_text(text: impl AsRef<str>) -> Self {
        let text = SmolStr::new(text);
        Self { has_opener: text.contains(OPENER), text, parts: Box::default() }
    }

    /// The value that these parts spell.
    pub fn from_parts(parts: Vec<Part>) -> Self {
        let plain = Self::from_text(parts.iter().map(Part::stored).collect::<String>());
        let produces = parts.iter().any(|part| matches!(part, Part::Produced(_)));
        if produces { Self { parts: parts.into(), ..plain } } else { plain }
    }

    /// The text that a release reads. It holds any draws in the clear.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the text may hold an expression. A pass over many values can skip the others unread.
    #[inline]
    pub fn has_opener(&self) -> bool {
        self.has_opener
    }

    /// The value as it was typed, with its calls in place of their results.
    pub fn written(&self) -> String {
        self.to_parts().iter().map(Part::written).collect()
    }

    /// A copy of the parts, to edit.
    pub fn to_parts(&self) -> Vec<Part> {
        if self.parts.is_empty() {
            vec![Part::Written(self.text.to_string())]
        } else {
            self.parts.to_vec()
        }
    }

    /// The produced parts, from left to right.
    #[inline]
    pub fn produced(&self) -> impl Iterator<Item = &Produced> {
        self.parts.iter().filter_map(|part| match part {
            Part::Written(_) => None,
            Part::Produced(produced) => Some(produced),
        })
    }

    /// The salts of its filters, from left to right.
    pub fn salts(&self) -> impl Iterator<Item = &str> {
        self.produced().filter(|produced| produced.is_salt()).map(|salt| salt.result.as_str())
    }

    /// Whether some produced part is a secret.
    #[inline]
    pub fn holds_secret(&self) -> bool {
        self.produced().any(|produced| produced.secret)
    }

    /// Moves the span of an expression from [`text`](Self::text) to [`written`](Self::written).
    pub fn written_span(&self, span: Span) -> Span {
        let (mut stored, mut written) = (0, 0);
        for part in &self.parts {
            let end = stored + part.stored().len();
            if span.start < end {
                if let Part::Produced(produced) = part {
                    return Span::new(written, written + produced.written.len());
                }
                break;
            }
            (stored, written) = (end, written + part.written().len());
        }
        let moved = |at: usize| at.saturating_sub(stored).saturating_add(written);
        Span::new(moved(span.start), moved(span.end))
    }
}

impl Part {
    /// The part's share of the stored text.
    pub fn stored(&self) -> &str {
        match self {
            Self::Written(text) => text,
            Self::Produced(produced) => &produced.stored,
        }
    }

    /// The part as it was typed.
    pub fn written(&self) -> &str {
        match self {
            Self::Written(text) => text,
            Self::Produced(produced) => &produced.written,
        }
    }
}

impl fmt::Debug for Stored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Stored").field(&self.to_parts()).finish()
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Written(_) => f.write_str("Written"),
            Self::Produced(produced) => produced.fmt(f),
        }
    }
}

impl fmt::Debug for Produced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Produced")
            .field("origin", &self.origin)
            .field("secret", &self.secret)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Draw(_) => "Draw",
            Self::Host(_) => "Host",
            Self::Port(_) => "Port",
            Self::Answer(_) => "Answer",
            Self::Sealed => "Sealed",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_move_past_a_result_of_another_length() {
        let stored = Stored::from_parts(vec![
            Part::Written("${{ A }}".into()),
            Part::Produced(Produced {
                written: "${{ host(db) }}".into(),
                origin: Origin::Host("db".into()),
                result: "h".into(),
                stored: "h".into(),
                secret: false,
            }),
            Part::Written(":${{ B }}".into()),
        ]);
        let written = stored.written();
        assert_eq!(stored.text(), "${{ A }}h:${{ B }}");
        assert_eq!(stored.written_span(Span::new(0, 8)).of(&written), "${{ A }}");
        assert_eq!(stored.written_span(Span::new(8, 9)).of(&written), "${{ host(db) }}");
        assert_eq!(stored.written_span(Span::new(10, 18)).of(&written), "${{ B }}");
    }
}
