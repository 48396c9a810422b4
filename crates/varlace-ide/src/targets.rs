//! Where the names of a value lead.

use serde::Serialize;
use varlace::Subject;
use varlace::ast::{Argument, Expression, Reference, Segment, Span, Term};
use varlace::grammar::arguments;

use crate::field::HOST;
use crate::positions::Positions;
use crate::{BadCaret, Field, Range};

/// What a name in a value stands for. It exists, and the caller may read it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Target {
    /// The name in the value.
    pub range: Range,
    /// The service. A shared value's `${{ KEY }}` has none, and leads to the shared variable.
    pub service: Option<String>,
    /// The key. `host()` has none.
    pub key: Option<String>,
}

impl Field<'_> {
    /// The target of the reference, or of the `host()` argument, that `caret` is in or touches.
    ///
    /// # Errors
    ///
    /// If the caret is at no place of the text.
    pub fn target(&self, text: &str, caret: usize) -> Result<Option<Target>, BadCaret> {
        self.units.byte_at(text, caret)?;
        let is_at_caret =
            |target: &Target| (target.range.start..=target.range.end).contains(&caret);
        Ok(self.targets(text).into_iter().find(is_at_caret))
    }

    /// Every target of `text`, from left to right.
    pub fn targets(&self, text: &str) -> Vec<Target> {
        let text = self.readable(text).unwrap_or_default();
        let (syntax, positions) = (&self.dialect().syntax, Positions::new(text, self.units));
        let mut targets = Vec::new();
        for segment in syntax.parse(text) {
            let Segment::Expression(expression) = segment else { continue };
            targets.extend(self.of_host(&expression, &positions));
            for reference in syntax.references(&expression) {
                targets.extend(self.of_reference(reference, &positions));
            }
        }
        targets
    }

    fn of_host(&self, expression: &Expression<'_>, positions: &Positions) -> Option<Target> {
        let Term::Call(call) = expression.term else { return None };
        let [Argument::Word(service)] = *arguments(&call)? else { return None };
        let is_host = call.name.text == HOST && self.dialect().rules.functions.contains_key(HOST);
        (is_host && self.knows(service.text)).then(|| Target {
            range: positions.range(service.span()),
            service: Some(service.text.to_owned()),
            key: None,
        })
    }

    fn of_reference(&self, reference: Reference<'_>, positions: &Positions) -> Option<Target> {
        let (service, key) =
            (reference.service.map(|named| named.text).or(self.service), reference.key.text);
        let subject = Subject::variable(service, key);
        let start = reference.service.unwrap_or(reference.key).start;
        (self.may_reference(service, key) && self.snapshot.has(subject)).then(|| Target {
            range: positions.range(Span::new(start, reference.key.span().end)),
            service: service.map(str::to_owned),
            key: Some(key.to_owned()),
        })
    }
}
