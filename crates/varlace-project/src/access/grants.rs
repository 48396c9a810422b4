//! Access by lists of patterns.

use serde::Deserialize;
use varlace_ast::Excerpt;

use super::patterns::Patterns;
use super::{Access, Resource};
use crate::OutsideAddress;

/// An [`Access`] that goes by patterns. It starts with none, and so allows nothing.
///
/// | pattern | stands for |
/// |---|---|
/// | `db.URL`, `db.PUBLIC_*` | that variable of `db`; those whose keys start so |
/// | `web.*` | the service `web`, with all its variables |
/// | `team-*.*`, `*.PORT` | the same, in each service whose name starts so |
/// | `"Cal.com".*` | in quotes, a name with any of `.:*?,!` |
/// | `shared:LOG`, `shared:*` | shared variables |
/// | `*` | everything, with the environment's own settings |
///
/// ```
/// # use varlace_project::{Access, Grants, Resource};
/// let grants = Grants::default().write(["web.*"])?.read(["web.*", "db.DATABASE_URL"])?;
/// assert!(grants.may_read(Resource::Variable("db", "DATABASE_URL")));
/// assert!(!grants.may_read(Resource::Service("db")));
/// # Ok::<(), varlace_project::InvalidGrant>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(with = "Lists", description = "What a caller may do.")
)]
#[serde(try_from = "Lists")]
pub struct Grants {
    write: Patterns,
    read: Patterns,
    addresses: Vec<String>,
    injected: bool,
}

/// What a caller may do.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(default, deny_unknown_fields, expecting = "an object with `write` and `read`")]
struct Lists {
    /// Patterns of what they may write, such as `web.*`.
    write: Vec<String>,
    /// Patterns of what they may read, such as `db.DATABASE_URL` or `shared:*`.
    read: Vec<String>,
    /// The outside addresses that they may use, with all below them.
    addresses: Vec<String>,
    /// Whether they may change a service's injected values.
    injected: bool,
}

/// A pattern or a prefix that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidGrant {
    /// It has none of the forms.
    #[error("`{0}` is no pattern: write service.KEY, service.*, shared:KEY, shared:* or *")]
    Pattern(Excerpt),
    /// It is neither an address nor a provider's name with a colon.
    #[error("`{0}` is no prefix of addresses: write provider: or provider:path, with no `*`")]
    Prefix(Excerpt),
}

impl Grants {
    /// Lets them write what `patterns` stand for.
    ///
    /// # Errors
    ///
    /// If one is no pattern.
    pub fn write(
        mut self,
        patterns: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, InvalidGrant> {
        patterns.into_iter().try_for_each(|pattern| self.write.add(pattern.as_ref()))?;
        Ok(self)
    }

    /// Lets them read what `patterns` stand for.
    ///
    /// # Errors
    ///
    /// If one is no pattern.
    pub fn read(
        mut self,
        patterns: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, InvalidGrant> {
        patterns.into_iter().try_for_each(|pattern| self.read.add(pattern.as_ref()))?;
        Ok(self)
    }

    /// Lets them use the outside addresses that lie [below](OutsideAddress::is_below) `prefixes`.
    ///
    /// # Errors
    ///
    /// If one is no prefix.
    pub fn addresses(
        mut self,
        prefixes: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, InvalidGrant> {
        for prefix in prefixes {
            let prefix = prefix.as_ref();
            let example = if prefix.ends_with(':') { format!("{prefix}a") } else { prefix.into() };
            if prefix.ends_with('*') || example.parse::<OutsideAddress>().is_err() {
                return Err(InvalidGrant::Prefix(prefix.into()));
            }
            self.addresses.push(prefix.to_owned());
        }
        Ok(self)
    }

    /// Lets them change injected values, as when the platform adds its own changes to theirs.
    #[must_use]
    pub fn injected(self) -> Self {
        Self { injected: true, ..self }
    }
}

impl TryFrom<Lists> for Grants {
    type Error = InvalidGrant;

    fn try_from(Lists { write, read, addresses, injected }: Lists) -> Result<Self, InvalidGrant> {
        Self { injected, ..Self::default() }.write(write)?.read(read)?.addresses(addresses)
    }
}

impl Access for Grants {
    fn may_write(&self, resource: Resource<'_>) -> bool {
        self.write.cover(resource)
    }

    fn may_read(&self, resource: Resource<'_>) -> bool {
        self.read.cover(resource)
    }

    fn may_use(&self, address: &OutsideAddress) -> bool {
        self.addresses.iter().any(|prefix| address.is_below(prefix))
    }

    fn may_inject(&self) -> bool {
        self.injected
    }
}
