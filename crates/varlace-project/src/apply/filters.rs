//! What a write does for the filters of its value.

use varlace_ast::{Part, Produced, Stored};
use varlace_eval::Place;

use super::Draft;
use crate::verify::words;

impl Draft<'_> {
    /// The value with a salt for each of `count` filters. A config keeps those that it had.
    pub(super) fn salted(&mut self, stored: &Stored, count: usize, place: Place<'_>) -> Stored {
        let mut kept = match place {
            Place::Config(Some(previous)) => Vec::from_iter(previous.salts()).into_iter(),
            _ => Vec::new().into_iter(),
        };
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
