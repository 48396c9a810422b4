//! `install`: adds a template's services, under new names and with its answers filled in.

use std::collections::BTreeMap;

use varlace_ast::{Excerpt, Part, Span};
use varlace_eval::Place;

use super::parts::edited;
use super::variables::Typed;
use super::{Draft, respell};
use crate::index::{host_named_by, references};
use crate::{Address, ChangeError, Dialect, Install, Kind, Problem, Secrecy, Tier, Variable};

/// From each of the template's services to the name that it gets.
type Names<'a> = BTreeMap<&'a str, &'a str>;

impl Draft<'_> {
    pub(super) fn install(&mut self, install: &Install) -> Result<(), Problem> {
        let Install { template, inputs, names: given, .. } = install;
        let answers = self.answers(&template.inputs, inputs);
        let names: Names<'_> = template
            .services
            .keys()
            .map(|name| (name.as_str(), given.get(name).unwrap_or(name).as_str()))
            .collect();
        for unknown in given.keys().filter(|name| !template.services.contains_key(*name)) {
            self.refuse(outside(unknown.as_str().into(), &names));
        }

        for (service, &name) in template.services.values().zip(names.values()) {
            let is_taken = self.environment.service(name).is_some();
            let mut settings = service.settings.clone();
            // A template is a stranger's, so it cannot give itself the shared secrets.
            if settings.kind == Kind::App {
                settings.inherit &= install.inherit;
            }
            if !settings.injected.is_empty() {
                self.refuse(Problem::new(ChangeError::InjectedInTemplate).in_service(name));
            }
            if let Err(problem) = self.add_service(name, settings) {
                self.refuse(problem);
            }
            if is_taken {
                self.log.incomplete.insert(name.to_owned());
                continue;
            }
            for (address, variable) in service.all_stored(name) {
                let place = if address.tier() == Tier::File {
                    Place::File
                } else {
                    Place::Template(&answers.texts)
                };
                if address.tier() == Tier::File || self.follow_inputs(&address, variable, &answers)
                {
                    self.install_variable(address, variable, place, &names);
                    continue;
                }
                // It is tried all the same, so that a template has the same faults either way.
                let of_kind = self.environment.stored(&address).cloned();
                self.install_variable(address.clone(), variable, place, &names);
                self.leave_unanswered(address, of_kind);
            }
        }
        Ok(())
    }

    /// Puts back what the service's kind gave it. A secret keeps its mark for the value to come.
    fn leave_unanswered(&mut self, address: Address, of_kind: Option<Variable>) {
        let taken = self.take(&address);
        self.log.forget_write(&address);
        let is_secret = taken.is_some_and(|taken| self.dialect.own_secrecy(&taken).is_secret());
        if let Some(variable) = of_kind.or(is_secret.then(Variable::required)) {
            self.store(address, variable, false);
        }
    }

    fn install_variable(
        &mut self,
        address: Address,
        variable: &Variable,
        place: Place<'_>,
        names: &Names<'_>,
    ) {
        let Some(value) = variable.value() else {
            if variable.outside().is_some() {
                self.refuse(Problem::new(ChangeError::AddressInTemplate).in_variable(&address));
            }
            self.check_address(&address);
            return self.store(address, Variable::required(), false);
        };
        let dialect = self.dialect;
        // Only what was typed counts: results that a stranger's template brings along do not.
        let text = &value.written();
        let is_secret = (dialect.own_secrecy(variable) == Secrecy::Typed).then_some(true);
        let (variable, is_refused) =
            self.evaluate(&address, &Typed { text, place, is_literal: false, is_secret });

        let strangers = services_outside(dialect, &variable, names);
        let renamed = edited(dialect, &variable, |part| {
            respell::services(&dialect.syntax, part, |service| names.get(service).copied());
            Ok(())
        });
        match renamed {
            Ok(renamed) if strangers.is_empty() => return self.store(address, renamed, is_refused),
            Ok(_) => {}
            Err(error) => self.refuse(Problem::written(&error).in_variable(&address)),
        }
        for (span, service) in strangers {
            if !self.findings.errors.is_full() {
                self.refuse(outside(service, names).at(Some(span)).in_variable(&address));
            }
        }
        self.store(address, "".into(), true);
    }
}

/// The services that a value names and the template lacks, each with its span in the written text.
fn services_outside(
    dialect: &Dialect,
    variable: &Variable,
    names: &Names<'_>,
) -> Vec<(Span, Excerpt)> {
    let is_hidden = dialect.own_secrecy(variable) == Secrecy::Typed;
    let mut strangers = Vec::new();
    let mut start = 0;
    for part in variable.outline().into_iter().flat_map(|outline| outline.to_parts()) {
        let mut note = |span: Span, service: Option<&str>| {
            if let Some(service) = service.filter(|service| !names.contains_key(service)) {
                strangers.push((
                    Span::new(start + span.start, start + span.end),
                    Excerpt::new(service, is_hidden),
                ));
            }
        };
        if let Part::Produced(produced) = &part {
            note(Span::new(0, produced.written.len()), host_named_by(produced));
        }
        for (span, reference) in references(&dialect.syntax, part.written()) {
            note(span, reference.service.map(|service| service.text));
        }
        start += part.written().len();
    }
    strangers
}

fn outside(service: Excerpt, names: &Names<'_>) -> Problem {
    Problem::new(ChangeError::OutsideTemplate { service, choices: names.keys().copied().collect() })
}
