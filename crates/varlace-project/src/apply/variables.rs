//! `set`, `set_from`, `rotate`, `unset` and `require`.

use varlace_ast::{Error, ErrorKind, Stored};
use varlace_eval as eval;
use varlace_grammar::find_opener;
use varlace_resolve::{Source, Value};

use super::parts::{drawn_again, has_draws, has_draws_but_salts};
use super::{Draft, LoggedWrite, Purpose};
use crate::{Address, ChangeError, Pending, Place, Problem, Secrecy, Set, Tier, Variable, Written};

/// What `host()` gives until the end state says what the service's host name is.
pub(super) const UNSETTLED_HOST: &str = "0";

/// A value to evaluate.
pub(super) struct Typed<'a> {
    pub(super) text: &'a str,
    pub(super) place: eval::Place<'a>,
    pub(super) is_literal: bool,
    /// `None` makes it as secret as what it replaces.
    pub(super) is_secret: Option<bool>,
}

impl Draft<'_> {
    pub(super) fn set(&mut self, set: Set) -> Result<(), Problem> {
        let address = address(set.service, set.key, set.place)?;
        let may_keep_draws =
            set.place == Place::Config && find_opener(set.value.expose()).is_some();
        let previous = may_keep_draws.then(|| self.environment.stored(&address).cloned()).flatten();
        let place = match set.place {
            Place::Config => eval::Place::Config(previous.as_ref().and_then(Variable::outline)),
            Place::File => eval::Place::File,
            _ => eval::Place::Variable,
        };
        let typed = Typed {
            text: set.value.expose(),
            place,
            is_literal: set.literal,
            is_secret: set.secret,
        };
        let (mut variable, is_refused) = self.evaluate(&address, &typed);
        if let Some(previous) = &previous {
            variable = with_pending_draws(variable, previous)
                .map_err(|problem| problem.in_variable(&address))?;
        }
        self.store(address, variable, is_refused);
        Ok(())
    }

    pub(super) fn set_from(&mut self, address: Address, from: &Written) -> Result<(), Problem> {
        self.check_address(&address);
        match from.expose().parse() {
            Ok(from) => self.store(address, Variable::from_outside(from), false),
            Err(error) => {
                self.refuse(Problem::new(ChangeError::InvalidAddress(error)).in_variable(&address));
                self.store(address, Variable::required(), true);
            }
        }
        Ok(())
    }

    /// Evaluates a write, and reports its faults. Gives the variable, and whether it was refused.
    pub(super) fn evaluate(&mut self, address: &Address, typed: &Typed<'_>) -> (Variable, bool) {
        self.check_address(address);
        let secrecy =
            typed.is_secret.map_or_else(|| self.secrecy_replaced_at(address), Secrecy::from);
        let (stored, errors, warnings) =
            self.run_calls(address, typed, secrecy.is_secret() || self.dialect.policy.all_secret);
        for error in &errors {
            self.refuse(Problem::written(error).in_variable(address));
        }
        for warning in &warnings {
            let warning = Problem::written(warning).in_variable(address);
            self.findings.warnings.push(warning.of_change(Some(self.change)));
        }
        // A draw that follows a draw stays secret without a mark on the text around it.
        let is_marked =
            secrecy == Secrecy::Typed || secrecy == Secrecy::Value && !stored.holds_secret();
        (self.dialect.variable(stored, is_marked), !errors.is_empty())
    }

    /// The stored value, its errors and its warnings.
    fn run_calls(
        &mut self,
        address: &Address,
        typed: &Typed<'_>,
        is_hidden: bool,
    ) -> (Stored, Vec<Error>, Vec<Error>) {
        let dialect = self.dialect;
        let (before, options) = (self.before, self.options);
        let was_drawn = |call: &str| {
            let draws = before.stored(address).map(Variable::draws).unwrap_or_default();
            draws.iter().any(|(draw, _)| draw.call == call) || options.has_drawn(address, call)
        };
        let write = eval::Write::new(typed.text)
            .was_drawn(&was_drawn)
            .place(typed.place)
            .literal(typed.is_literal)
            .secret(is_hidden);
        let hosts = |_: &str| Some(UNSETTLED_HOST.to_owned());
        let (mut stored, mut errors, warnings) =
            match dialect.evaluator().evaluate(write, &mut self.draws, &hosts) {
                Ok(evaluated) => (evaluated.stored, Vec::new(), evaluated.warnings),
                Err(refused) => (refused.draft, refused.errors, Vec::new()),
            };
        // An error without a span is about the whole value, which was then not read.
        if !typed.is_literal && errors.iter().all(|error| error.span().is_some()) {
            let uses = dialect.policy.filter_uses(&dialect.syntax, typed.text, is_hidden);
            errors.extend(uses.faults);
            errors.sort_by_key(Error::span);
            self.has_bare_words |= !uses.words.is_empty();
            // Nothing is drawn for a file, so a release refuses such a filter there.
            if uses.salts > 0 && !matches!(typed.place, eval::Place::File) {
                stored = self.salted(&stored, uses.salts, typed.place);
            }
        }
        (stored, errors, warnings)
    }

    /// Of all that a write takes the place of, now and before the change set.
    fn secrecy_replaced_at(&self, address: &Address) -> Secrecy {
        let mut secrecy = Secrecy::Plain;
        for environment in [self.before, &self.environment] {
            let seen =
                address.service().and_then(|service| environment.variable(service, &address.key));
            // An own variable is always the one that is seen. One of a lower tier may be hidden.
            let stored =
                (address.tier() != Tier::Variables).then(|| environment.stored(address)).flatten();
            for variable in stored.into_iter().chain(seen.map(|(_, variable)| variable)) {
                secrecy = secrecy.max(self.dialect.own_secrecy(variable));
            }
        }
        secrecy
    }

    /// Puts a variable that the current change wrote.
    pub(super) fn store(&mut self, address: Address, variable: Variable, is_refused: bool) {
        // Without a plan, nothing asks later who wrote a value that has no results.
        let has_results =
            variable.outline().is_some_and(|outline| outline.produced().next().is_some());
        let is_asked_for =
            self.purpose == Purpose::Plan || has_results || is_refused || self.has_bare_words;
        if !self.dialect.key.accepts(&address.key) || !self.put(&address, variable) {
            return;
        }
        if is_asked_for {
            self.log.note_write(address, LoggedWrite { change: self.change, is_refused });
        } else {
            self.log.forget_write(&address);
        }
    }

    pub(super) fn rotate(&mut self, address: &Address) -> Result<(), Problem> {
        let variable = self.scope().stored(address)?.clone();
        // A new salt alone would look like a new password, and be none.
        if !has_draws_but_salts(&variable) {
            // A write that was refused may have meant to draw.
            if self.log.write(address).is_some_and(|write| write.is_refused) {
                return Ok(());
            }
            let problem = match variable.pending() {
                Some(Pending::NotSupplied) => Problem::new(ChangeError::RotatedOutside),
                Some(pending) if variable.is_sealed_whole() => unreadable(pending),
                _ => Problem::new(ChangeError::NothingToRotate),
            };
            return Err(problem.in_variable(address));
        }
        let rotated = drawn_again(self.dialect, &variable, &mut self.draws);
        self.put(address, rotated.map_err(|error| Problem::written(&error).in_variable(address))?);
        Ok(())
    }

    pub(super) fn unset(&mut self, address: &Address) -> Result<(), Problem> {
        self.scope().stored(address)?;
        self.take(address);
        self.log.has_removed = true;
        self.log.forget_write(address);
        Ok(())
    }

    pub(super) fn require(&mut self, address: Address) -> Result<(), Problem> {
        self.check_address(&address);
        if self.environment.is_optional(address.service(), &address.key) {
            return Err(Problem::new(ChangeError::RequiredOptional).in_variable(&address));
        }
        let is_there = match address.service() {
            Some(service) => {
                self.scope().get(service, &address.key).is_ok_and(|value| value != Value::Unset)
            }
            None => self.environment.stored(&address).is_some(),
        };
        if !is_there {
            self.store(address, Variable::required(), false);
        }
        Ok(())
    }

    /// Refuses a service that does not exist, and a key that the dialect does not allow.
    pub(super) fn check_address(&mut self, address: &Address) {
        if let Some(Err(problem)) = address.service().map(|service| self.scope().service(service)) {
            self.refuse(problem);
        }
        if !self.dialect.key.accepts(&address.key) {
            self.refuse(Problem::invalid_key(self.dialect, address.service(), &address.key));
        }
    }
}

/// A config's value that keeps a draw of a pending one has a stand-in for it, and is pending too.
fn with_pending_draws(variable: Variable, previous: &Variable) -> Result<Variable, Problem> {
    let Some(pending) = previous.pending().filter(|_| has_draws(&variable)) else {
        return Ok(variable);
    };
    if previous.is_sealed_whole() {
        // Nothing says which draws it has, and to draw anew would lose them.
        return Err(unreadable(pending));
    }
    let old_draws = previous.draws();
    let keeps_one =
        variable.draws().iter().any(|(new, _)| old_draws.iter().any(|(old, _)| old == new));
    Ok(if keeps_one { variable.into_pending(pending) } else { variable })
}

fn unreadable(pending: Pending) -> Problem {
    Problem::new(ErrorKind::Pending(pending))
}

pub(super) fn address(
    service: Option<String>,
    key: String,
    place: Place,
) -> Result<Address, Problem> {
    match (service, place) {
        (None, Place::File) => Err(Problem::new(ChangeError::FileWithoutService)),
        (Some(service), Place::File) => Ok(Address::in_file(&service, &key)),
        (service, _) => Ok((service, key).into()),
    }
}
