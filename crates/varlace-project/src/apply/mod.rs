//! Makes the changes of a change set, in order, to a draft. What they break is for `verify` to say.

mod answers;
mod databases;
mod declarations;
mod draws;
mod edits;
mod filters;
mod fork;
mod hosts;
mod install;
mod log;
mod options;
mod parts;
mod rename;
mod respell;
mod reviewed;
mod services;
mod variables;

use std::collections::BTreeMap;

use varlace_eval::Draws;

pub use self::fork::Fork;
pub(crate) use self::fork::map_variables;
pub(crate) use self::hosts::with_hosts_followed;
pub(crate) use self::log::{Log, LoggedWrite, Renames};
pub use self::options::{Kept, Options};
use crate::access::{Sight, admit_change};
use crate::index::{Holder, Index};
use crate::problem::Findings;
use crate::scope::Scope;
use crate::verify::validity;
use crate::{Address, Change, ChangeError, Dialect, Environment, Problem, Variable};

/// An environment partway through a change set.
///
/// A change that is refused is still made as far as it can be, so that the changes after it
/// report only their own faults.
struct Draft<'a> {
    dialect: &'a Dialect,
    before: &'a Environment,
    index_before: &'a Index,
    options: Options<'a>,
    environment: Environment,
    draws: Draws,
    /// The position of the change that is being made.
    change: usize,
    log: Log,
    /// The old index, with all that was put since. It is made at the first rename.
    all_uses: Option<Index>,
    findings: Findings,
    purpose: Purpose,
    /// Whether a filter was written with a bare word, which the end state may have as a key.
    has_bare_words: bool,
}

/// What a draft is made for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// A verdict and a plan, or a judgement of access. They need to know of every write.
    Plan,
    /// Only its end state.
    Environment,
}

/// Where a change set has led, before anyone has asked what it breaks.
pub(crate) struct Drafted {
    pub(crate) environment: Environment,
    pub(crate) log: Log,
    pub(crate) findings: Findings,
}

pub(crate) fn draft(
    before: Scope<'_>,
    index: &Index,
    draws: Draws,
    changes: impl IntoIterator<Item = Change>,
    options: Options<'_>,
    purpose: Purpose,
) -> Drafted {
    let mut draft = Draft {
        dialect: before.dialect,
        before: before.environment,
        index_before: index,
        options,
        environment: before.environment.clone(),
        draws,
        change: 0,
        log: Log::default(),
        all_uses: None,
        findings: Findings::default(),
        purpose,
        has_bare_words: false,
    };
    for change in changes {
        if draft.findings.errors.is_full() {
            break;
        }
        let admitted = options
            .access
            .map_or(Ok(()), |access| admit_change(&Sight::new(access, draft.scope()), &change));
        if let Err(problem) = admitted.and_then(|()| draft.make(change)) {
            draft.refuse(problem);
        }
        draft.change += 1;
    }
    draft.findings.errors_of_changes = draft.findings.errors.len();
    draft.restore_reviewed(options.reviewed);
    draft.settle_hosts();
    if draft.has_bare_words {
        draft.refuse_keys_as_text();
    }
    if draft.log.has_removed
        && let Err(warning) = draft.check_none_opaque()
    {
        draft.findings.warnings.push(warning);
    }
    if let Some(kept) = options.draws {
        draft.restore_draws(kept);
    }
    Drafted { environment: draft.environment, log: draft.log, findings: draft.findings }
}

impl Drafted {
    /// An end state that no change set has made, and so nothing has checked. `formers` leads from the
    /// new names of renamed services to the old.
    pub(crate) fn given(
        before: Scope<'_>,
        after: &Environment,
        formers: &BTreeMap<&str, &str>,
        staged: &[&str],
    ) -> Self {
        let mut log = Log::of_renames(formers);
        for (name, _) in before.environment.services().chain(after.services()) {
            // Where two environments share a service, neither has changed it.
            let both = before.environment.service(name).zip(after.service(name));
            if !both.is_some_and(|(old, new)| std::ptr::eq(old, new)) {
                log.touch(name);
            }
        }
        let mut drafted = Self { environment: after.clone(), log, findings: Findings::default() };
        let edits = drafted.edits(before.environment);
        for problem in validity::of_edits(before.dialect, &edits) {
            drafted.findings.errors.push(problem);
        }
        for name in edits.added.keys().chain(edits.renamed.values()) {
            if staged.contains(&name.as_str()) {
                let taken = ChangeError::StagedService { service: name.as_str().into() };
                drafted.findings.errors.push(Problem::new(taken).in_service(name));
            }
        }
        drafted
    }
}

impl Draft<'_> {
    fn make(&mut self, change: Change) -> Result<(), Problem> {
        match change {
            Change::Set(set) => self.set(set),
            Change::SetFrom { service, key, from, place } => {
                self.set_from(variables::address(service, key, place)?, &from)
            }
            Change::Unset { service, key, place } => {
                self.unset(&variables::address(service, key, place)?)
            }
            Change::Require { service, key } => self.require((service, key).into()),
            Change::Declare { service, key, declaration } => {
                self.declare(&(service, key).into(), declaration)
            }
            Change::AddService(add) => self.add_service(&add.service, add.settings),
            Change::UpdateService(update) => self.update_service(update),
            Change::RemoveService { service } => self.remove_service(&service),
            Change::RenameService { service, to } => self.rename_service(&service, &to),
            Change::RenameKey { service, key, to } => self.rename_key(&(service, key).into(), &to),
            Change::Rotate { service, key } => self.rotate(&(service, key).into()),
            Change::Install(install) => self.install(&install),
            // `Change` is of another crate, which is released with this one.
            _ => Err(Problem::new(ChangeError::UnknownChange)),
        }
    }

    /// Every variable gets into the draft through this.
    fn put(&mut self, address: &Address, variable: Variable) -> bool {
        if let Some(index) = &mut self.all_uses {
            index.add(&self.dialect.syntax, address, &variable);
        }
        if let Some(service) = address.service() {
            self.log.touch(service);
        }
        self.environment.put(address, variable)
    }

    fn take(&mut self, address: &Address) -> Option<Variable> {
        if let Some(service) = address.service() {
            self.log.touch(service);
        }
        self.environment.take(address)
    }

    /// The variables that the changes wrote, of those that are `wanted`.
    fn written(&self, wanted: impl Fn(&Variable) -> bool) -> Vec<(Address, Variable)> {
        let mut found = Vec::new();
        for (_, address) in self.log.writes() {
            let variable = self.environment.stored(address).filter(|variable| wanted(variable));
            found.extend(variable.map(|variable| (address.clone(), variable.clone())));
        }
        found
    }

    /// Fails if any value is sealed whole. Nobody can tell what that references, or rewrite it.
    fn check_none_opaque(&self) -> Result<(), Problem> {
        let mut addresses = self.index_before.opaque().map(Holder::address);
        match addresses
            .find(|address| self.environment.stored(address).is_some_and(Variable::is_opaque))
        {
            Some(address) => Err(Problem::new(ChangeError::MayReference).in_variable(&address)),
            None => Ok(()),
        }
    }

    fn refuse(&mut self, problem: Problem) {
        self.findings.errors.push(problem.of_change(Some(self.change)));
    }

    fn scope(&self) -> Scope<'_> {
        Scope::new(self.dialect, &self.environment)
    }
}
