use crate::{Dialect, Environment, Settings};

/// What an injected variable is made from. It has no variables and no other service, so a change
/// set always knows whose injected variables it alters.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Facts<'a> {
    /// The dialect.
    pub dialect: &'a Dialect,
    /// The environment's names and host pattern.
    pub environment: EnvironmentFacts<'a>,
    /// The service's name.
    pub name: &'a str,
    /// The service's settings.
    pub service: &'a Settings,
    /// The commit, if this is the service being released and one was given.
    pub commit: Option<&'a str>,
}

/// An environment without its services and variables.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EnvironmentFacts<'a> {
    /// The project's name.
    pub project: &'a String,
    /// The environment's name.
    pub name: &'a String,
    /// Its pattern of host names.
    pub host: &'a Option<String>,
}

impl<'a> From<&'a Environment> for EnvironmentFacts<'a> {
    #[inline]
    fn from(environment: &'a Environment) -> Self {
        Self { project: &environment.project, name: &environment.name, host: &environment.host }
    }
}
