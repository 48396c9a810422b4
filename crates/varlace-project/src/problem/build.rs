//! Makes a problem, and places it.

use varlace_ast::{Chain, Choices, Error, ErrorKind, Name, Span, Target};

use super::{Cause, ChangeError, Fields, Problem};
use crate::scope::declared_in;
use crate::{Address, Dialect, Environment, Tier};

impl Problem {
    pub(crate) fn new(cause: impl Into<Cause>) -> Self {
        let cause = cause.into();
        Self(Box::new(Fields {
            code: cause.code().into(),
            message: String::new(),
            service: None,
            key: None,
            tier: None,
            span: None,
            change: None,
            breaks: Vec::new(),
            fault: String::new(),
            help: None,
            cause,
            chain: Chain::default(),
            blocks: None,
            environment: String::new(),
        }))
    }

    pub(crate) fn no_service(name: &str) -> Self {
        Self::new(ErrorKind::UnknownService { service: name.into(), choices: Choices::default() })
            .in_service(name)
    }

    pub(crate) fn no_variable(service: &str, key: &str) -> Self {
        let target = Target::new(service, without_value(key), false);
        Self::new(ErrorKind::UnknownKey { target, choices: Choices::default() }).in_service(service)
    }

    pub(crate) fn no_shared_variable(environment: &Environment, key: &str) -> Self {
        let choices = environment.shared.keys().collect();
        Self::new(ChangeError::UnknownSharedKey { key: without_value(key).into(), choices })
            .in_variable(&Address::new(None, key))
    }

    pub(crate) fn invalid_key(dialect: &Dialect, service: Option<&str>, key: &str) -> Self {
        let rule = dialect.key.description.clone();
        let mut problem =
            Self::new(ChangeError::InvalidKey { key: without_value(key).into(), rule });
        problem.0.service = service.map(str::to_owned);
        problem.0.key = Some(without_value(key).to_owned());
        problem
    }

    /// An error whose span is already in the written value.
    pub(crate) fn written(error: &Error) -> Self {
        Self::new(error.kind().clone()).at(error.span())
    }

    /// An error of the resolver, whose span is in the stored text of the chain's last variable.
    pub(crate) fn resolved(error: &Error, environment: &Environment) -> Self {
        let mut problem = Self::new(error.kind().clone());
        problem.0.chain = error.chain().clone();
        let Some(Name { service, key }) = error.variable() else { return problem };
        problem.at(error.span()).seen_by(environment, service, key)
    }

    /// Places a problem whose span is in the stored text of what `service` sees under `key`.
    pub(crate) fn seen_by(mut self, environment: &Environment, service: &str, key: &str) -> Self {
        let found = environment.variable(service, key);
        let stored = found.and_then(|(_, variable)| variable.outline());
        let of_declaration =
            || declared_in(environment, service, key).filter(|_| self.code() == "unset");
        self.0.tier =
            Some(found.map(|(tier, _)| tier).or_else(of_declaration).unwrap_or(Tier::Injected));
        self.0.key = Some(without_value(key).to_owned());
        self.0.span = self.0.span.zip(stored).map(|(span, stored)| stored.written_span(span));
        self.in_service(service)
    }

    pub(crate) fn in_service(mut self, service: &str) -> Self {
        self.0.service = Some(service.to_owned());
        self
    }

    pub(crate) fn in_variable(mut self, address: &Address) -> Self {
        self.0.service.clone_from(&address.service);
        self.0.tier = Some(address.tier());
        self.0.key = Some(without_value(&address.key).to_owned());
        self
    }

    /// Places it in a value of the platform's, of a service that is yet to be named.
    pub(crate) fn in_injected(mut self, key: &str) -> Self {
        self.0.tier = Some(Tier::Injected);
        self.0.key = Some(key.to_owned());
        self
    }

    pub(crate) fn at(mut self, span: Option<Span>) -> Self {
        self.0.span = span;
        self
    }

    pub(crate) fn of_change(mut self, change: Option<usize>) -> Self {
        self.0.change = change;
        self
    }

    pub(crate) fn blocking(mut self, service: &str) -> Self {
        self.0.blocks = Some(service.to_owned());
        self
    }
}

/// A whole `KEY=value` line is easily pasted as a key.
fn without_value(key: &str) -> &str {
    key.split_inclusive('=').next().unwrap_or_default()
}
