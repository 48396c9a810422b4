//! A dialect is data: every rule on which platforms differ.

mod databases;
mod facts;
mod hosts;
mod injected;
mod nebula;
mod railway;
mod secrecy;
mod shed;
mod standard;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use databases::{Database, Piece};
pub use facts::{EnvironmentFacts, Facts};
pub use hosts::{HostNames, domain};
pub(crate) use injected::Endpoint;
pub use injected::Injected;
pub(crate) use standard::to_hex;
use varlace_eval::{Evaluator, Function, Rules};
use varlace_grammar::{CharClass, NameRule, Syntax};
use varlace_resolve::{Filter, Policy};

use crate::{Kind, Problem, Settings};

/// The rules and the wording of one platform. Start from a preset and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dialect {
    /// How values are read.
    pub syntax: Syntax,
    /// The functions, and what a write does about a fault in a value.
    pub rules: Rules,
    /// The limits, the filters, and what a release does about a fault.
    pub policy: Policy,
    /// The keys that can be written.
    pub key: NameRule,
    /// Whether a new service's name must be a slug. If not, any that a reference can spell will do.
    pub slugs: bool,
    /// What a change set is refused for, beyond the faults of each value.
    pub write_checks: WriteChecks,
    /// Whether a release's error names a missing target of a secret value. That is safe only if
    /// every write has checked that it was a real name.
    pub names_missing_targets: bool,
    /// How a service's host name is made.
    pub hosts: HostNames,
    /// The injected variables, by key.
    pub injected: BTreeMap<String, Injected>,
    /// The database kinds, by name.
    pub databases: BTreeMap<String, Database>,
    /// Messages that replace varlace's own.
    pub wording: Wording,
}

/// How far a change set is checked. What it is not refused for, it is warned of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum WriteChecks {
    /// Each value alone.
    Values,
    /// Also that what each written value references exists.
    Targets,
    /// All that a release would: an accepted change set never blocks one.
    Releases,
}

type Reword = dyn Fn(&Problem) -> Option<String> + Send + Sync;

/// A function from a problem to its message. The default leaves every message as it is.
#[derive(Clone, Default)]
pub struct Wording(Option<Arc<Reword>>);

impl Wording {
    /// `reword` sees a problem with varlace's own message, and gives `None` to keep that.
    pub fn new(reword: impl Fn(&Problem) -> Option<String> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(reword)))
    }

    /// The message for `problem`, if this wording has one.
    pub fn message(&self, problem: &Problem) -> Option<String> {
        self.0.as_ref()?(problem)
    }
}

impl fmt::Debug for Wording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wording").finish_non_exhaustive()
    }
}

impl Default for Dialect {
    fn default() -> Self {
        Self::standard()
    }
}

impl Dialect {
    /// The names that [`preset`](Self::preset) knows.
    pub const PRESETS: [&str; 4] = ["standard", "nebula", "shed", "railway"];

    /// The preset of this name.
    pub fn preset(name: &str) -> Option<Self> {
        match name {
            "standard" => Some(Self::standard()),
            "nebula" => Some(Self::nebula()),
            "shed" => Some(Self::shed()),
            "railway" => Some(Self::railway()),
            _ => None,
        }
    }

    /// varlace's own dialect: strings and filters, and no change set that would block a release.
    pub fn standard() -> Self {
        let dialect = Self {
            syntax: Syntax::standard(),
            rules: Rules::standard(),
            policy: Policy::standard(),
            key: Syntax::standard().key,
            slugs: true,
            write_checks: WriteChecks::Releases,
            names_missing_targets: false,
            hosts: HostNames::new("svc-{slug}"),
            injected: Injected::all("VARLACE_"),
            databases: Database::presets(),
            wording: Wording::default(),
        };
        dialect.with_standard_additions()
    }

    /// Nebula's rules and messages.
    pub fn nebula() -> Self {
        Self {
            syntax: Syntax::nebula(),
            rules: Rules::nebula(),
            policy: Policy::nebula(),
            key: Syntax::nebula().key,
            write_checks: WriteChecks::Targets,
            names_missing_targets: true,
            injected: BTreeMap::new(),
            wording: Wording::new(nebula::message),
            ..Self::standard()
        }
    }

