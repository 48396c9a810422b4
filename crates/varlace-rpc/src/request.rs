use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use varlace::{
    Change, Delta, Environment, Grants, OutsideAddress, Staged, Supplied, View, Written,
};
use varlace_ide::Units;

use crate::dialect::DialectChoice;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `op` and `environment`")]
pub(crate) struct Request {
    pub(crate) op: Op,
    /// Any JSON, which the answer repeats.
    #[serde(default, deserialize_with = "given")]
    pub(crate) id: Option<Box<RawValue>>,
    /// `standard`, which is the default, `nebula`, `shed` or `railway`; or a preset with changes.
    pub(crate) dialect: Option<DialectChoice>,
    /// Needed unless there is a `handle`.
    pub(crate) environment: Option<Environment>,
    /// For `open` and an editor's requests: what `view` answered, in place of `environment`.
    pub(crate) view: Option<View>,
    /// What `open` answered, in place of `environment`. Needed by `advance`, `environment` and `close`.
    pub(crate) handle: Option<String>,
    /// Who is asking. Without it, the host is, and may do anything.
    #[serde(default, deserialize_with = "given")]
    #[cfg_attr(test, schemars(with = "Option<Grants>", extend("not" = { "type": "null" })))]
    pub(crate) access: Option<Grants>,
    /// Needed by `advance`: what an `apply` by handle answered.
    pub(crate) delta: Option<Delta>,
    /// Needed by `resolve`, `redact`, `needs` and `explain`. Optional for `dependents` and an editor's requests.
    pub(crate) service: Option<String>,
    /// Needed by `explain` and an editor's requests. Optional for `dependents`.
    pub(crate) key: Option<String>,
    /// For `resolve` and `redact`: the git commit of the release.
    pub(crate) commit: Option<String>,
    /// For `resolve` and `redact`: the outside values, by address.
    #[serde(default)]
    pub(crate) supplied: Supplied,
    /// For `resolve`: a random text of at least 16 bytes, to get the release's `fingerprint`.
    pub(crate) fingerprint_key: Option<Written>,
    /// Needed by `redeploy_for`: the outside address whose value has changed.
    pub(crate) address: Option<OutsideAddress>,
    /// Needed by `redact`: a whole log, in pieces.
    pub(crate) chunks: Option<Vec<String>>,
    /// Needed by `apply` and `stage`.
    pub(crate) changes: Option<Vec<Change>>,
    /// Needed by `commit`: what `stage` answered.
    pub(crate) change_set: Option<Staged>,
    /// For `apply`, `stage` and `commit`: the services that other change sets would create.
    #[serde(default)]
    pub(crate) staged: Vec<String>,
    /// Needed by `fork`: the new environment's name.
    pub(crate) name: Option<String>,
    /// For `fork`: its pattern of host names.
    pub(crate) host: Option<String>,
    /// For `fork`: whether secrets that were typed in are copied.
    #[serde(default)]
    pub(crate) copy_secrets: bool,
    /// Needed by an editor's requests: the value as it stands.
    pub(crate) text: Option<Written>,
    /// Needed by `complete` and `target`: a position in `text`.
    pub(crate) caret: Option<usize>,
    /// For an editor's requests: what `caret` and each `range` count. By default that is `bytes`.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "Option<Units>"))]
    pub(crate) units: Units,
    /// For `problems`: whether `text` is secret, as in a `set`.
    pub(crate) secret: Option<bool>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Op {
    Resolve,
    Apply,
    Redact,
    #[default]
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
    Needs,
    RedeployFor,
    Stage,
    Commit,
    Highlight,
    Problems,
    Complete,
    Target,
}

impl Op {
    /// Whether it is about a text that is being edited, and so can do with a view.
    pub(crate) fn is_for_an_editor(self) -> bool {
        matches!(self, Self::Highlight | Self::Problems | Self::Complete | Self::Target)
    }

    /// Whether it has no answer for a caller, as it gives or changes the whole of an environment.
    pub(crate) fn is_for_the_host(self) -> bool {
        matches!(
            self,
            Self::Fork
                | Self::Open
                | Self::Advance
                | Self::Environment
                | Self::Close
                | Self::Needs
                | Self::RedeployFor
        )
    }
}

/// Tells a `null` from a field that is absent.
pub(crate) fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
