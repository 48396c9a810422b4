//! What no environment may hold, whatever references it. A change refuses each as it is made.

use varlace_ast::ErrorKind;

use crate::{ChangeError, Dialect, Edits, Heading, Kind, Problem, Put, Settings, Variable};

pub(crate) fn check_kind(dialect: &Dialect, settings: &Settings) -> Result<(), Problem> {
    match &settings.kind {
        Kind::Database(kind) if dialect.database(settings).is_none() => {
            let choices =
                dialect.databases.keys().map(String::as_str).chain(["app", "group"]).collect();
            Err(Problem::new(ChangeError::UnknownKind { kind: kind.as_str().into(), choices }))
        }
        _ => Ok(()),
    }
}

pub(crate) fn check_texts(dialect: &Dialect, settings: &Settings) -> Result<(), Problem> {
    for (key, text) in &settings.injected {
        if !dialect.key.accepts(key) {
            return Err(Problem::invalid_key(dialect, None, key));
        }
        if text.contains('\0') {
            return Err(Problem::new(ErrorKind::NulByte).in_injected(key));
        }
        let limit = dialect.policy.limits.stored;
        if text.len() > limit {
            return Err(Problem::new(ErrorKind::ValueTooLarge { limit }).in_injected(key));
        }
        if !settings.is_deployed() {
            return Err(Problem::new(ChangeError::InjectedInGroup).in_injected(key));
        }
    }
    check_no_nul(settings.domains.iter().chain(&settings.branch).chain(&settings.host))
}

/// The faults of an environment's names and host pattern, which are injected like settings.
pub(crate) fn of_heading(heading: &Heading) -> Option<Problem> {
    if heading.project.contains('\0') || heading.name.contains('\0') {
        return Some(Problem::new(ChangeError::NulInName));
    }
    check_no_nul(heading.host.iter()).err()
}

pub(crate) fn of_service(
    dialect: &Dialect,
    name: &str,
    settings: &Settings,
) -> impl Iterator<Item = Problem> {
    let faults = [check_kind(dialect, settings).err(), check_texts(dialect, settings).err()];
    faults.into_iter().flatten().map(move |problem| problem.in_service(name))
}

pub(crate) fn holds_nul(variable: &Variable) -> bool {
    variable.outline().is_some_and(|outline| outline.text().contains('\0'))
}

/// The faults of what `edits` bring in.
pub(crate) fn of_edits(dialect: &Dialect, edits: &Edits) -> Vec<Problem> {
    let mut problems = Vec::new();
    problems.extend(edits.heading.as_ref().and_then(of_heading));
    for (name, settings) in edits.added.iter().chain(&edits.updated) {
        problems.extend(of_service(dialect, name, settings));
    }
    for Put { address, variable } in &edits.put {
        if !dialect.key.accepts(&address.key) {
            problems.push(Problem::invalid_key(dialect, address.service(), &address.key));
        }
        if holds_nul(variable) {
            problems.push(Problem::new(ErrorKind::NulByte).in_variable(address));
        }
    }
    problems
}

pub(crate) fn check_no_nul<'a>(mut texts: impl Iterator<Item = &'a String>) -> Result<(), Problem> {
    if texts.any(|text| text.contains('\0')) {
        Err(Problem::new(ChangeError::NulInSetting))
    } else {
        Ok(())
    }
}
