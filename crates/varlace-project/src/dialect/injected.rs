use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use varlace_resolve::Value;

use super::Facts;
use crate::Kind;

type Give = dyn for<'a> Fn(Facts<'a>) -> Option<Cow<'a, str>> + Send + Sync;

/// A variable that the platform gives to services. Its value is text, never an expression.
#[derive(Clone)]
pub struct Injected {
    give: Arc<Give>,
    is_secret: bool,
    pub(super) endpoint: Option<Endpoint>,
    /// What follows the platform's prefix, if its key has that.
    pub(super) suffix: Option<&'static str>,
}

/// The parts of a database's URL that say where it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Endpoint {
    Host,
    Port,
}

impl Injected {
    /// A variable whose value `give` makes, or that is absent where it gives `None`.
    pub fn new(
        give: impl for<'a> Fn(Facts<'a>) -> Option<Cow<'a, str>> + Send + Sync + 'static,
    ) -> Self {
        Self { give: Arc::new(give), is_secret: false, endpoint: None, suffix: None }
    }

    /// Makes it a secret, such as a token. It is then masked like any other.
    #[must_use]
    pub fn secret(self) -> Self {
        Self { is_secret: true, ..self }
    }

    /// The service's host name. A new database's URL references it.
    pub fn host_name() -> Self {
        let host = Self::new(|facts| {
            Some(facts.dialect.hosts.of(facts.environment, facts.name, facts.service).into())
        });
        Self { endpoint: Some(Endpoint::Host), ..host }
    }

    /// The port that others reach the service on. A new database's URL references it.
    pub fn private_port() -> Self {
        let port = Self::new(|facts| Some(facts.dialect.port(facts.service)?.to_string().into()));
        Self { endpoint: Some(Endpoint::Port), ..port }
    }

    /// `PORT`, and the variables of `standard` with `prefix` in place of `VARLACE_`.
    pub fn all(prefix: &str) -> BTreeMap<String, Self> {
        let prefixed = [
            ("PROJECT_NAME", Self::new(|facts| Some(facts.environment.project.into()))),
            ("ENVIRONMENT_NAME", Self::new(|facts| Some(facts.environment.name.into()))),
            ("SERVICE_NAME", Self::new(|facts| Some(facts.name.into()))),
            ("PRIVATE_DOMAIN", Self::host_name()),
            ("PRIVATE_PORT", Self::private_port()),
            ("PUBLIC_DOMAIN", Self::new(|facts| facts.service.domains.first().map(Cow::from))),
            ("GIT_BRANCH", Self::new(|facts| facts.service.branch.as_ref().map(Cow::from))),
            ("GIT_COMMIT_SHA", Self::new(|facts| facts.commit.map(Cow::from))),
        ];
        let port = Self::new(|facts| {
            let port =
                facts.dialect.port(facts.service).filter(|_| facts.service.kind == Kind::App)?;
            Some(port.to_string().into())
        });
        let prefixed =
            prefixed.into_iter().map(|(suffix, injected)| injected.keyed(prefix, suffix));
        prefixed.chain([("PORT".to_owned(), port)]).collect()
    }

    /// The variable with its key, which follows a later change of the prefix.
    pub(super) fn keyed(self, prefix: &str, suffix: &'static str) -> (String, Self) {
        (format!("{prefix}{suffix}"), Self { suffix: Some(suffix), ..self })
    }

    #[inline]
    pub(crate) fn value<'a>(&self, facts: Facts<'a>) -> Option<Value<'a>> {
        if !facts.service.is_deployed() {
            return None;
        }
        let text = (self.give)(facts)?;
        Some(if self.is_secret { Value::InjectedSecret(text) } else { Value::Injected(text) })
    }
}

impl fmt::Debug for Injected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Injected").finish_non_exhaustive()
    }
}