    /// shed's rules and messages.
    pub fn shed() -> Self {
        let key = NameRule::new(
            CharClass::ascii(|c| c.is_ascii_alphanumeric() || c == b'_'),
            "a letter or `_`, then letters, digits and `_`",
        );
        let mut injected = Injected::all("SHED_");
        injected.remove("SHED_ENVIRONMENT_NAME");
        injected.remove("SHED_PRIVATE_PORT");
        Self {
            syntax: Syntax::shed(),
            rules: Rules::shed(),
            policy: Policy::shed(),
            key: key.starting_with(CharClass::ascii(|c| c.is_ascii_alphabetic() || c == b'_')),
            write_checks: WriteChecks::Values,
            hosts: HostNames::new("{slug}"),
            injected,
            wording: Wording::new(shed::message),
            ..Self::standard()
        }
    }

    /// Railway's rules, as its docs show them.
    pub fn railway() -> Self {
        let mut injected = Injected::all("RAILWAY_");
        injected.remove("RAILWAY_PRIVATE_PORT");
        injected.extend([railway::volume().keyed("RAILWAY_", "VOLUME_MOUNT_PATH")]);
        Self {
            syntax: Syntax::railway(),
            rules: Rules::railway(),
            policy: Policy::railway(),
            slugs: false,
            write_checks: WriteChecks::Values,
            hosts: HostNames { slugifies: true, ..HostNames::new("{slug}.railway.internal") },
            injected,
            databases: railway::databases(),
            ..Self::standard()
        }
    }

    /// Adds a function, or replaces the one of that name. It runs when a value is written. The syntax must have calls.
    #[must_use]
    pub fn with_function(mut self, name: impl Into<String>, function: Function) -> Self {
        self.rules.functions.insert(name.into(), function);
        self
    }

    /// Adds a filter, or replaces the one of that name. It runs at every release. The syntax must allow filters.
    #[must_use]
    pub fn with_filter(mut self, name: impl Into<String>, filter: Filter) -> Self {
        self.policy.filters.insert(name.into(), filter);
        self
    }

    /// Adds an injected variable.
    #[must_use]
    pub fn with_injected(mut self, key: impl Into<String>, injected: Injected) -> Self {
        self.injected.insert(key.into(), injected);
        self
    }

    /// Gives the built-in injected variables another prefix, such as `ACME_`. `PORT` and a host's own keep their keys.
    #[must_use]
    pub fn with_prefix(mut self, prefix: &str) -> Self {
        let rekeyed = |(key, injected): (String, Injected)| match injected.suffix {
            Some(suffix) => injected.keyed(prefix, suffix),
            None => (key, injected),
        };
        self.injected = self.injected.into_iter().map(rekeyed).collect();
        self
    }

    /// Adds a database kind.
    #[must_use]
    pub fn with_database(mut self, kind: impl Into<String>, database: Database) -> Self {
        self.databases.insert(kind.into(), database);
        self
    }

    /// The port that others reach `service` on: its own, else its database kind's.
    pub fn port(&self, service: &Settings) -> Option<u16> {
        service.port.filter(|&port| port > 0).or_else(|| Some(self.database(service)?.port))
    }

    /// The database kind of `service`, if it has one.
    pub fn database(&self, service: &Settings) -> Option<&Database> {
        let Kind::Database(kind) = &service.kind else { return None };
        self.databases.get(kind)
    }

    /// The injected variable that a database's URL references for its host or its port.
    pub(crate) fn key_of(&self, endpoint: Endpoint) -> Option<&str> {
        let (key, _) =
            self.injected.iter().find(|(_, injected)| injected.endpoint == Some(endpoint))?;
        Some(key)
    }

    /// The filter that percent-encodes, if the dialect has it.
    pub(crate) fn url_filter(&self) -> Option<&'static str> {
        Some("urlencode")
            .filter(|&name| self.syntax.max_filters > 0 && self.policy.filters.contains_key(name))
    }

    #[doc(hidden)]
    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(&self.syntax, &self.rules).limit(self.policy.limits.stored)
    }
}
