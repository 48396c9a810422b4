use smol_str::SmolStr;
use varlace_grammar::Syntax;

use super::references::{host_named_by, references};
use crate::{Address, Environment, Tier, Variable};

/// One stored variable's use of a service. Short names are held inline, so most links allocate nothing.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    /// The key that it references, or `None` if it holds the service's host name or port.
    wanted_key: Option<SmolStr>,
    /// It is empty in the shared tier.
    service: SmolStr,
    tier: Tier,
    key: SmolStr,
}

impl Link {
    pub(crate) fn wanted_key(&self) -> Option<&str> {
        self.wanted_key.as_deref()
    }

    /// The service of the variable that holds the reference, unless that is shared.
    pub(crate) fn service(&self) -> Option<&str> {
        (self.tier != Tier::Shared).then_some(&self.service)
    }

    /// The key of that variable.
    pub(crate) fn key(&self) -> &str {
        &self.key
    }

    pub(crate) fn address(&self) -> Address {
        match self.tier {
            Tier::File => Address::in_file(&self.service, &self.key),
            _ => Address::new(self.service(), &self.key),
        }
    }

    /// Whether it is in a file's value that the service's own variable hides.
    pub(super) fn is_hidden(&self, environment: &Environment) -> bool {
        let has_own = || {
            environment
                .service(&self.service)
                .is_some_and(|service| service.variables.contains_key(self.key()))
        };
        self.tier == Tier::File && has_own()
    }
}

/// Gives `each` the links of a variable, with the service that each names. A shared value's
/// `${{ KEY }}` names none.
#[inline]
pub(super) fn for_each_link<'a>(
    syntax: &Syntax,
    tier: Tier,
    service: &'a str,
    key: &str,
    variable: &'a Variable,
    mut each: impl FnMut(Option<&'a str>, Link),
) {
    let Some(stored) = variable.outline() else { return };
    let link = |wanted_key: Option<&str>| Link {
        wanted_key: wanted_key.map(SmolStr::new),
        service: service.into(),
        tier,
        key: key.into(),
    };
    if stored.has_opener() {
        let own = (tier != Tier::Shared).then_some(service);
        for (_, reference) in references(syntax, stored.text()) {
            each(reference.service.map(|named| named.text).or(own), link(Some(reference.key.text)));
        }
    }
    for named in stored.produced().filter_map(host_named_by) {
        each(Some(named), link(None));
    }
}
