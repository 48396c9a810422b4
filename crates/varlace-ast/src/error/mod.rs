//! The language's errors. None holds text of a secret value: it is dropped when the error is made.

mod chain;
mod choices;
mod excerpt;
mod help;
mod kind;

use std::fmt;
use std::sync::Arc;

pub use chain::Chain;
pub use choices::Choices;
pub use excerpt::{Excerpt, Target};
pub use kind::ErrorKind;

use crate::{Name, Span};

/// What a dialect does about a fault that it could live with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFault {
    /// Stop with an error.
    Fail,
    /// Go on, with a warning.
    Warn,
    /// Go on in silence.
    Ignore,
}

/// A fault in a value or in the reference graph, and where it is. Warnings have this type too.
///
/// A clone is cheap, so all the variables that fail for one cause can share its error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Arc<Fields>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Fields {
    kind: ErrorKind,
    chain: Chain,
    span: Option<Span>,
}

impl Error {
    /// An error with no place yet.
    pub fn new(kind: ErrorKind) -> Self {
        Self(Arc::new(Fields { kind, chain: Chain::default(), span: None }))
    }

    /// Places the error in its value.
    #[must_use]
    pub fn at(mut self, span: Span) -> Self {
        Arc::make_mut(&mut self.0).span = Some(span);
        self
    }

    /// Places the error in the last variable of `chain`.
    #[must_use]
    pub fn through(mut self, chain: Chain) -> Self {
        Arc::make_mut(&mut self.0).chain = chain;
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// What went wrong, to amend.
    pub fn kind_mut(&mut self) -> &mut ErrorKind {
        &mut Arc::make_mut(&mut self.0).kind
    }

    /// The stable code of the kind, such as `unknown_key`.
    pub fn code(&self) -> &'static str {
        self.0.kind.code()
    }

    /// The variable that holds the fault.
    pub fn variable(&self) -> Option<&Name> {
        self.0.chain.last()
    }

    /// The references that led to [`variable`](Self::variable), which ends the chain.
    pub fn chain(&self) -> &Chain {
        &self.0.chain
    }

    /// The faulty expression's place in the text that was read.
    pub fn span(&self) -> Option<Span> {
        self.0.span
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(variable) = self.variable() {
            write!(f, "{variable}: ")?;
        }
        write!(f, "{}", self.kind())?;
        if let Some(help) = self.kind().help() {
            write!(f, "; {help}")?;
        }
        if self.chain().len() > 1 {
            write!(f, " (reached by {})", self.chain())?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
