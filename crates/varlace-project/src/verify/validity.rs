//! What no environment may hold, whatever references it. A change refuses each as it is made.

use varlace_ast::ErrorKind;

use super::shape;
use crate::{
    Address, ChangeError, Declarations, Dialect, Edits, Heading, Kind, Problem, Put, Settings,
    Variable,
};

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

/// The faults of a service's own declarations, or without one of the shared ones.
pub(crate) fn of_declarations(
    dialect: &Dialect,
    service: Option<&str>,
    declarations: &Declarations,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (key, declaration) in declarations {
        if !dialect.key.accepts(key) {
            problems.push(Problem::invalid_key(dialect, service, key));
        } else if let Err(error) = shape::check_declaration(declaration) {
            problems.push(Problem::new(error).in_variable(&Address::new(service, key)));
        }
    }
    problems
}

/// An environment's names and host pattern are injected like settings.
pub(crate) fn of_heading(dialect: &Dialect, heading: &Heading) -> Vec<Problem> {
    let mut problems = of_declarations(dialect, None, &heading.declarations);
    if heading.project.contains('\0') || heading.name.contains('\0') {
        problems.push(Problem::new(ChangeError::NulInName));
    } else {
        problems.extend(check_no_nul(heading.host.iter()).err());
    }
    problems
}

pub(crate) fn of_service(
    dialect: &Dialect,
    name: &str,
    settings: &Settings,
) -> impl Iterator<Item = Problem> {
    let faults = [check_kind(dialect, settings).err(), check_texts(dialect, settings).err()];
    let of_settings = faults.into_iter().flatten().map(move |problem| problem.in_service(name));
    of_settings.chain(of_declarations(dialect, Some(name), &settings.declarations))
}

pub(crate) fn holds_nul(variable: &Variable) -> bool {
    variable.outline().is_some_and(|outline| outline.text().contains('\0'))
}

/// The faults of what `edits` bring in.
pub(crate) fn of_edits(dialect: &Dialect, edits: &Edits) -> Vec<Problem> {
    let mut problems = Vec::new();
    problems.extend(edits.heading.iter().flat_map(|heading| of_heading(dialect, heading)));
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
