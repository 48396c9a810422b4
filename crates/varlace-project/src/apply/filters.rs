//! What a write does for the filters of its value.

use varlace_ast::{Part, Produced, Stored};
use varlace_eval::Place;

use super::Draft;
use crate::verify::words;

impl Draft<'_> {
    /// The value with a salt for each of `count` filters. A config keeps those that it had.
    pub(super) fn salted(&mut self, stored: &Stored, count: usize, place: Place<'_>) -> Stored {
        let previous = if let Place::Config(previous) = place { previous } else { None };
        let mut kept = previous.into_iter().flat_map(Stored::salts);
        let mut parts = stored.to_parts();
        for _ in 0..count {
            let salt = kept.next().map_or_else(|| self.draws.salt(), str::to_owned);
            parts.push(Part::Produced(Produced::salt(salt)));
        }
        Stored::from_parts(parts)
    }

    /// `default(OTHER)` gives the text `OTHER`, which nobody means if there is such a variable.
    pub(super) fn refuse_keys_as_text(&mut self) {
        for (address, variable) in
            self.written(|variable| variable.outline().is_some_and(Stored::has_opener))
        {
            let change = self.log.write(&address).map(|write| write.change);
            for problem in
                words::keys_as_text(self.scope(), address.service(), &variable, self.options.access)
            {
                let span = problem
                    .span()
                    .zip(variable.outline())
                    .map(|(span, stored)| stored.written_span(span));
                self.findings.errors.push(problem.at(span).in_variable(&address).of_change(change));
            }
        }
    }
}
