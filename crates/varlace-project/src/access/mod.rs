//! Who is asking, and what they may write. What they are shown is in `caller`.

mod changes;
mod declarations;
mod end_state;
mod forbidden;
mod given;
mod grants;
mod patterns;
mod sight;
mod uncovered;

pub(crate) use changes::admit_change;
pub(crate) use end_state::admit_drafted;
pub use forbidden::Forbidden;
pub(crate) use given::admit_given;
pub use grants::{Grants, InvalidGrant};
pub(crate) use sight::Sight;

use crate::{Address, OutsideAddress};

/// What one caller may do. [`Grants`] is one that goes by patterns.
///
/// Answer by the name alone, whether it exists or not, and the same way throughout a call.
///
/// ```
/// # use varlace_project::{Access, Change, Engine, Environment, Options, Resource};
/// # let engine = Engine::default();
/// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
/// struct Owner(&'static str);
///
/// impl Access for Owner {
///     fn may_write(&self, resource: Resource<'_>) -> bool {
///         resource.service() == Some(self.0)
///     }
///     fn may_read(&self, resource: Resource<'_>) -> bool {
///         self.may_write(resource)
///     }
/// }
/// let steal = Change::set("web", "MINE", "${{ db.PASSWORD }}");
/// let refused = engine.apply_with(&shop, [steal], Options::default().access(&Owner("web")));
/// assert_eq!(refused.unwrap_err().errors[0].code(), "forbidden");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Access {
    /// Whether they may add, change and remove it. That does not let them read it.
    fn may_write(&self, resource: Resource<'_>) -> bool;

    /// Whether they may see it and reference it, and so have its true value in a service of theirs.
    fn may_read(&self, resource: Resource<'_>) -> bool;

    /// Whether they may give a variable this address, and see it. By default they may use none.
    fn may_use(&self, _address: &OutsideAddress) -> bool {
        false
    }

    /// Whether they may change the platform's own values of a service that they may write. By default not.
    fn may_inject(&self) -> bool {
        false
    }
}

/// What access is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resource<'a> {
    /// The environment's own names and host pattern. Anyone may read those.
    Environment,
    /// A service as a whole: to add, rename or remove it, and its settings.
    Service(&'a str),
    /// What this service has under this key. To read it is to read what the service sees, from any tier.
    Variable(&'a str, &'a str),
    /// The shared variable of this key. To read it is to have a service inherit it.
    Shared(&'a str),
}

impl<'a> Resource<'a> {
    /// The service that it is, or is a variable of.
    pub fn service(self) -> Option<&'a str> {
        match self {
            Self::Service(service) | Self::Variable(service, _) => Some(service),
            Self::Environment | Self::Shared(_) => None,
        }
    }

    pub(crate) fn variable(service: Option<&'a str>, key: &'a str) -> Self {
        service.map_or(Self::Shared(key), |service| Self::Variable(service, key))
    }
}

impl<'a> From<&'a Address> for Resource<'a> {
    fn from(address: &'a Address) -> Self {
        Self::variable(address.service(), &address.key)
    }
}
