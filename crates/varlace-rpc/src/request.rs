use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use varlace::{Change, Delta, Environment};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `op` and `environment`")]
pub(crate) struct Request {
    pub(crate) op: Op,
    /// Any JSON, which the answer repeats.
    #[serde(default, deserialize_with = "given")]
    pub(crate) id: Option<Box<RawValue>>,
    /// `standard`, which is the default, `nebula`, `shed` or `railway`.
    pub(crate) dialect: Option<String>,
    /// Needed unless there is a `handle`.
    pub(crate) environment: Option<Environment>,
    /// What `open` answered, in place of `environment`. Needed by `advance`, `environment` and `close`.
    pub(crate) handle: Option<String>,
    /// Needed by `advance`: what an `apply` by handle answered.
    pub(crate) delta: Option<Delta>,
    /// Needed by `resolve`, `redact` and `explain`. Optional for `dependents`.
    pub(crate) service: Option<String>,
    /// Needed by `explain`. Optional for `dependents`.
    pub(crate) key: Option<String>,
    /// For `resolve` and `redact`: the git commit of the release.
    pub(crate) commit: Option<String>,
    /// Needed by `redact`: a whole log, in pieces.
    pub(crate) chunks: Option<Vec<String>>,
    /// Needed by `apply`.
    pub(crate) changes: Option<Vec<Change>>,
    /// For `apply`: the services that other change sets would create.
    #[serde(default)]
    pub(crate) staged: Vec<String>,
    /// Needed by `fork`: the new environment's name.
    pub(crate) name: Option<String>,
    /// For `fork`: its pattern of host names.
    pub(crate) host: Option<String>,
    /// For `fork`: whether secrets that were typed in are copied.
    #[serde(default)]
    pub(crate) copy_secrets: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Op {
    Resolve,
    Apply,
    Redact,
    Check,
    Explain,
    Dependents,
    Graph,
    View,
    Fork,
    Open,
    Advance,
    Environment,
    Close,
}

/// Tells a `null` from a field that is absent.
pub(crate) fn given<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Box<RawValue>>, D::Error> {
    Box::deserialize(deserializer).map(Some)
}
