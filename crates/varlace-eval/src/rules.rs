use std::collections::BTreeMap;

use varlace_ast::OnFault;

use crate::Function;

/// The evaluator's part of a dialect. Start from a preset and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rules {
    /// The functions, by name.
    pub functions: BTreeMap<String, Function>,
    /// A malformed expression, or a call of no function. If it does not fail, it stays as text.
    /// Also a call that its function [refuses](Function::refusing), which is then drawn.
    pub malformed: OnFault,
    /// A call or an input in a service's file. If it does not fail, it stays as text.
    pub calls_in_files: OnFault,
    /// Whether a write refuses a value over the size limit.
    pub checks_size: bool,
}

impl Rules {
    /// `secret`, with alphabets, and `host`. Every fault is refused.
    pub fn standard() -> Self {
        Self {
            functions: named([
                ("secret", Function::secret_with_alphabet(16..=128)),
                ("host", Function::host()),
            ]),
            malformed: OnFault::Fail,
            calls_in_files: OnFault::Fail,
            checks_size: true,
        }
    }

    /// `secret` and `host`. A service's file keeps its calls as text.
    pub fn nebula() -> Self {
        Self {
            functions: named([("secret", Function::secret(16..=128)), ("host", Function::host())]),
            calls_in_files: OnFault::Warn,
            ..Self::standard()
        }
    }

    /// Checks nothing. shed's syntax has no calls: `secret` is here to draw databases' passwords.
    pub fn shed() -> Self {
        Self {
            functions: named([("secret", Function::secret(16..=128))]),
            malformed: OnFault::Ignore,
            calls_in_files: OnFault::Ignore,
            checks_size: false,
        }
    }

    /// `secret`, with alphabets, and `randomInt`. What is malformed stays as text.
    pub fn railway() -> Self {
        Self {
            functions: named([
                ("secret", Function::secret_with_alphabet(1..=512)),
                ("randomInt", Function::random_int()),
            ]),
            malformed: OnFault::Warn,
            calls_in_files: OnFault::Warn,
            checks_size: true,
        }
    }
}

fn named<const N: usize>(functions: [(&str, Function); N]) -> BTreeMap<String, Function> {
    functions.into_iter().map(|(name, function)| (name.to_owned(), function)).collect()
}
