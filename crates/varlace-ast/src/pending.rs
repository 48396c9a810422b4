use std::fmt;

/// Why a value that is there cannot be read yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Pending {
    /// It is encrypted, and the key is not at hand.
    Sealed,
    /// A call in it has not been drawn.
    NotDrawn,
    /// It is kept outside, and the host has not given it for this release.
    NotSupplied,
}

impl Pending {
    /// The code of the error of a release that reaches such a value.
    pub fn code(self) -> &'static str {
        match self {
            Self::Sealed => "sealed",
            Self::NotDrawn => "not_drawn",
            Self::NotSupplied => "not_supplied",
        }
    }
}

impl fmt::Display for Pending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Sealed => "sealed",
            Self::NotDrawn => "not drawn yet",
            Self::NotSupplied => "kept outside, and was not supplied",
        })
    }
}
