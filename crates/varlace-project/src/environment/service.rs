use std::fmt;
use std::hint::black_box;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Variable, Variables};

/// One service of an environment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Service {
    /// What it is.
    pub kind: Kind,
    /// The port that it listens on. 0 is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    /// Its public domains, the main one first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub domains: Vec<String>,
    /// The git branch that it is built from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// Its own pattern of host name, over the environment's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// The variables of the file in its repository.
    #[serde(skip_serializing_if = "Variables::is_empty")]
    pub file: Variables,
    /// Its own variables.
    #[serde(deserialize_with = "packed")]
    pub variables: Variables,
}

impl Service {
    /// Brings into the cache what `read` touches, ahead of a pass over a large environment. With
    /// no branch on what it loads, this loop waits for many lines at once, which that pass cannot.
    pub(crate) fn prefetch(&self, read: impl Fn(&str, &Variable) -> u8) {
        black_box(self.variables.iter().fold(0, |sum, (key, it)| sum ^ read(key, it)));
    }
}

/// Keys that are inserted in order leave a tree half empty. A collected one is full.
fn packed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Variables, D::Error> {
    Ok(Variables::deserialize(deserializer)?.into_iter().collect())
}

/// What a service is. As text it is `app`, `group`, or the name of a database kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "String", into = "String")]
pub enum Kind {
    /// A program of the project. It alone inherits the shared tier.
    #[default]
    App,
    /// Variables for others to reference. It is never deployed.
    Group,
    /// One of the dialect's [database kinds](crate::dialect::Database).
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
