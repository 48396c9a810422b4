//! `install`: adds a template's services, under new names and with its answers filled in.

use std::collections::BTreeMap;

use varlace_ast::{Choices, ErrorKind, Excerpt, Part, Span};
use varlace_eval::{Answer, Place};

use super::addresses::addressee;
use super::{Draft, respell};
use crate::environment::Owner;
use crate::references::references;
use crate::{AddService, ChangeError, Input, Install, Problem, Variable, Written};

/// From each of the template's services to the name that it gets.
type Names<'a> = BTreeMap<&'a str, &'a str>;

impl Draft<'_> {
    pub(super) fn install(&mut self, install: Install) -> Result<(), Problem> {
        let Install { template, inputs, names: given } = &install;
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
            let added = self.add_service(AddService {
                service: name.to_owned(),
                kind: service.kind.clone(),
                port: service.port,
                domains: service.domains.clone(),
                branch: service.branch.clone(),
                host: service.host.clone(),
            });
            if let Err(problem) = added {
                self.refuse(problem);
            }
            if is_taken {
                self.log.unknowable.insert(name.to_owned());
                continue;
            }
            for (owner, variables, place) in [
                (Owner::File(name.to_owned()), &service.file, Place::File),
                (Owner::Service(name.to_owned()), &service.variables, Place::Template(&answers)),
            ] {
                variables.iter().for_each(|(key, variable)| {
                    self.install_variable(&owner, key, variable, place, &names)
                });
            }
        }
        Ok(())
    }

    fn answers(
        &mut self,
        inputs: &BTreeMap<String, Input>,
        given: &BTreeMap<String, Written>,
    ) -> BTreeMap<String, Answer> {
        let choices: Choices = inputs.keys().collect();
        for key in given.keys().filter(|key| !inputs.contains_key(*key)) {
            self.refuse(Problem::new(ErrorKind::UnknownInput {
                key: key.as_str().into(),
                choices: choices.clone(),
            }));
        }
        let mut answers = BTreeMap::new();
        for (key, input) in inputs {
            let text = given.get(key).or(input.default.as_ref()).map(Written::expose);
            if text.is_none() {
                self.refuse(Problem::new(ChangeError::MissingInput { key: key.as_str().into() }));
            }
            answers.insert(
                key.clone(),
                Answer { text: text.unwrap_or("missing").to_owned(), secret: input.secret },
            );
        }
        answers
    }

    fn install_variable(
        &mut self,
        owner: &Owner,
        key: &str,
        variable: &Variable,
        place: Place<'_>,
        names: &Names<'_>,
    ) {
        let Some(value) = variable.value() else {
            self.check_place(owner, key);
            return self.store(owner.clone(), key.to_owned(), Variable::required(), false);
        };
        // Only what was typed counts: results that a stranger's template brings along do not.
        let (variable, refused) = self.evaluate(
            owner,
            key,
            &value.written(),
            place,
            false,
            variable.is_marked().then_some(true),
        );

        let (dialect, mut start, mut strangers) = (self.dialect, 0, Vec::new());
        let renamed = variable.edited(dialect, |part| {
            let named: Vec<(Span, &str)> = match &*part {
                Part::Written(text) => references(&dialect.syntax, text)
                    .filter_map(|(span, it)| Some((span, it.service?.text)))
                    .collect(),
                Part::Produced(it) => addressee(it)
                    .map(|name| (Span::new(0, it.written.len()), name))
                    .into_iter()
                    .collect(),
            };
            for (span, service) in
                named.into_iter().filter(|(_, service)| !names.contains_key(service))
            {
                strangers.push((
                    Span::new(start + span.start, start + span.end),
                    Excerpt::new(service, variable.is_marked()),
                ));
            }
            start += part.written().len();
            respell::services(&dialect.syntax, part, |service| names.get(service).copied());
            Ok(())
        });
        match renamed {
            Ok(renamed) if strangers.is_empty() => {
                return self.store(owner.clone(), key.to_owned(), renamed, refused);
            }
            Ok(_) => {}
            Err(error) => self.refuse(Problem::written(&error).in_variable(owner, key)),
        }
        for (span, service) in strangers {
            if !self.errors.is_full() {
                self.refuse(outside(service, names).at(Some(span)).in_variable(owner, key));
            }
        }
        self.store(owner.clone(), key.to_owned(), "".into(), true);
    }
}

fn outside(service: Excerpt, names: &Names<'_>) -> Problem {
    Problem::new(ChangeError::OutsideTemplate { service, choices: names.keys().copied().collect() })
}
