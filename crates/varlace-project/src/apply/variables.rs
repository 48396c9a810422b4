//! `set`, `unset` and `require`.

use varlace_ast::{Choices, ErrorKind, Target};
use varlace_eval as eval;
use varlace_resolve::{Source, Value};

use super::{Draft, Write};
use crate::environment::Owner;
use crate::{Cause, ChangeError, Environment, Place, Problem, Set, Tier, Variable};

/// What `host()` gives until the end state says what the service's host name is.
pub(super) const PENDING_ADDRESS: &str = "0";

impl Draft<'_> {
    pub(super) fn set(&mut self, set: Set) -> Result<(), Problem> {
        let owner = owner(set.service, set.place)?;
        self.check_place(&owner, &set.key);
        let was_secret = |environment: &Environment| {
            let stored = environment.map(&owner).and_then(|variables| variables.get(&set.key));
            let seen = owner.service().and_then(|service| environment.variable(service, &set.key));
            stored.into_iter().chain(seen.map(|(_, variable)| variable)).any(Variable::is_secret)
        };
        let secret =
            set.secret.unwrap_or_else(|| was_secret(self.before) || was_secret(&self.environment));
        let previous = || self.environment.map(&owner)?.get(&set.key)?.value().cloned();
        let previous = (set.place == Place::Config).then(previous).flatten();
        let place = match set.place {
            Place::Variable => eval::Place::Variable,
            Place::Config => eval::Place::Config(previous.as_ref()),
            Place::File => eval::Place::File,
        };
        self.write(owner, set.key, set.value.expose(), place, set.literal, secret);
        Ok(())
    }

    /// Evaluates a value and stores it.
    pub(super) fn write(
        &mut self,
        owner: Owner,
        key: String,
        text: &str,
        place: eval::Place<'_>,
        literal: bool,
        secret: bool,
    ) {
        let dialect = self.dialect;
        let hidden = secret || dialect.policy.all_secret;
        let write = eval::Write::new(text).place(place).literal(literal).secret(hidden);
        let hosts = |_: &str| Some(PENDING_ADDRESS.to_owned());
        let (stored, mut errors, warnings) =
            match dialect.evaluator().evaluate(write, &mut self.draws, &hosts) {
                Ok(evaluated) => (evaluated.stored, Vec::new(), evaluated.warnings),
                Err(refused) => (refused.draft, refused.errors, Vec::new()),
            };
        // An error without a span is about the whole value, which was then not read.
        if !literal && errors.iter().all(|error| error.span().is_some()) {
            errors.extend(dialect.policy.filter_faults(&dialect.syntax, text, hidden));
            errors.sort_by_key(|error| error.span());
        }
        for error in &errors {
            self.refuse(Problem::written(error).in_variable(&owner, &key));
        }
        for warning in &warnings {
            self.warnings.push(
                Problem::written(warning).in_variable(&owner, &key).of_change(Some(self.change)),
            );
        }
        self.store(owner, key, Variable::new(stored, secret), !errors.is_empty());
    }

    pub(super) fn store(&mut self, owner: Owner, key: String, variable: Variable, refused: bool) {
        if self.dialect.key.accepts(&key)
            && let Some(variables) = self.environment.map_mut(&owner)
        {
            variables.insert(key.clone(), variable);
            self.log
                .writes
                .entry(owner)
                .or_default()
                .insert(key, Write { change: self.change, refused });
        }
    }

    pub(super) fn unset(
        &mut self,
        service: Option<String>,
        key: &str,
        place: Place,
    ) -> Result<(), Problem> {
        let owner = owner(service, place)?;
        self.stored(&owner, key)?;
        self.environment.map_mut(&owner).and_then(|variables| variables.remove(key));
        self.log.writes.get_mut(&owner).and_then(|writes| writes.remove(key));
        Ok(())
    }

    pub(super) fn require(&mut self, service: Option<String>, key: String) -> Result<(), Problem> {
        let owner = owner(service, Place::Variable)?;
        self.check_place(&owner, &key);
        let is_there = match owner.service() {
            Some(service) => {
                self.scope().get(service, &key).is_ok_and(|value| value != Value::Unset)
            }
            None => self.environment.shared.contains_key(&key),
        };
        if !is_there {
            self.store(owner, key, Variable::required(), false);
        }
        Ok(())
    }

    /// Refuses a service that does not exist, and a key that the dialect does not allow.
    pub(super) fn check_place(&mut self, owner: &Owner, key: &str) {
        if let Some(Err(problem)) = owner.service().map(|service| self.existing(service)) {
            self.refuse(problem);
        }
        if !self.dialect.key.accepts(key) {
            self.refuse(Problem::invalid_key(self.dialect, owner.service(), key));
        }
    }

    /// The variable that `owner` holds under `key`.
    pub(super) fn stored(&self, owner: &Owner, key: &str) -> Result<&Variable, Problem> {
        if let Some(variable) = self.environment.map(owner).and_then(|variables| variables.get(key))
        {
            return Ok(variable);
        }
        let cause: Cause = match owner.service() {
            None => ChangeError::UnknownSharedKey {
                key: key.into(),
                choices: self.environment.shared.keys().collect(),
            }
            .into(),
            Some(service) if self.scope().get(service, key).is_ok() => {
                let origin = match self.environment.variable(service, key) {
                    Some((Tier::Variables, _)) => {
                        "the service's own variables, and not from its file"
                    }
                    Some((Tier::File, _)) => "the service's file; change it there",
                    Some((Tier::Shared, _)) => {
                        "the shared tier; name no service to change it for every app"
                    }
                    Some((Tier::Injected, _)) | None => {
                        "the platform; set one of the same key to replace it"
                    }
                };
                ChangeError::StoredElsewhere { origin }.into()
            }
            Some(service) => {
                self.existing(service)?;
                ErrorKind::UnknownKey {
                    target: Target::new(service, key, false),
                    choices: Choices::default(),
                }
                .into()
            }
        };
        Err(Problem::new(cause).in_variable(owner, key))
    }
}

pub(super) fn owner(service: Option<String>, place: Place) -> Result<Owner, Problem> {
    match (service, place) {
        (None, Place::File) => Err(Problem::new(ChangeError::FileWithoutService)),
        (None, _) => Ok(Owner::Shared),
        (Some(service), Place::File) => Ok(Owner::File(service)),
        (Some(service), _) => Ok(Owner::Service(service)),
    }
}
