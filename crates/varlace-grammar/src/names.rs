//! Which texts are names.

use std::fmt;

/// A set of characters. Those outside ASCII are all in it, or all out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CharClass([Member; 256]);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Member {
    No,
    /// Yes, and it has no part in finding where an expression, its body or a service ends.
    Inert,
    Yes,
}

impl CharClass {
    /// The ASCII characters that pass `test`.
    pub fn ascii(test: impl Fn(u8) -> bool) -> Self {
        Self::of_bytes(|byte| byte.is_ascii() && test(byte))
    }

    /// Every character but the ASCII ones that pass `test`.
    pub fn except(test: impl Fn(u8) -> bool) -> Self {
        Self::of_bytes(|byte| !byte.is_ascii() || !test(byte))
    }

    fn of_bytes(test: impl Fn(u8) -> bool) -> Self {
        Self(std::array::from_fn(|byte| match u8::try_from(byte) {
            Ok(byte) if !test(byte) => Member::No,
            Ok(byte) if !byte.is_ascii_whitespace() && !b"{}.\"'".contains(&byte) => Member::Inert,
            _ => Member::Yes,
        }))
    }

    #[inline]
    pub(crate) fn has(&self, byte: u8) -> bool {
        self.0.get(usize::from(byte)) != Some(&Member::No)
    }

    #[inline]
    fn has_inert(&self, byte: u8) -> bool {
        self.0.get(usize::from(byte)) == Some(&Member::Inert)
    }
}

impl fmt::Debug for CharClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ascii: String = (0..128).filter(|&byte| self.has(byte)).map(char::from).collect();
        write!(f, "CharClass({ascii:?}, beyond ASCII: {})", self.has(128))
    }
}

/// The shape of a service's name or of a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameRule {
    /// What the name must start with. `None` allows any start, and the empty name.
    pub first: Option<CharClass>,
    /// What the name is made of.
    pub characters: CharClass,
    /// The rule in words, for messages.
    pub description: String,
}

impl NameRule {
    /// One or more of `characters`.
    pub fn new(characters: CharClass, description: impl Into<String>) -> Self {
        Self { first: Some(characters), characters, description: description.into() }
    }

    /// The same rule, with another class for the first character.
    #[must_use]
    pub fn starting_with(self, first: CharClass) -> Self {
        Self { first: Some(first), ..self }
    }

    /// Whether all of `name` follows the rule.
    pub fn accepts(&self, name: &str) -> bool {
        self.split(name).is_some_and(|(_, rest)| rest.is_empty())
    }

    /// The longest name at the start of `text`, and the rest.
    #[inline]
    pub(crate) fn split<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        if let Some(first) = &self.first
            && !first.has(*text.as_bytes().first()?)
        {
            return None;
        }
        let end = text.bytes().position(|byte| !self.characters.has(byte));
        text.split_at_checked(end.unwrap_or(text.len()))
    }

    /// Where a name that starts at `start` ends, or comes to white space, a brace, a dot or a quote.
    #[inline(always)]
    pub(crate) fn inert_end(&self, bytes: &[u8], start: usize) -> usize {
        let may_start = |&byte: &u8| self.first.as_ref().is_none_or(|first| first.has(byte));
        let mut end = start;
        if bytes.get(start).is_some_and(may_start) {
            while bytes.get(end).is_some_and(|&byte| self.characters.has_inert(byte)) {
                end += 1;
            }
        }
        end
    }
}
