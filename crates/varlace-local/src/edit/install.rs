//! `install`: a template's services go to the config, and its secret answers to the state alone.

use std::collections::BTreeMap;

use varlace::ast::{Origin, Part, Stored};
use varlace::{Install, Subject, Template, Variable, Written};

use super::gate::{Draft, Editor};
use crate::config::rewrite;
use crate::secrecy::Said;
use crate::state::Slot;
use crate::{Address, Result};

/// What `install` did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Installed {
    /// The new services.
    pub services: Vec<String>,
    /// The variables that hold a secret answer. The config has them as required, or optional.
    pub sealed: Vec<Address>,
    /// The new apps that do without the shared variables, if the environment has any.
    pub apart: Vec<String>,
}

impl Editor {
    /// Short for [`install_with`](Self::install_with), given the answers and the new names.
    pub fn install(
        self,
        environment: &str,
        template: &Template,
        answers: BTreeMap<String, Written>,
        names: &BTreeMap<String, String>,
        said: Said<'_>,
    ) -> Result<Installed> {
        let mut install = Install::new(template.clone());
        (install.inputs, install.names) = (answers, names.clone());
        self.install_with(environment, install, said)
    }

    /// Adds a template's services to the config. It draws nothing for the config.
    ///
    /// An answer is secret if the template or the user says so, or if it is not plainly harmless.
    pub fn install_with(
        self,
        environment: &str,
        mut install: Install,
        said: Said<'_>,
    ) -> Result<Installed> {
        let project = &self.project().with_every_service()?;
        said.check("the template", |key| install.template.inputs.contains_key(key))?;
        install.template = project.with_answers_judged(&install.template, &install.inputs, said);
        let loaded = project.load(environment)?;
        let plan = project.engine.apply(loaded.environment(), [install.clone().into()])?;

        let mut text = project.config.source.text.clone();
        let mut state = loaded.state;
        let (mut installed, mut has_marks) = (Installed::default(), false);
        for (name, wanted) in &install.template.services {
            let name = install.names.get(name).unwrap_or(name);
            let Some(service) = plan.environment().service(name) else { continue };
            let (mut service, mut values) = (service.clone(), BTreeMap::new());
            // One that waits for an optional input is only declared.
            for key in wanted.variables.keys() {
                let Some(variable) = service.variables.get(key) else { continue };
                let address = Address::new(Some(name), key);
                let (value, is_sealed) = match variable.value() {
                    Some(value) => (Some(with_answers_as_text(value)), has_secret_answer(value)),
                    None => (None, false),
                };
                let declaration = service.settings.declarations.get_mut(key);
                let optional = declaration.filter(|declaration| declaration.is_optional());
                let mut written = None;
                match value {
                    Some(value) if is_sealed => {
                        // The other environments cannot do without what is referenced.
                        if let Some(declaration) = optional
                            && !plan.snapshot().dependents(Subject::Variable(name, key))?.is_empty()
                        {
                            declaration.optional = None;
                        }
                        state.put(Slot::set(address.clone()), Variable::new(value, true));
                        installed.sealed.push(address);
                    }
                    Some(value) => written = Some(value.written()),
                    // It keeps the mark of a secret input for the value to come.
                    None if optional.is_some() => {
                        state.put(Slot::set(address), Variable::required());
                        has_marks = true;
                    }
                    None => {}
                }
                values.insert(key.as_str(), written);
            }
            text = rewrite::add_service(&text, name, &service, values)?;
            installed.services.push(name.clone());
            if !service.inherit && !plan.environment().shared.is_empty() {
                installed.apart.push(name.clone());
            }
        }
        let mut draft = Draft { config: Some(text), ..Draft::default() };
        if has_marks || !installed.sealed.is_empty() {
            state.check_writable(&project.keyring)?;
            draft.states.push(state);
        }
        self.save(draft).map(|()| installed)
    }
}

fn has_secret_answer(value: &Stored) -> bool {
    value.produced().any(|produced| produced.secret && matches!(produced.origin, Origin::Answer(_)))
}

fn with_answers_as_text(value: &Stored) -> Stored {
    let parts = value.to_parts().into_iter().map(|part| match part {
        Part::Produced(produced) if matches!(produced.origin, Origin::Answer(_)) => {
            Part::Written(produced.stored)
        }
        part => part,
    });
    Stored::from_parts(parts.collect())
}
