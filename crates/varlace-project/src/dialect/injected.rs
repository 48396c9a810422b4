use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::{Dialect, Environment, Kind, Service};

/// What an injected variable is made from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Facts<'a> {
    /// The dialect.
    pub dialect: &'a Dialect,
    /// The environment.
    pub environment: &'a Environment,
    /// The service's name.
    pub name: &'a str,
    /// The service.
    pub service: &'a Service,
    /// The commit, if this is the service being released and one was given.
    pub commit: Option<&'a str>,
}

type Give = dyn for<'a> Fn(Facts<'a>) -> Option<Cow<'a, str>> + Send + Sync;

/// A variable that the platform gives to services. Its value is text, never an expression.
#[derive(Clone)]
pub struct Injected {
    give: Arc<Give>,
    pub(super) address: Option<Address>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Address {
    Host,
    Port,
}

impl Injected {
    /// A variable whose value `give` makes, or that is absent where it gives `None`.
    ///
    /// Make it from the service's name and settings, the environment's and the commit: a change
    /// set looks at it again when those change.
    pub fn new(
        give: impl for<'a> Fn(Facts<'a>) -> Option<Cow<'a, str>> + Send + Sync + 'static,
    ) -> Self {
        Self { give: Arc::new(give), address: None }
    }

    /// The service's host name. A new database's URL references it.
    pub fn host_name() -> Self {
        let host =
            Self::new(|it| Some(it.dialect.hosts.of(it.environment, it.name, it.service).into()));
        Self { address: Some(Address::Host), ..host }
    }

    /// The port that others reach the service on. A new database's URL references it.
    pub fn private_port() -> Self {
        Self {
            address: Some(Address::Port),
            ..Self::new(|it| Some(it.dialect.port(it.service)?.to_string().into()))
        }
    }

    /// `PORT`, and the variables of `standard` with `prefix` in place of `VARLACE_`.
    pub fn all(prefix: &str) -> BTreeMap<String, Self> {
        let prefixed = [
            ("PROJECT_NAME", Self::new(|it| Some(it.environment.project.as_str().into()))),
            ("ENVIRONMENT_NAME", Self::new(|it| Some(it.environment.name.as_str().into()))),
            ("SERVICE_NAME", Self::new(|it| Some(it.name.into()))),
            ("PRIVATE_DOMAIN", Self::host_name()),
            ("PRIVATE_PORT", Self::private_port()),
            ("PUBLIC_DOMAIN", Self::new(|it| it.service.domains.first().map(Cow::from))),
            ("GIT_BRANCH", Self::new(|it| it.service.branch.as_ref().map(Cow::from))),
            ("GIT_COMMIT_SHA", Self::new(|it| it.commit.map(Cow::from))),
        ];
        let port = Self::new(|it| {
            let port = it.dialect.port(it.service).filter(|_| it.service.kind == Kind::App)?;
            Some(port.to_string().into())
        });
        let prefixed =
            prefixed.into_iter().map(|(key, injected)| (format!("{prefix}{key}"), injected));
        prefixed.chain([("PORT".to_owned(), port)]).collect()
    }

    #[inline]
    pub(crate) fn value<'a>(&self, facts: Facts<'a>) -> Option<Cow<'a, str>> {
        if facts.service.kind == Kind::Group { None } else { (self.give)(facts) }
    }
}

impl fmt::Debug for Injected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Injected").finish_non_exhaustive()
    }
}
