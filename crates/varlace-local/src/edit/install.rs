//! `install`: a template's services go to the config, and its secret answers to the state alone.

use std::collections::BTreeMap;

use varlace::ast::{Origin, Part, Stored};
use varlace::{Install, Template, Variable, Written};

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
    /// The variables that hold a secret answer. The config has them as required.
    pub sealed: Vec<Address>,
}

impl Editor {
    /// Adds a template's services to the config, with these answers and new names. It draws nothing for the config.
    ///
    /// An answer is secret if the template or the user says so, or if it is not plainly harmless.
    pub fn install(
        self,
        environment: &str,
        template: &Template,
        answers: BTreeMap<String, Written>,
        names: &BTreeMap<String, String>,
        said: Said<'_>,
    ) -> Result<Installed> {
        said.check("the template", |key| template.inputs.contains_key(key))?;
        let template = self.project().with_answers_judged(template, &answers, said);
        let install = answers
            .into_iter()
            .fold(Install::new(template.clone()), |install, (key, text)| install.input(key, text));
        let install = names.iter().fold(install, |install, (from, to)| install.name(from, to));
        let loaded = self.project().load(environment)?;
        let plan = self.project().engine.apply(loaded.environment(), [install.into()])?;

        let (mut text, mut state, mut installed) =
            (self.project().config.source.text.clone(), loaded.state, Installed::default());
        for (name, wanted) in &template.services {
            let name = names.get(name).unwrap_or(name);
            let Some(service) = plan.environment().service(name) else { continue };
            let mut values = BTreeMap::new();
            for (key, variable) in
                service.variables.iter().filter(|(key, _)| wanted.variables.contains_key(*key))
            {
                let is_sealed = variable.value().is_some_and(|it| {
                    it.produced().any(|it| it.secret && matches!(it.origin, Origin::Answer(_)))
                });
                let value = variable.value().map(with_answers_as_text);
                if let Some(value) = value.clone().filter(|_| is_sealed) {
                    installed.sealed.push(Address::new(Some(name), key));
                    state.put(Slot::set(Address::new(Some(name), key)), Variable::new(value, true));
                }
                values.insert(
                    key.as_str(),
                    value.filter(|_| !is_sealed).map(|value| value.written()),
                );
            }
            text = rewrite::add_service(&text, name, service, values)?;
            installed.services.push(name.clone());
        }
        let mut draft = Draft { config: Some(text), ..Draft::default() };
        if !installed.sealed.is_empty() {
            state.keys(&self.project().keyring)?;
            draft.states.push(state);
        }
        self.save(draft).map(|()| installed)
    }
}

fn with_answers_as_text(value: &Stored) -> Stored {
    let parts = value.to_parts().into_iter().map(|part| match part {
        Part::Produced(it) if matches!(it.origin, Origin::Answer(_)) => Part::Written(it.stored),
        part => part,
    });
    Stored::from_parts(parts.collect())
}
