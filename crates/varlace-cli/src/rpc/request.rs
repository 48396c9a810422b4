use serde::{Deserialize, Serialize};
use varlace::{Change, Environment};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `op` and `environment`")]
pub(super) struct Request {
    pub(super) op: Op,
    /// `standard`, which is the default, `nebula`, `shed` or `railway`.
    pub(super) dialect: Option<String>,
    pub(super) environment: Environment,
    /// Needed by `resolve`, `redact` and `explain`. Optional for `dependents`.
    pub(super) service: Option<String>,
    /// Needed by `explain`. Optional for `dependents`.
    pub(super) key: Option<String>,
    /// For `resolve` and `redact`: the git commit of the release.
    pub(super) commit: Option<String>,
    /// Needed by `redact`: a whole log, in pieces.
    pub(super) chunks: Option<Vec<String>>,
    /// Needed by `apply`.
    pub(super) changes: Option<Vec<Change>>,
    /// For `apply`: the services that other change sets would create.
    #[serde(default)]
    pub(super) staged: Vec<String>,
    /// Needed by `fork`: the new environment's name.
    pub(super) name: Option<String>,
    /// For `fork`: its pattern of host names.
    pub(super) host: Option<String>,
    /// For `fork`: whether secrets that were typed in are copied.
    #[serde(default)]
    pub(super) copy_secrets: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(super) enum Op {
    Resolve,
    Apply,
    Redact,
    Check,
    Explain,
    Dependents,
    Graph,
    View,
    Fork,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct BadRequest {
    code: &'static str,
    message: String,
}

impl BadRequest {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { code: "bad_request", message: message.into() }
    }
}

/// A field that this `op` needs.
pub(super) fn required<T>(field: Option<T>, name: &str) -> Result<T, BadRequest> {
    field.ok_or_else(|| BadRequest::new(format!("missing field `{name}`")))
}

impl Request {
    pub(super) fn read(line: &[u8]) -> Result<Self, BadRequest> {
        let text = str::from_utf8(line)
            .map_err(|error| BadRequest::new(format!("the line is not UTF-8: {error}")))?;
        let mut json =
            serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}').trim_end());
        let request = serde_path_to_error::deserialize(&mut json).map_err(|error| {
            let place = if error.path().iter().len() > 0 {
                format!("{}: ", error.path())
            } else {
                String::new()
            };
            BadRequest::new(format!("{place}{}", without_values(&error.inner().to_string())))
        })?;
        json.end().map_err(|error| BadRequest::new(error.to_string()))?;
        Ok(request)
    }
}

/// serde quotes the value that it did not expect, and that may be a secret in the wrong field.
fn without_values(message: &str) -> String {
    match message.rsplit_once(", expected ") {
        Some((found, expected)) if !found.starts_with("unknown field") => {
            format!(
                "{}, expected {expected}",
                found.split(['`', '"']).next().unwrap_or_default().trim_end()
            )
        }
        _ => message.to_owned(),
    }
}
