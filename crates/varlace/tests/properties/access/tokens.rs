//! Each stored value is given a token of its own, which stands for a secret in it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use varlace::ast::{Part, Stored};
use varlace::{Access, Address, Environment, Grants, Resource, Variable};

use crate::history::{Dice, KEYS, SERVICES};

static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<\d+>").unwrap());
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[{(] ?(?:([a-j])\.)?([A-Z_]+) ?[|})]").unwrap());

type Tokens = BTreeSet<String>;

/// The state with its tokens, more values that others hide, and fewer apps that inherit.
pub(super) fn marked(state: &Environment, dice: &mut Dice) -> Environment {
    let mut state = state.clone();
    let stored = Vec::from_iter(state.all_stored().map(|(address, _)| address));
    for _ in 0..6 {
        let (Some(upper), Some(target)) = (dice.any(&stored), dice.any(&stored)) else { break };
        if let Some(service) = upper.service().filter(|_| target.service.is_some()) {
            state.put(
                &Address::in_file(service, &upper.key),
                format!("${{{{{target}}}}}").as_str().into(),
            );
        }
    }
    for service in SERVICES {
        if let Some(service) = state.service_mut(service) {
            service.inherit &= dice.chance(60);
        }
    }
    state.shared.entry(dice.pick(&KEYS[..4]).to_string()).or_insert("s".into());

    let mut marked = state.clone();
    for (number, (address, variable)) in state.all_stored().enumerate() {
        let Some(value) = variable.value() else { continue };
        let mut parts = value.to_parts();
        parts.push(Part::Written(format!("<{number}>")));
        marked.put(&address, Variable::new(Stored::from_parts(parts), variable.is_marked()));
    }
    marked
}

fn text(variable: &Variable) -> &str {
    variable.value().map_or("", Stored::text)
}

fn own(variable: &Variable) -> impl Iterator<Item = String> {
    TOKEN.find_iter(text(variable)).map(|token| token.as_str().to_owned())
}

/// The tokens of a variable that `owner` sees, and of all that it reaches.
fn add_reached<'a>(
    state: &'a Environment,
    owner: &'a str,
    variable: &'a Variable,
    seen: &mut BTreeSet<(&'a str, &'a str)>,
    tokens: &mut Tokens,
) {
    tokens.extend(own(variable));
    for reference in REFERENCE.captures_iter(text(variable)) {
        let service = reference.get(1).map_or(owner, |service| service.as_str());
        let key = reference.get(2).unwrap().as_str();
        if let Some((_, target)) = state.variable(service, key)
            && seen.insert((service, key))
        {
            add_reached(state, service, target, seen, tokens);
        }
    }
}

/// What is in the services that the caller can write, and in the variables that they may read.
pub(super) fn had(state: &Environment, grants: &Grants) -> Tokens {
    let (mut seen, mut tokens) = (BTreeSet::new(), Tokens::new());
    for (name, service) in state.services() {
        for (key, variable) in state.seen(service) {
            let resource = Resource::Variable(name, key);
            if grants.may_write(resource) || grants.may_read(resource) {
                add_reached(state, name, variable, &mut seen, &mut tokens);
            }
        }
    }
    tokens
}

/// What they have at the start, and what is readable there and not in use.
pub(super) fn allowed(state: &Environment, grants: &Grants) -> Tokens {
    let (mut seen, mut tokens) = (BTreeSet::new(), had(state, grants));
    for (address, variable) in state.all_stored() {
        match address.service() {
            _ if !grants.may_read((&address).into()) => {}
            None => add_reached(state, "", variable, &mut seen, &mut tokens),
            // A hidden value's name is that of the one above it, so its references are not theirs.
            Some(_) => tokens.extend(own(variable)),
        }
    }
    tokens
}
