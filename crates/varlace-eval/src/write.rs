//! What goes into an evaluation, and what comes out.

use std::collections::BTreeMap;
use std::fmt;

use varlace_ast::{Error, Stored};

/// One value, as somebody wrote it. `Debug` prints none of its text.
#[derive(Clone, Copy)]
pub struct Write<'a> {
    pub(crate) text: &'a str,
    pub(crate) place: Place<'a>,
    pub(crate) secret: bool,
    pub(crate) literal: bool,
    pub(crate) was_drawn: &'a dyn Fn(&str) -> bool,
}

/// Where a value is written, which decides what it may hold.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Place<'a> {
    /// A variable set once. Every call draws afresh.
    Variable,
    /// A config that is applied again and again. The nth call with the same arguments keeps the
    /// draw that it had in the previous value.
    Config(Option<&'a Stored>),
    /// A service's own file, where nothing is evaluated.
    File,
    /// A template, with the answers to its inputs.
    Template(&'a BTreeMap<String, Answer>),
}

/// The answer to a template's input. It is text, never an expression.
#[derive(Clone, PartialEq, Eq)]
pub struct Answer {
    /// What was answered.
    pub text: String,
    /// Whether it makes the variables that use it secret.
    pub secret: bool,
}

impl<'a> Write<'a> {
    /// A plain variable whose expressions are read.
    pub fn new(text: &'a str) -> Self {
        Self { text, place: Place::Variable, secret: false, literal: false, was_drawn: &|_| false }
    }

    /// Says where the value is written.
    #[must_use]
    pub fn place(self, place: Place<'a>) -> Self {
        Self { place, ..self }
    }

    /// Marks the value secret, so that no error quotes it.
    #[must_use]
    pub fn secret(self, secret: bool) -> Self {
        Self { secret, ..self }
    }

    /// Stores the value as text, whatever it holds.
    #[must_use]
    pub fn literal(self, literal: bool) -> Self {
        Self { literal, ..self }
    }

    /// Says which calls, spelt as in [`Origin::Draw`](varlace_ast::Origin::Draw), have been drawn before.
    /// A function that would [refuse](crate::Function::refusing) one then only warns. A config's
    /// previous value counts without this.
    #[must_use]
    pub fn was_drawn(self, was_drawn: &'a dyn Fn(&str) -> bool) -> Self {
        Self { was_drawn, ..self }
    }
}

/// A write that was accepted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluated {
    /// The value to keep.
    pub stored: Stored,
    /// What stayed as text though it looks like an expression.
    pub warnings: Vec<Error>,
}

/// A write that was refused.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .errors.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"))]
#[non_exhaustive]
pub struct Refused {
    /// Every fault, from left to right.
    pub errors: Vec<Error>,
    /// The value with its faults left as text. It is for checking its references, not for keeping.
    pub draft: Stored,
}

impl fmt::Debug for Write<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Write").field("place", &self.place).finish_non_exhaustive()
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answer").field("secret", &self.secret).finish_non_exhaustive()
    }
}
