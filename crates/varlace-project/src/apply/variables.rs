//! `set`, `rotate`, `unset` and `require`.

use varlace_ast::{Origin, Part, Produced};
use varlace_eval as eval;
use varlace_resolve::{Source, Value};

use super::Draft;
use super::log::Write;
use crate::environment::Owner;
use crate::{ChangeError, Place, Problem, Set, Tier, Variable};

/// What `host()` gives until the end state says what the service's host name is.
pub(super) const PENDING_ADDRESS: &str = "0";

impl Draft<'_> {
    pub(super) fn set(&mut self, set: Set) -> Result<(), Problem> {
        let owner = owner(set.service, set.place)?;
        let previous = || self.environment.map(&owner)?.get(&set.key)?.value().cloned();
        let previous = (set.place == Place::Config).then(previous).flatten();
        let place = match set.place {
            Place::Variable => eval::Place::Variable,
            Place::Config => eval::Place::Config(previous.as_ref()),
            Place::File => eval::Place::File,
        };
        let (variable, refused) =
            self.evaluate(&owner, &set.key, set.value.expose(), place, set.literal, set.secret);
        self.store(owner, set.key, variable, refused);
        Ok(())
    }

    /// Evaluates a write, and reports its faults. Gives the variable, and whether it was refused.
    pub(super) fn evaluate(
        &mut self,
        owner: &Owner,
        key: &str,
        text: &str,
        place: eval::Place<'_>,
        literal: bool,
        secret: Option<bool>,
    ) -> (Variable, bool) {
        self.check_place(owner, key);
        let replaced = |test: fn(&Variable) -> bool| {
            secret.unwrap_or_else(|| self.replaced(owner, key).any(test))
        };
        let (secret, marked) = (replaced(Variable::is_secret), replaced(Variable::is_marked));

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
            self.refuse(Problem::written(error).in_variable(owner, key));
        }
        for warning in &warnings {
            self.warnings.push(
                Problem::written(warning).in_variable(owner, key).of_change(Some(self.change)),
            );
        }
        // A draw that follows a draw stays secret without a mark on the text around it.
        let marked = marked || secret && !stored.holds_secret();
        (Variable::new(stored, marked), !errors.is_empty())
    }

    /// What a write takes the place of, now and before the change set.
    fn replaced(&self, owner: &Owner, key: &str) -> impl Iterator<Item = &Variable> {
        [self.before, &self.environment].into_iter().flat_map(move |environment| {
            let stored = environment.map(owner).and_then(|variables| variables.get(key));
            let seen = owner.service().and_then(|service| environment.variable(service, key));
            stored.into_iter().chain(seen.map(|(_, variable)| variable))
        })
    }

    /// Puts a variable that the current change wrote.
    pub(super) fn store(&mut self, owner: Owner, key: String, variable: Variable, refused: bool) {
        if self.dialect.key.accepts(&key) && self.environment.map(&owner).is_some() {
            self.put(&owner, key.clone(), variable);
            self.log
                .writes
                .entry(owner)
                .or_default()
                .insert(key, Write { change: self.change, refused });
        }
    }

    pub(super) fn put(&mut self, owner: &Owner, key: String, variable: Variable) {
        if let Some(mentions) = &mut self.mentions {
            mentions.add(&self.dialect.syntax, owner, &key, &variable);
        }
        self.environment.map_mut(owner).and_then(|variables| variables.insert(key, variable));
    }

    pub(super) fn rotate(&mut self, service: Option<String>, key: String) -> Result<(), Problem> {
        let owner = owner(service, Place::Variable)?;
        let variable = self.stored(&owner, &key)?.clone();
        let placed = |problem: Problem| problem.in_variable(&owner, &key);
        let is_draw = |produced: &Produced| matches!(produced.origin, Origin::Draw(_));
        if !variable.value().is_some_and(|stored| stored.produced().any(is_draw)) {
            let is_echo = self.log.write(&owner, &key).is_some_and(|write| write.refused);
            return if is_echo {
                Ok(())
            } else {
                Err(placed(Problem::new(ChangeError::NothingToRotate)))
            };
        }
        let evaluator = self.dialect.evaluator();
        let rotated = variable.edited(self.dialect, |part| match part {
            Part::Produced(produced) => evaluator.draw_again(produced, &mut self.draws),
            Part::Written(_) => Ok(()),
        });
        let rotated = rotated.map_err(|error| placed(Problem::written(&error)))?;
        self.put(&owner, key, rotated);
        Ok(())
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
        let Some(service) = owner.service() else {
            return Err(Problem::no_shared_variable(&self.environment, key));
        };
        self.existing(service)?;
        let (origin, fix) = match self.environment.variable(service, key) {
            Some((Tier::Variables, _)) => {
                ("the service's own variables, and not from its file", None)
            }
            Some((Tier::File, _)) => ("the service's file", Some("change it there")),
            Some(_) => ("the shared tier", Some("name no service to change it for every app")),
            None if self.scope().get(service, key).is_ok() => {
                ("the platform", Some("set one of the same key to replace it"))
            }
            None => return Err(Problem::no_variable(service, key).in_variable(owner, key)),
        };
        Err(Problem::new(ChangeError::StoredElsewhere { origin, fix }).in_variable(owner, key))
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
