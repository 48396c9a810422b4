//! One stored variable.

mod json;
mod outside;

use std::collections::{BTreeMap, HashMap};

pub use outside::{InvalidAddress, OutsideAddress};
use siphasher::sip128::SipHasher13;
use varlace_ast::{Origin, Pending, Produced, Secrecy, Stored};

/// Variables by key.
pub type Variables = BTreeMap<String, Variable>;

/// A variable: it has a value, is required, or is pending. `Debug` prints none of its text.
///
/// A pending one has a value that cannot be read yet. Checks and plans go by its outline, and a
/// release that reaches it fails. One that is kept outside is pending until a release is supplied with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    content: Content,
    mark: Mark,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Content {
    Value(Stored),
    Required,
    Pending(Box<Unread>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Unread {
    outline: Stored,
    reason: Reason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Reason {
    Pending(Pending),
    Outside(OutsideAddress),
}

/// Who says that the text that was typed for a variable is secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// Nobody.
    None,
    /// The dialect that it was written in, which keeps every value secret.
    Assumed,
    /// Whoever wrote it.
    Given,
}

/// Names one draw of a value, so that it can be kept apart from the value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Draw {
    /// The call, with its defaults filled in, such as `secret(32)`.
    pub call: String,
    /// Which of the value's calls of that spelling it is, from 1.
    pub nth: usize,
}

impl Variable {
    /// A variable with a value. `marked` says that the text that was typed is a secret.
    pub fn new(value: Stored, marked: bool) -> Self {
        Self { content: Content::Value(value), mark: if marked { Mark::Given } else { Mark::None } }
    }

    /// A variable that must be given a value before a release reaches it. It counts as secret.
    pub fn required() -> Self {
        Self { content: Content::Required, mark: Mark::Given }
    }

    /// A secret that is there and has not been opened. `version` is any text that changes when the
    /// secret does, such as its ciphertext, so that a plan sees the change.
    pub fn sealed(version: &str) -> Self {
        Self::new(Stored::from_text(Self::stand_in(version)), true).into_pending(Pending::Sealed)
    }

    /// A secret that is kept in a vault. The host fetches it for each release.
    pub fn from_outside(address: OutsideAddress) -> Self {
        let outline = Stored::from_text(Self::stand_in(address.as_str()));
        let unread = Unread { outline, reason: Reason::Outside(address) };
        Self { content: Content::Pending(unread.into()), mark: Mark::Given }
    }

    /// Where its value is kept, if that is outside.
    pub fn outside(&self) -> Option<&OutsideAddress> {
        let Content::Pending(unread) = &self.content else { return None };
        match &unread.reason {
            Reason::Outside(address) => Some(address),
            Reason::Pending(_) => None,
        }
    }

    /// Its value, unless it is required or pending.
    #[inline]
    pub fn value(&self) -> Option<&Stored> {
        match &self.content {
            Content::Value(value) => Some(value),
            Content::Required | Content::Pending(..) => None,
        }
    }

    /// Its value, with stand-ins for what is pending. It is for looking at references and calls.
    #[inline]
    pub fn outline(&self) -> Option<&Stored> {
        match &self.content {
            Content::Value(value) => Some(value),
            Content::Pending(unread) => Some(&unread.outline),
            Content::Required => None,
        }
    }

    /// Whether it waits for somebody to give it a value.
    #[inline]
    pub fn is_required(&self) -> bool {
        matches!(self.content, Content::Required)
    }

    /// Why its value cannot be read, if it is pending.
    #[inline]
    pub fn pending(&self) -> Option<Pending> {
        let Content::Pending(unread) = &self.content else { return None };
        Some(match unread.reason {
            Reason::Pending(pending) => pending,
            Reason::Outside(_) => Pending::NotSupplied,
        })
    }

    /// Whether it is sealed whole, so that nothing says what it references.
    #[inline]
    pub fn is_opaque(&self) -> bool {
        self.pending() == Some(Pending::Sealed)
            && self.outline().is_some_and(|outline| outline.produced().next().is_none())
    }

    /// Whether it is sealed whole, though its outline may say what it references.
    pub fn is_sealed_whole(&self) -> bool {
        let mut produced = self.outline().into_iter().flat_map(Stored::produced);
        self.is_opaque() || produced.any(|produced| produced.origin == Origin::Sealed)
    }

    /// How much of it is secret. Referencing a secret does not count.
    #[inline]
    pub fn secrecy(&self) -> Secrecy {
        match self.mark {
            Mark::Assumed | Mark::Given => Secrecy::Typed,
            Mark::None if self.holds_secret() => Secrecy::Value,
            Mark::None => Secrecy::Plain,
        }
    }

    /// Whether it is marked, is pending, or holds a secret draw or answer.
    #[inline]
    pub fn is_secret(&self) -> bool {
        self.secrecy().is_secret()
    }

    /// Whether the text that was typed is a secret.
    pub fn is_marked(&self) -> bool {
        self.secrecy() == Secrecy::Typed
    }

    /// Who says so.
    pub fn mark(&self) -> Mark {
        self.mark
    }

    /// Whether its value is secret even without a mark.
    #[inline]
    pub fn holds_secret(&self) -> bool {
        match &self.content {
            Content::Value(value) => value.holds_secret(),
            Content::Required => false,
            Content::Pending(..) => true,
        }
    }

    /// Its draws, from left to right, each with its result unless the variable is pending.
    pub fn draws(&self) -> Vec<(Draw, Option<&str>)> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let mut draws = Vec::new();
        for Produced { origin, result, .. } in self.outline().into_iter().flat_map(Stored::produced)
        {
            let Origin::Draw(call) = origin else { continue };
            let nth = *counts.entry(call).and_modify(|count| *count += 1).or_insert(1);
            draws.push((Draw { call: call.clone(), nth }, self.value().map(|_| result.as_str())));
        }
        draws
    }

    /// The same variable with another mark. One that is kept outside or sealed whole cannot lose its own.
    #[must_use]
    pub fn with_mark(self, mark: Mark) -> Self {
        // Its JSON could not say so, and would be read back as another variable.
        let is_fixed = self.outside().is_some() || self.is_opaque() && mark == Mark::None;
        if is_fixed { self } else { Self { mark, ..self } }
    }

    /// Takes its value for an outline, in which the engine has put stand-ins.
    #[doc(hidden)]
    #[must_use]
    pub fn into_pending(self, pending: Pending) -> Self {
        let content = match self.content {
            Content::Value(outline) => {
                Content::Pending(Unread { outline, reason: Reason::Pending(pending) }.into())
            }
            other => other,
        };
        Self { content, ..self }
    }

    /// What stands in an outline for a sealed text of this `version`.
    #[doc(hidden)]
    pub fn stand_in(version: &str) -> String {
        format!("{:024x}", SipHasher13::new().hash(version.as_bytes()).as_u128() >> 32)
    }
}

/// A plain variable with this stored text.
impl From<&str> for Variable {
    fn from(text: &str) -> Self {
        Self::new(Stored::from_text(text), false)
    }
}
