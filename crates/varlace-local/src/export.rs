//! A release as text for one reader, which gets the same bytes back.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use varlace::Release;

use crate::{Diagnostic, Error, Result};

/// Names that `bash` or `dash` refuses to assign, or gives a value of its own.
const SHELLS_OWN: [&str; 22] = [
    "_",
    "BASHOPTS",
    "BASHPID",
    "BASH_ARGC",
    "BASH_ARGV",
    "BASH_COMMAND",
    "BASH_SUBSHELL",
    "BASH_VERSINFO",
    "EPOCHREALTIME",
    "EPOCHSECONDS",
    "EUID",
    "FUNCNAME",
    "GROUPS",
    "HISTCMD",
    "LINENO",
    "OPTIND",
    "PPID",
    "RANDOM",
    "SECONDS",
    "SHELLOPTS",
    "SRANDOM",
    "UID",
];
/// Docker reads a line of an env file, with its ending, into a buffer of this size.
const DOCKER_LINE: usize = 64 << 10;
const LONGEST_KUBERNETES_NAME: usize = 253;

/// A format of true values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One flat object.
    Json,
    /// For `eval` in `sh` and `bash`.
    Shell,
    /// For Docker Compose's `env_file`, and for a literal import.
    Dotenv,
    /// For `docker run --env-file`.
    Docker,
    /// A Secret named `SERVICE-env`.
    Kubernetes,
}

impl Format {
    /// The release of `service`, secrets and all, or an error for each variable that the format cannot hold.
    pub fn expose(self, service: &str, release: &Release<'_>) -> Result<String> {
        let values = || release.iter().map(|(key, value)| (key, value.expose()));
        let refusal = |(key, value)| {
            Some(Diagnostic::new(
                "unfit_for_format",
                format!("{service}.{key}: {}", self.refusal(key, value)?),
            ))
        };
        let refusals: Vec<Diagnostic> = values().filter_map(refusal).collect();
        if !refusals.is_empty() {
            return Err(Error(refusals));
        }
        let lines = |line: fn(&str, &str) -> String| {
            values().map(|(key, value)| line(key, value) + "\n").collect::<String>()
        };
        Ok(match self {
            Self::Json => format!("{:#}\n", serde_json::json!(BTreeMap::from_iter(values()))),
            Self::Shell => {
                lines(|key, value| format!("export {key}='{}'", value.replace('\'', r"'\''")))
            }
            Self::Dotenv => lines(|key, value| format!("{key}=\"{}\"", dotenv_escaped(value))),
            Self::Docker => lines(|key, value| format!("{key}={value}")),
            Self::Kubernetes => {
                let data = lines(|key, value| {
                    format!("  \"{key}\": \"{}\"", BASE64_STANDARD.encode(value))
                });
                let (name, empty) =
                    (secret_name(service)?, if data.is_empty() { " {}" } else { "" });
                format!(
                    "apiVersion: v1\nkind: Secret\nmetadata:\n  name: \"{name}\"\ntype: Opaque\ndata:{empty}\n{data}"
                )
            }
        })
    }

    fn refusal(self, key: &str, value: &str) -> Option<&'static str> {
        match self {
            Self::Shell if key.contains(['.', '-']) => {
                Some("a shell variable's name has no `.` or `-`; rename it, or use `varlace run`")
            }
            Self::Shell if SHELLS_OWN.contains(&key) => {
                Some("the shell keeps this name for itself; rename it, or use `varlace run`")
            }
            Self::Docker if value.contains('\n') || value.ends_with('\r') => Some(
                "Docker's env file cannot hold a line break; pass it through `| base64`, or use `varlace run`",
            ),
            Self::Docker if key.len() + value.len() + 2 > DOCKER_LINE => {
                Some("Docker's env file cannot hold a line of 64 KiB; use `varlace run`")
            }
            Self::Kubernetes if key.len() > LONGEST_KUBERNETES_NAME => {
                Some("a Secret's key has at most 253 characters; rename it")
            }
            _ => None,
        }
    }
}

fn dotenv_escaped(value: &str) -> String {
    value
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('$', r"\$")
        .replace('\n', r"\n")
        .replace('\r', r"\r")
}

fn secret_name(service: &str) -> Result<String> {
    let name = format!("{service}-env");
    let is_label = |label: &str| {
        let is_allowed = |c: u8| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'-';
        !label.is_empty() && label.bytes().all(is_allowed) && label.trim_matches('-') == label
    };
    if name.len() <= LONGEST_KUBERNETES_NAME && name.split('.').all(is_label) {
        return Ok(name);
    }
    Err(Error::new(
        "unfit_for_format",
        format!(
            "`{name}` cannot be a Secret's name; rename the service to lowercase letters, digits and hyphens"
        ),
    ))
}
