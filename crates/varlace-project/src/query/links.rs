//! The names that a value uses, which a host can keep in the clear beside its sealed text.

use std::collections::BTreeSet;

use varlace_ast::{MASK, OPENER, Origin, Part, Pending, Produced, Stored, Term};
use varlace_grammar::filters;

use crate::index::expressions;
use crate::scope::Scope;
use crate::{Address, Service, Subject, Variable};

/// A name that a value uses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Link {
    /// A reference.
    Variable {
        /// The service, if the reference names one.
        service: Option<String>,
        /// The key.
        key: String,
        /// Whether a `default` covers it.
        has_default: bool,
    },
    /// The host name of this service.
    Host(String),
}

impl Scope<'_> {
    /// Whether a reference names a variable that exists. If not, it may be a password that looks like one.
    pub(crate) fn is_real(self, holder: &Address, service: Option<&str>, key: &str) -> bool {
        let has_key = |service: &str| self.has(Subject::Variable(service, key));
        match service.or(holder.service()) {
            Some(service) => has_key(service),
            None => {
                self.has(Subject::Shared(key)) || self.environment.heirs(&holder.key).any(has_key)
            }
        }
    }

    pub(crate) fn links(
        self,
        holder: &Address,
        variable: &Variable,
        known: &BTreeSet<Link>,
    ) -> BTreeSet<Link> {
        let mut links = BTreeSet::new();
        let Some(stored) = variable.outline() else { return links };
        for expression in expressions(&self.dialect.syntax, stored.text()) {
            let first_filter = filters(&expression).next();
            let has_default = first_filter.is_some_and(|filter| filter.name.text == "default");
            for reference in self.dialect.syntax.references(&expression) {
                let (service, key) = (reference.service.map(|name| name.text), reference.key.text);
                let link = Link::Variable {
                    service: service.map(str::to_owned),
                    key: key.to_owned(),
                    has_default: has_default && expression.term == Term::Reference(reference),
                };
                if known.contains(&link) || self.is_real(holder, service, key) {
                    links.insert(link);
                }
            }
        }
        // A write has checked that each of these was a service.
        for produced in stored.produced() {
            if let Origin::Host(service) = &produced.origin {
                links.insert(Link::Host(service.clone()));
            }
        }
        links
    }

    pub(crate) fn sealed(
        self,
        holder: &Address,
        version: &str,
        links: &BTreeSet<Link>,
    ) -> Variable {
        let mut parts = vec![produced(MASK.into(), Origin::Sealed, Variable::stand_in(version))];
        parts.extend(links.iter().filter_map(|link| self.spelt(holder, link)));
        Variable::new(Stored::from_parts(parts), false).into_pending(Pending::Sealed)
    }

    fn spelt(self, holder: &Address, link: &Link) -> Option<Part> {
        match link {
            Link::Variable { service, key, has_default } => {
                // Without its service, a key with a dot would read as a service and a key.
                let service = match service.as_deref().or(holder.service()) {
                    Some(name) => self.dialect.syntax.spell_service(name)? + ".",
                    None => String::new(),
                };
                let default = if *has_default { " | default('')" } else { "" };
                Some(Part::Written(format!("{OPENER} {service}{key}{default} }}}}")))
            }
            Link::Host(name) => {
                let gone = Service::default();
                let service = self.environment.service(name).unwrap_or(&gone);
                let host = self.dialect.hosts.of(self.environment, name, service);
                let written = format!("{OPENER} host({name}) }}}}");
                Some(produced(written, Origin::Host(name.clone()), host))
            }
        }
    }
}

fn produced(written: String, origin: Origin, result: String) -> Part {
    let secret = origin == Origin::Sealed;
    Part::Produced(Produced { written, origin, stored: result.clone(), result, secret })
}
