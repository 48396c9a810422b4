//! Where a value is kept that the engine does not store.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const LONGEST: usize = 2048;

/// The address of a value in a vault: `provider:path`, or `provider:path#field`. It is no secret.
///
/// It holds nothing that a URL or a command line would read as another place or as an option.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(try_from = "String", into = "String")]
pub struct OutsideAddress(String);

/// Why a text is no [`OutsideAddress`]. It quotes nothing, as the text may be the secret itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is no address of an outside value: {0}")]
pub struct InvalidAddress(&'static str);

impl OutsideAddress {
    /// All of it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Who keeps the value, such as `vault`. It is a slug.
    pub fn provider(&self) -> &str {
        split(&self.0).provider
    }

    /// What stands between the provider's `:` and any `#`.
    pub fn path(&self) -> &str {
        split(&self.0).path
    }

    /// What follows the `#`, if there is one.
    pub fn field(&self) -> Option<&str> {
        split(&self.0).field
    }

    /// Whether it is `prefix` or lies below it, by whole segments. `vault:` has all of that provider.
    ///
    /// ```
    /// # use varlace_model::OutsideAddress;
    /// let address: OutsideAddress = "vault:secret/web/stripe#key".parse()?;
    /// assert!(address.is_below("vault:secret/web") && !address.is_below("vault:secret/we"));
    /// # Ok::<(), varlace_model::InvalidAddress>(())
    /// ```
    pub fn is_below(&self, prefix: &str) -> bool {
        let Parts { provider, path, field } = split(prefix);
        if provider != self.provider() {
            return false;
        }
        if field.is_some() {
            return self.0 == prefix;
        }
        self.path().strip_prefix(path).is_some_and(|rest| {
            path.is_empty() || path.ends_with('/') || rest.is_empty() || rest.starts_with('/')
        })
    }
}

struct Parts<'a> {
    provider: &'a str,
    path: &'a str,
    field: Option<&'a str>,
}

fn split(text: &str) -> Parts<'_> {
    let (provider, rest) = text.split_once(':').unwrap_or((text, ""));
    match rest.split_once('#') {
        Some((path, field)) => Parts { provider, path, field: Some(field) },
        None => Parts { provider, path: rest, field: None },
    }
}

/// The first rule that `text` breaks.
fn broken_rule(text: &str) -> Option<&'static str> {
    let Parts { provider, path, field } = split(text);
    let is_of_slug = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let is_slug = !provider.is_empty()
        && provider.chars().all(is_of_slug)
        && provider.trim_matches('-') == provider;
    let is_odd_segment = |segment: &str| segment == "." || segment.trim() != segment;
    let rules = [
        (text.len() > LONGEST, "it is over 2,048 bytes"),
        (path.is_empty() || field == Some(""), "write provider:path or provider:path#field"),
        (!is_slug, "a provider's name is lowercase letters, digits and inner hyphens"),
        (text.contains(char::is_control), "it holds a control character"),
        (text.contains(".."), "it cannot hold `..`"),
        (text.contains(['%', '\\']), "it cannot hold `%` or `\\`"),
        (path.starts_with('-'), "its path cannot start with `-`"),
        (path.split('/').any(is_odd_segment), "a segment cannot be `.` or have a space at an end"),
    ];
    rules.into_iter().find_map(|(is_broken, rule)| is_broken.then_some(rule))
}

impl TryFrom<String> for OutsideAddress {
    type Error = InvalidAddress;

    fn try_from(text: String) -> Result<Self, InvalidAddress> {
        broken_rule(&text).map_or(Ok(Self(text)), |rule| Err(InvalidAddress(rule)))
    }
}

impl FromStr for OutsideAddress {
    type Err = InvalidAddress;

    fn from_str(text: &str) -> Result<Self, InvalidAddress> {
        text.to_owned().try_into()
    }
}

impl From<OutsideAddress> for String {
    fn from(address: OutsideAddress) -> Self {
        address.0
    }
}

impl fmt::Display for OutsideAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_could_lead_elsewhere_is_refused() {
        for text in [
            "",
            "vault",
            "vault:",
            "vault:#key",
            "vault:a#",
            ":a",
            "Vault:a",
            "-v:a",
            "../bin/x:a",
            "vault:web/../billing",
            "vault:web/..",
            "vault:web#x/../../billing",
            "vault:web/%2e%2e/billing",
            "vault:web\\billing",
            "vault:web/.\t./billing",
            "vault:web/./a",
            "vault:-address=elsewhere",
            "vault: -address=elsewhere",
            "vault:a\0",
        ] {
            assert!(text.parse::<OutsideAddress>().is_err(), "{text}");
        }
        for text in ["op://Team/My Item/password", "aws:arn:aws:x:eu-west-1:1:secret:rds!db#a.b"] {
            assert!(text.parse::<OutsideAddress>().is_ok(), "{text}");
        }
    }

    #[test]
    fn a_prefix_counts_by_whole_segments() {
        let is_below =
            |text: &str, prefix: &str| text.parse::<OutsideAddress>().unwrap().is_below(prefix);
        for prefix in ["v", "v:", "v:web", "v:web/", "v:web/db", "v:web/db#user"] {
            assert!(is_below("v:web/db#user", prefix), "{prefix}");
        }
        for prefix in ["", ":", "w:", "v:we", "v:web/d", "v:web/db/", "v:web/db#use", "v:web#user"]
        {
            assert!(!is_below("v:web/db#user", prefix), "{prefix}");
        }
        assert!(!is_below("vault:web", "v") && !is_below("v:web-admin/db", "v:web"));
    }
}
