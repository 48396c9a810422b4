//! What one segment stands for, and what is wrong with it.

use std::borrow::Cow;

use varlace_ast::{
    Choices, Error, ErrorKind, Excerpt, Expression, OnFault, Reference, Secrecy, Segment, Span,
    Target, Term,
};
use varlace_grammar::unquote;

use super::Resolver;
use crate::memo::Id;
use crate::steps::Operand;
use crate::{Missing, Source};

/// Something wrong in a value's own text, and what the policy does about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What is wrong, with its span.
    pub error: Error,
    /// Whether it blocks a release, is warned of, or passes in silence.
    pub outcome: OnFault,
}

pub(super) enum Meaning<'a> {
    Text(Cow<'a, str>),
    Variable(Id),
}

impl<'a, S: Source<'a>> Resolver<'a, S> {
    /// Every fault in `text` as a value of `service`: syntax, filters and missing targets. It
    /// follows no reference. Without a service, references that name none are passed over.
    pub fn faults(
        &mut self,
        service: Option<&'a str>,
        text: &'a str,
        secrecy: impl Into<Secrecy>,
    ) -> Vec<Fault> {
        let secrecy = if self.policy.all_secret { Secrecy::Typed } else { secrecy.into() };
        for segment in self.syntax.parse(text) {
            self.meaning(service, secrecy, &segment);
            self.steps.clear();
        }
        std::mem::take(&mut self.faults)
    }

    /// Reads a segment of a value of `owner`. Its filters go to `steps`, its faults to `faults`.
    pub(super) fn meaning(
        &mut self,
        owner: Option<&'a str>,
        secrecy: Secrecy,
        segment: &Segment<'a>,
    ) -> Meaning<'a> {
        let secret = secrecy.is_secret();
        let as_text = Meaning::Text(Cow::Borrowed(segment.source().text));
        let expression = match segment {
            Segment::Text(_) => return as_text,
            Segment::Malformed(malformed) => {
                self.faults
                    .push(Fault { error: malformed.error(secret), outcome: self.policy.malformed });
                return as_text;
            }
            Segment::Expression(expression) => expression,
        };
        let (span, first_step) = (expression.source.span(), self.steps.len());
        let unevaluated = match expression.term {
            Term::Reference(reference) => {
                let default = self.read_filters(expression, secrecy);
                let meaning = self.follow(owner, secrecy, reference, default, span);
                self.find_arguments(first_step, secrecy, span);
                return meaning;
            }
            Term::String(string) => {
                self.read_filters(expression, secrecy);
                self.find_arguments(first_step, secrecy, span);
                return Meaning::Text(unquote(string.text));
            }
            Term::Call(call) => {
                ErrorKind::UnevaluatedCall { name: Excerpt::new(call.name.text, secret) }
            }
            Term::Input(key) => {
                ErrorKind::InputOutsideTemplate { key: Excerpt::new(key.text, secret) }
            }
        };
        self.faults.push(Fault {
            error: Error::new(unevaluated).at(span),
            outcome: self.policy.unevaluated,
        });
        as_text
    }

    /// Adds the expression's filters to `steps`, and gives its `default`.
    fn read_filters(
        &mut self,
        expression: &Expression<'a>,
        secrecy: Secrecy,
    ) -> Option<Operand<'a>> {
        if expression.filters.text.is_empty() {
            return None;
        }
        let report = |error: Error| self.faults.push(Fault { error, outcome: OnFault::Fail });
        let (syntax, secret) = (self.syntax, secrecy.is_secret());
        self.policy.read_filters(syntax, expression, secret, &mut self.steps, report)
    }

    /// Looks up the references among the arguments of the steps from `start` on.
    fn find_arguments(&mut self, start: usize, secrecy: Secrecy, span: Span) {
        if self.steps.iter().skip(start).all(|step| step.operands.is_empty()) {
            return;
        }
        let mut steps = self.steps.split_off(start.min(self.steps.len()));
        for operand in steps.iter_mut().flat_map(|step| &mut step.operands) {
            if let Operand::Reference(reference) = *operand {
                *operand = match self.follow(None, secrecy, reference, None, span) {
                    Meaning::Text(text) => Operand::Text(text),
                    Meaning::Variable(id) => Operand::Unreached(id),
                };
            }
        }
        self.steps.append(&mut steps);
    }

    pub(super) fn secrecy(&self, id: Id) -> Secrecy {
        let node = &self.memo[id];
        match node.secret {
            false => Secrecy::Plain,
            true if self.policy.all_secret => Secrecy::Typed,
            true => match self.source.secrecy(node.service, node.key).max(Secrecy::Value) {
                Secrecy::Value if self.source.is_stand_in(node.service, node.key) => Secrecy::Plain,
                secrecy => secrecy,
            },
        }
    }

    #[inline]
    pub(super) fn is_unset(&self, id: Id) -> bool {
        self.memo[id].is_required && !self.policy.assumes_required
    }

    fn follow(
        &mut self,
        owner: Option<&'a str>,
        secrecy: Secrecy,
        reference: Reference<'a>,
        default: Option<Operand<'a>>,
        span: Span,
    ) -> Meaning<'a> {
        let nothing = Meaning::Text(Cow::Borrowed(""));
        let key = reference.key.text;
        let Some(service) = reference.service.map(|service| service.text).or(owner) else {
            self.check_unused(default, secrecy, span);
            return nothing;
        };
        let missing = match self.memo.find(&self.source, service, key) {
            Ok(id) if default.is_none() || !self.is_unset(id) => {
                self.check_unused(default, secrecy, span);
                return Meaning::Variable(id);
            }
            Ok(_) => Missing::Key,
            Err(missing) => missing,
        };
        match (missing, default) {
            (Missing::Key, Some(Operand::Text(text))) => {
                self.has_substituted = true;
                Meaning::Text(text)
            }
            (Missing::Key, Some(Operand::Reference(fallback))) => {
                self.has_substituted = true;
                self.follow(None, secrecy, fallback, None, span)
            }
            _ => {
                self.miss(missing, service, reference, secrecy, span);
                nothing
            }
        }
    }

    /// A `default` that is not needed is not read, but what it references must exist.
    fn check_unused(&mut self, default: Option<Operand<'a>>, secrecy: Secrecy, span: Span) {
        if let Some(Operand::Reference(fallback)) = default
            && let Some(service) = fallback.service
            && let Err(missing) = self.source.get(service.text, fallback.key.text)
        {
            self.miss(missing, service.text, fallback, secrecy, span);
        }
    }

    /// Notes the fault of a `reference` that finds nothing in `service`.
    #[cold]
    pub(super) fn miss(
        &mut self,
        missing: Missing,
        service: &str,
        reference: Reference<'a>,
        secrecy: Secrecy,
        span: Span,
    ) {
        self.has_substituted = true;
        let key = reference.key.text;
        let names_a_service = missing == Missing::Key && reference.service.is_some();
        let may_be_secret = match secrecy {
            Secrecy::Plain => false,
            Secrecy::Value => !names_a_service,
            Secrecy::Typed => true,
        };
        let hidden = may_be_secret && !self.source.is_real_name(service, key);
        let (target, choices) = (Target::new(service, key, hidden), Choices::default());
        let kind = match missing {
            Missing::Service => ErrorKind::MissingService { target, choices },
            Missing::Key => ErrorKind::MissingKey { target, choices },
        };
        self.faults.push(Fault { error: Error::new(kind).at(span), outcome: self.policy.missing });
    }
}
