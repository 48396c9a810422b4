//! A release as text for one reader, which gets the same bytes back.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use varlace::Release;

use super::dotenv;
use crate::{Diagnostic, Error, Result, words};

/// Names that `bash` or `dash` refuses to assign, or gives a value of its own.
const SHELLS_OWN: &str = "_ BASHOPTS BASHPID BASH_ALIASES BASH_ARGC BASH_ARGV BASH_CMDS BASH_COMMAND \
    BASH_LINENO BASH_MONOSECONDS BASH_SOURCE BASH_SUBSHELL BASH_VERSINFO DIRSTACK EPOCHREALTIME \
    EPOCHSECONDS EUID FUNCNAME GROUPS HISTCMD LINENO OPTIND PIPESTATUS PPID RANDOM SECONDS SHELLOPTS \
    SRANDOM UID";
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
    /// For Docker Compose's `env_file`, for `import`, and for most values any other reader of `.env` files.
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
        let mut refusals = Vec::new();
        for (key, value) in values() {
            if let Some((why, help)) = self.refusal(key, value) {
                let message = format!("{service}.{key}: {why}");
                refusals.push(Diagnostic::new("unfit_for_format", message).with_help(help));
            }
        }
        Error::if_any(refusals)?;
        let lines = |line: fn(&str, &str) -> String| {
            values().map(|(key, value)| line(key, value) + "\n").collect::<String>()
        };
        Ok(match self {
            Self::Json => format!("{:#}\n", serde_json::json!(BTreeMap::from_iter(values()))),
            Self::Shell => lines(|key, value| format!("export {key}={}", words::quoted(value))),
            Self::Dotenv => {
                let mut values: Vec<(&str, &str)> = values().collect();
                values.sort_by_key(|(_, value)| dotenv::position(value));
                values
                    .iter()
                    .map(|(key, value)| format!("{key}={}\n", dotenv::quoted(value)))
                    .collect()
            }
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

    /// A warning for each variable that only some readers of this format get back as it is.
    pub fn warnings(self, service: &str, release: &Release<'_>) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (key, value) in release.iter().filter(|_| self == Self::Dotenv) {
            let readers = dotenv::misreaders(value.expose()).join(", ");
            if !readers.is_empty() {
                let message = format!("{service}.{key} may be misread by {readers}");
                let help =
                    "Compose reads it right. For the others, use `varlace run` or another format";
                warnings.push(Diagnostic::new("readers_differ", message).with_help(help));
            }
        }
        warnings
    }

    /// Why it cannot hold a variable, and what to do.
    fn refusal(self, key: &str, value: &str) -> Option<(&'static str, &'static str)> {
        const RENAME_OR_RUN: &str = "rename it, or use `varlace run`";
        match self {
            Self::Shell if key.contains(['.', '-']) => {
                Some(("a shell variable's name has no `.` or `-`", RENAME_OR_RUN))
            }
            Self::Shell if SHELLS_OWN.split(' ').any(|own| own == key) => {
                Some(("the shell keeps this name for itself", RENAME_OR_RUN))
            }
            Self::Docker if value.contains('\n') || value.ends_with('\r') => Some((
                "Docker's env file cannot hold a line break",
                "pass it through `| base64`, or use `varlace run`",
            )),
            Self::Docker if key.len() + value.len() + 2 > DOCKER_LINE => {
                Some(("Docker's env file cannot hold a line of 64 KiB", "use `varlace run`"))
            }
            Self::Kubernetes if key.len() > LONGEST_KUBERNETES_NAME => {
                Some(("a Secret's key has at most 253 characters", "rename it"))
            }
            _ => None,
        }
    }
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
    Err(Error::new("unfit_for_format", format!("`{name}` cannot be a Secret's name"))
        .with_help("rename the service to lowercase letters, digits and hyphens"))
}
