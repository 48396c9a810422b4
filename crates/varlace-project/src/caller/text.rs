//! A readable variable may be built from ones that are not. Its text then has a mask for each.

use varlace_ast::{Argument, Expression, MASK, Part, Produced, Reference, Segment, Term};
use varlace_grammar::arguments;

use crate::access::Sight;
use crate::index::host_named_by;
use crate::{Resource, Variable, VariableView};

impl Sight<'_> {
    /// `owner` is the service that sees the variable, or `None` in the shared tier.
    pub(super) fn censor_variable(&self, owner: Option<&str>, variable: &mut VariableView) {
        self.censor_text(owner, &mut variable.written);
        self.censor_address(&mut variable.from);
    }

    pub(super) fn censor_text(&self, owner: Option<&str>, text: &mut Option<String>) {
        let Some(text) = text else { return };
        let shown = self.scope.dialect.syntax.parse(text).map(|segment| match segment {
            Segment::Expression(expression) if !self.may_show(owner, &expression) => {
                VariableView::HIDDEN_EXPRESSION
            }
            _ => segment.source().text,
        });
        *text = shown.collect();
    }

    /// For the stored text of `variable`, which has host names in place of their calls.
    pub(super) fn censor_hosts(&self, variable: Option<&Variable>, text: &mut Option<String>) {
        let stored = variable.and_then(Variable::outline);
        let Some(stored) = stored.filter(|stored| text.as_deref() == Some(stored.text())) else {
            return;
        };
        let is_hidden =
            |produced: &Produced| host_named_by(produced).is_some_and(|name| !self.knows(name));
        let parts = stored.to_parts();
        let shown = parts.iter().map(|part| match part {
            Part::Produced(produced) if is_hidden(produced) => VariableView::HIDDEN_EXPRESSION,
            _ => part.stored(),
        });
        *text = Some(shown.collect());
    }

    pub(super) fn censor_address(&self, address: &mut Option<String>) {
        let Some(address) = address else { return };
        if !address.parse().is_ok_and(|address| self.access.may_use(&address)) {
            MASK.clone_into(address);
        }
    }

    fn may_show(&self, owner: Option<&str>, expression: &Expression<'_>) -> bool {
        let is_readable = |reference: Reference<'_>| {
            let service = reference.service.map(|service| service.text).or(owner);
            self.access.may_read(Resource::variable(service, reference.key.text))
        };
        if !self.scope.dialect.syntax.references(expression).all(is_readable) {
            return false;
        }
        match expression.term {
            Term::Call(call) if call.name.text == "host" => {
                matches!(arguments(&call).as_deref(), Some([Argument::Word(service)]) if self.knows(service.text))
            }
            _ => true,
        }
    }
}
