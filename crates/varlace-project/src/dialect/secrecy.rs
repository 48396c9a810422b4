//! What a dialect keeps secret.

use std::sync::LazyLock;

use varlace_ast::{Expression, Origin, Produced, Segment, Stored, Term};
use varlace_grammar::{Syntax, arguments, filters};

use crate::{Dialect, Mark, Secrecy, Variable};

/// It reads the calls of every dialect. Some have none of their own.
static CALLS: LazyLock<Syntax> = LazyLock::new(Syntax::standard);

impl Dialect {
    /// How much of `variable` must be hidden in this dialect.
    pub fn secrecy(&self, variable: &Variable) -> Secrecy {
        if self.policy.all_secret { Secrecy::Typed } else { variable.secrecy() }
    }

    /// Whether its value must be.
    pub fn is_secret(&self, variable: &Variable) -> bool {
        self.secrecy(variable).is_secret()
    }

    /// How secret it is for a reason of its own. That differs only in a dialect that hides every
    /// value, where it tells the true secrets from the rest.
    pub fn own_secrecy(&self, variable: &Variable) -> Secrecy {
        match variable.mark() {
            Mark::Assumed if self.policy.all_secret && variable.holds_secret() => Secrecy::Value,
            Mark::Assumed if self.policy.all_secret => Secrecy::Plain,
            _ => variable.secrecy(),
        }
    }

    /// A variable that is written in this dialect. What is secret here stays so in any other.
    pub(crate) fn variable(&self, value: Stored, is_marked: bool) -> Variable {
        let variable = Variable::new(value, is_marked);
        if self.policy.all_secret && !is_marked {
            variable.with_mark(Mark::Assumed)
        } else {
            variable
        }
    }

    /// Whether a call or an input was written with arguments that may be a secret.
    pub(crate) fn has_typed_arguments(&self, produced: &Produced) -> bool {
        if produced.is_salt() {
            return false;
        }
        let Some(Segment::Expression(expression)) = CALLS.parse(&produced.written).next() else {
            return true;
        };
        let is_draw = matches!(produced.origin, Origin::Draw(_));
        has_filter_arguments(&expression) || is_draw && !self.is_plain_call(expression.term)
    }

    fn is_plain_call(&self, term: Term<'_>) -> bool {
        let Term::Call(call) = term else { return false };
        let function = self.rules.functions.get(call.name.text);
        let Some(arguments) = arguments(&call) else { return false };
        arguments
            .iter()
            .all(|argument| function.is_some_and(|function| function.is_plain(argument)))
    }
}

fn has_filter_arguments(expression: &Expression<'_>) -> bool {
    filters(expression).any(|filter| !filter.arguments.text.is_empty())
}
