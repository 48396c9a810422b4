//! What is wrong with a variable, or with its service.

use serde::Serialize;
use varlace::ast::Span;
use varlace::{Problem, Tier};

use super::rows::Table;

#[derive(Serialize)]
pub(super) struct Fault {
    message: String,
    pub(super) is_error: bool,
    #[serde(skip)]
    pub(super) span: Option<Span>,
}

impl Fault {
    pub(super) fn new(problem: &Problem, is_error: bool, span: Option<Span>) -> Self {
        Self { message: problem.message().to_owned(), is_error, span }
    }
}

impl Table<'_> {
    /// The faults of one key, or without one those of the service as a whole.
    pub(super) fn faults(&self, key: Option<&str>, is_shared: bool) -> Vec<Fault> {
        let among = |problems: &[Problem], is_error: bool| {
            let mut faults = Vec::new();
            for problem in problems {
                let is_here = match problem.service() {
                    Some(service) => service == self.service,
                    None => is_shared && problem.tier() == Some(Tier::Shared),
                };
                if is_here && problem.key() == key {
                    faults.push(Fault::new(problem, is_error, problem.span()));
                }
            }
            faults
        };
        // A check would only say the same of a value that could not be evaluated.
        let mut faults = among(&self.scratch.faults, true);
        if faults.is_empty() {
            faults = among(&self.found.errors, true);
            faults.extend(among(&self.found.warnings, false));
        }
        faults
    }
}
