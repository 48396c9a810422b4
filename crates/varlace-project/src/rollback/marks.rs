//! A password that was stored as plain, and marked secret later, must not come back unmasked.

use std::collections::BTreeSet;

use varlace_ast::{Segment, Stored};
use varlace_grammar::Syntax;
use varlace_redact::Redactor;

use crate::{Access, Address, Mark, Variable};

/// The secrets that were typed after the state that a rollback has reached.
#[derive(Default)]
pub(super) struct LaterSecrets(BTreeSet<(Address, String)>);

impl LaterSecrets {
    pub(super) fn note(&mut self, syntax: &Syntax, address: &Address, variable: &Variable) {
        if let Some(value) = variable.value().filter(|_| variable.mark() == Mark::Given) {
            // The `/` between two references is no secret.
            let telling = texts(syntax, value)
                .into_iter()
                .filter(|text| text.contains(char::is_alphanumeric));
            self.0.extend(telling.map(|text| (address.clone(), text)));
        }
    }

    /// Those of `variables` that hold one, as a log's masking would find it. A secret that the caller
    /// may not read does not count, or a mark would confirm their guess of it.
    pub(super) fn holders<'a>(
        &self,
        syntax: &Syntax,
        access: Option<&dyn Access>,
        variables: impl Iterator<Item = (Address, &'a Variable)>,
    ) -> Vec<(Address, &'a Variable)> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let is_readable =
            |address: &Address| access.is_none_or(|access| access.may_read(address.into()));
        let readable = self.0.iter().filter(|(address, _)| is_readable(address));
        let redactor = Redactor::new(readable.map(|(_, text)| text));
        let is_secret = |text: &String| match &redactor {
            Ok(redactor) => redactor.redact(text.as_bytes()) != text.as_bytes(),
            Err(_) => true,
        };
        let holds_one = |value: &Stored| texts(syntax, value).iter().any(is_secret);
        variables.filter(|(_, variable)| variable.value().is_some_and(holds_one)).collect()
    }
}

/// A value as it was typed, and that less its expressions, which a rename changes.
fn texts(syntax: &Syntax, value: &Stored) -> [String; 2] {
    let written = value.written();
    let literal =
        syntax.parse(&written).filter(|segment| !matches!(segment, Segment::Expression(_)));
    [literal.map(|segment| segment.source().text).collect(), written]
}
