use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Declarations;

/// All that a service has beside its name and its variables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// What it is.
    pub kind: Kind,
    /// The port that it listens on. 0 is none.
    pub port: Option<u16>,
    /// Its public domains, the main one first.
    pub domains: Vec<String>,
    /// The git branch that it is built from.
    pub branch: Option<String>,
    /// Its own pattern of host name, over the environment's.
    pub host: Option<String>,
    /// Whether it gets the shared tier, if it is an app.
    #[serde(skip_serializing_if = "is_true")]
    pub inherit: bool,
    /// The platform's own values for it, by key, such as a volume's path. They are injected over the
    /// dialect's, as text that is no secret.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub injected: BTreeMap<String, String>,
    /// What is declared of its variables, by key.
    #[serde(skip_serializing_if = "Declarations::is_empty")]
    pub declarations: Declarations,
}

pub(super) fn is_true(value: &bool) -> bool {
    *value
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            kind: Kind::App,
            port: None,
            domains: Vec::new(),
            branch: None,
            host: None,
            inherit: true,
            injected: BTreeMap::new(),
            declarations: Declarations::new(),
        }
    }
}

impl Settings {
    /// Whether the service sees the shared tier.
    #[inline]
    pub fn inherits(&self) -> bool {
        self.inherit && self.kind == Kind::App
    }

    /// Whether the service is ever released. A group is not.
    #[inline]
    pub fn is_deployed(&self) -> bool {
        self.kind != Kind::Group
    }

    /// The names of the settings in which `other` differs.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let Self { kind, port, domains, branch, host, inherit, injected, declarations } = self;
        let all = [
            ("kind", *kind != other.kind),
            ("port", *port != other.port),
            ("domains", *domains != other.domains),
            ("branch", *branch != other.branch),
            ("host", *host != other.host),
            ("inherit", *inherit != other.inherit),
            ("injected", *injected != other.injected),
            ("declarations", *declarations != other.declarations),
        ];
        all.into_iter().filter(|&(_, differs)| differs).map(|(name, _)| name).collect()
    }
}

/// What a service is. As text it is `app`, `group`, or the name of a database kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "String", into = "String")]
#[non_exhaustive]
pub enum Kind {
    /// A program of the project. It alone can inherit the shared tier.
    #[default]
    App,
    /// Variables for others to reference. It is never deployed.
    Group,
    /// One of the dialect's database kinds.
    Database(String),
}

impl From<String> for Kind {
    fn from(name: String) -> Self {
        match name.as_str() {
            "app" => Self::App,
            "group" => Self::Group,
            _ => Self::Database(name),
        }
    }
}

impl From<Kind> for String {
    fn from(kind: Kind) -> Self {
        kind.to_string()
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::App => "app",
            Self::Group => "group",
            Self::Database(name) => name,
        })
    }
}
