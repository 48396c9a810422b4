//! An environment is its config plus its state. Putting them together resolves nothing.

use varlace::ast::Origin;
use varlace::{Address, Draw, Environment, Kept, Options, Variable};

use crate::config::Layered;
use crate::state::{Entry, Format, Slot, State};
use crate::{Project, Result};

/// The config of an environment, with the draws of its state. `missing` is for those that this lacks.
pub(crate) fn configure(
    project: &Project,
    state: &State,
    missing: &Kept,
) -> Result<(Layered, Environment)> {
    let layered = project.config.layered(&state.environment, &project.files)?;
    let kept = |address: &Address, draw: &Draw| {
        let entry = state.entries.get(&Slot::draw(address.clone(), draw.clone()));
        match (entry, entry.and_then(Entry::text)) {
            (_, Some(result)) => Kept::Result(result.into()),
            (Some(Entry::Locked(line)), None) => Kept::Sealed(line.version()),
            _ => missing.clone(),
        }
    };
    let empty = Environment::new(&project.config.project, &state.environment);
    let is_drawn = |call: &str| project.has_drawn(call);
    let options = Options::default().draws(&kept).drawn_elsewhere(&is_drawn);
    let evaluated = project.engine.evaluate(&empty, layered.changes(), options);
    let mut environment = evaluated.map_err(|refused| layered.located(&refused))?;
    // The config's `required` hides a value that the service sees, where a `require` yields to it.
    for address in layered.required() {
        environment.put(address, Variable::required());
    }
    Ok((layered, environment))
}

/// Lays the values of `set` over the config's. Those of services that are gone are left out.
pub(crate) fn with_set_values(
    project: &Project,
    configured: &Environment,
    state: &State,
) -> Result<Environment> {
    let mut environment = configured.clone();
    // The shared ones come first.
    for (address, entry) in state.set_values() {
        if entry.is_placeholder() && seen(&environment, address).is_some() {
            continue;
        }
        if address.service.is_none() && !entry.is_placeholder() {
            for app in apps_requiring(&environment, &address.key) {
                environment.take(&Address::new(Some(&app), &address.key));
            }
        }
        let variable = match entry {
            Entry::Locked(_) if entry.is_placeholder() => Variable::required(),
            Entry::Locked(line)
                if state.format == Format::One && line.facts == Default::default() =>
            {
                Variable::sealed(&line.version())
            }
            Entry::Locked(line) => {
                project.engine.sealed(configured, address, &line.version(), &line.facts.links)
            }
            Entry::Open(_, variable) | Entry::New(_, variable) => variable.clone(),
        };
        environment.put(address, variable);
    }
    let set = state.set_values().filter_map(|(_, entry)| entry.value());
    with_current_hosts(project, environment, set)
}

/// The host names in the `set` values are those of the day they were set.
pub(crate) fn with_current_hosts<'a>(
    project: &Project,
    environment: Environment,
    set: impl Iterator<Item = &'a Variable>,
) -> Result<Environment> {
    let mut results = set.filter_map(Variable::value).flat_map(|value| value.produced());
    if results.any(|result| matches!(result.origin, Origin::Host(_) | Origin::Port(_))) {
        Ok(project.engine.follow_hosts(&environment)?)
    } else {
        Ok(environment)
    }
}

/// The apps that require `key` for themselves, which a shared `set` satisfies.
pub(crate) fn apps_requiring(environment: &Environment, key: &str) -> Vec<String> {
    let mut apps = Vec::new();
    for (name, service) in environment.services() {
        if service.inherits() && service.variables.get(key).is_some_and(Variable::is_required) {
            apps.push(name.to_owned());
        }
    }
    apps
}

/// What the service of `address` sees under its key, or else the shared variable.
pub(crate) fn seen<'a>(environment: &'a Environment, address: &Address) -> Option<&'a Variable> {
    match address.service() {
        Some(service) => environment.variable(service, &address.key).map(|(_, variable)| variable),
        None => environment.stored(address),
    }
}

/// Whether the service of `address` exists, if it has one.
pub(crate) fn has_place(environment: &Environment, address: &Address) -> bool {
    address.service().is_none_or(|service| environment.service(service).is_some())
}

/// Each draw of an environment's values, with its result unless that is pending.
pub(crate) fn draws(environment: &Environment) -> Vec<(Slot, Option<&str>)> {
    let own = environment.services().map(|(name, service)| (Some(name), &service.variables));
    let mut draws = Vec::new();
    for (service, variables) in own.chain([(None, &environment.shared)]) {
        for (key, variable) in variables {
            for (draw, result) in variable.draws() {
                draws.push((Slot::draw(Address::new(service, key), draw), result));
            }
        }
    }
    draws
}
