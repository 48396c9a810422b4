//! shed's fixed messages.

use varlace_ast::ErrorKind;

use crate::{Cause, Problem};

pub(super) fn message(problem: &Problem) -> Option<String> {
    let (Cause::Language(kind), Some(_)) = (problem.cause(), problem.blocks()) else { return None };
    let reason = match kind {
        ErrorKind::Cycle { chain } => format!("vars: reference cycle: {chain}"),
        // shed counts levels, and not the references between them.
        ErrorKind::TooDeep { limit, chain } => {
            format!(
                "vars: reference depth exceeds {} at {}",
                limit.saturating_add(1),
                chain.last()?
            )
        }
        ErrorKind::ValueTooLarge { limit } => {
            format!("vars: value {} exceeds {limit} bytes", problem.chain().last()?)
        }
        ErrorKind::ExpandedTooLarge { limit } => {
            format!("vars: expanded value exceeds {limit} bytes")
        }
        ErrorKind::TotalTooLarge { limit } => format!("vars: resolved values exceed {limit} bytes"),
        _ => problem.message().to_owned(),
    };
    Some(format!("deploy: resolve variables: {reason}"))
}
