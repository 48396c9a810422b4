use std::fmt::{self, Write};

use crate::MASK;

/// Text that a message quotes, or nothing if it came from a secret value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt(Option<String>);

impl Excerpt {
    const MOST_SHOWN: usize = 140;

    /// Keeps `text`, unless it is `secret`.
    pub fn new(text: &str, secret: bool) -> Self {
        Self((!secret).then(|| text.to_owned()))
    }

    /// The text, unless it was dropped.
    pub fn shown(&self) -> Option<&str> {
        self.0.as_deref()
    }

    /// The whole text, or `***`.
    pub fn as_str(&self) -> &str {
        self.shown().unwrap_or(MASK)
    }
}

impl From<&str> for Excerpt {
    fn from(text: &str) -> Self {
        Self::new(text, false)
    }
}

/// The text made fit for one line of a log: cut short, and with unusual white space and
/// control characters escaped, since those may be the fault.
impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut characters = self.as_str().chars();
        for c in characters.by_ref().take(Self::MOST_SHOWN) {
            if c.is_control() || c.is_whitespace() && c != ' ' {
                write!(f, "{}", c.escape_default())
            } else {
                f.write_char(c)
            }?;
        }
        characters.next().map_or(Ok(()), |_| f.write_char('…'))
    }
}

/// What a reference points at. It is hidden if a pasted secret may have spelt it by chance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    service: Excerpt,
    key: Excerpt,
}

impl Target {
    /// Keeps the names, unless they are `secret`.
    pub fn new(service: &str, key: &str, secret: bool) -> Self {
        Self { service: Excerpt::new(service, secret), key: Excerpt::new(key, secret) }
    }

    /// The service that was looked in.
    pub fn service(&self) -> &Excerpt {
        &self.service
    }

    /// The key that was looked for.
    pub fn key(&self) -> &Excerpt {
        &self.key
    }
}

/// `service.KEY`, or `***`.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.key.shown() {
            Some(_) => write!(f, "{}.{}", self.service, self.key),
            None => f.write_str(MASK),
        }
    }
}
