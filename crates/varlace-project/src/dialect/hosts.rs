use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::{EnvironmentFacts, to_hex};
use crate::Settings;

const LONGEST_LABEL: usize = 63;
const KEPT_OF_LONG_LABEL: usize = 54;

/// How a service's private host name is made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HostNames {
    /// The pattern where neither service nor environment has one, with `{slug}` and `{environment}`.
    pub pattern: String,
    /// Whether a name is first lower-cased, with each run of other characters than `a-z0-9` made
    /// one hyphen.
    pub slugifies: bool,
}

impl HostNames {
    /// Host names of this default pattern, for services whose names are slugs.
    pub fn new(pattern: impl Into<String>) -> Self {
        Self { pattern: pattern.into(), slugifies: false }
    }

    /// The host name of the service `name`.
    pub fn of<'a>(
        &self,
        environment: impl Into<EnvironmentFacts<'a>>,
        name: &str,
        service: &Settings,
    ) -> String {
        let environment = environment.into();
        let pattern = service.host.as_ref().or(environment.host.as_ref()).unwrap_or(&self.pattern);
        let slugified = self.slugifies.then(|| slugify(name));
        let slug = slugified.as_deref().unwrap_or(name);

        // One pass, so that a name which holds `{environment}` stays as it is.
        let mut host = String::with_capacity(pattern.len() + slug.len());
        let mut rest = pattern.as_str();
        while let Some((text, hole)) = rest
            .bytes()
            .position(|byte| byte == b'{')
            .and_then(|at| rest.get(..at).zip(rest.get(at + 1..)))
        {
            let (filling, after) =
                match (hole.strip_prefix("slug}"), hole.strip_prefix("environment}")) {
                    (Some(after), _) => (slug, after),
                    (_, Some(after)) => (environment.name.as_str(), after),
                    _ => ("{", hole),
                };
            host.extend([text, filling]);
            rest = after;
        }
        host.push_str(rest);
        if host.len() <= LONGEST_LABEL {
            return host;
        }
        host.split('.').map(|label| shorten(label, slug)).join(".")
    }
}

/// A public domain from a pattern with `{environment}` and `{slug}`. A name that DNS would refuse
/// is made a slug, and a label that is too long is cut, as in a host name.
pub fn domain(pattern: &str, environment: &str, service: &str) -> String {
    let filled = pattern
        .replace("{environment}", &fit_for_dns(environment))
        .replace("{slug}", &fit_for_dns(service));
    let names = format!("{environment} {service}");
    filled.split('.').map(|label| shorten(label, &names)).join(".")
}

fn fit_for_dns(name: &str) -> String {
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    if name.split('.').all(is_label) { name.to_owned() } else { slugify(name) }
}

fn slugify(name: &str) -> String {
    let lower = name.to_lowercase();
    let slug =
        lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty()).join("-");
    // An empty label is no host name.
    if slug.is_empty() { short_hash(name) } else { slug }
}

fn shorten(label: &str, slug: &str) -> String {
    if label.chars().count() <= LONGEST_LABEL {
        return label.to_owned();
    }
    let kept: String = label.chars().take(KEPT_OF_LONG_LABEL).collect();
    format!("{}-{}", kept.trim_end_matches('-'), short_hash(slug))
}

fn short_hash(text: &str) -> String {
    to_hex(Sha256::digest(text).get(..4).unwrap_or_default())
}
