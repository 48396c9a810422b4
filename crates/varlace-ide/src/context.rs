//! What a value is judged against.

use std::collections::{BTreeMap, BTreeSet};

use varlace::ast::{Part, Produced, Stored};
use varlace::eval::{Draws, Write};
use varlace::{
    Address, Engine, Environment, Pending, Snapshot, Tier, Variable, VariableView, View,
};

use crate::Field;

/// An environment for an editor. It gives no value back, as one from a view has only stand-ins for some.
#[derive(Clone, Debug)]
pub struct Context(pub(crate) Snapshot);

impl From<Snapshot> for Context {
    fn from(snapshot: Snapshot) -> Self {
        Self(snapshot)
    }
}

impl Context {
    /// The context of a view, for a console that must hold no secret. `engine` has the view's dialect.
    ///
    /// It cannot know what the view hides: a secret's size and shape, and what a typed secret references.
    pub fn of_view(engine: &Engine, view: &View) -> Self {
        let mut environment = Environment::new(&view.project, &view.name);
        environment.host.clone_from(&view.host);
        environment.declarations.clone_from(&view.declarations);
        let mut variables = addressed(Tier::Shared, "", &view.shared);
        for (name, service) in &view.services {
            environment.insert_service(name, service.settings.clone().into());
            for key in &service.other_keys {
                environment.put(&Address::in_file(name, key), Variable::sealed(""));
            }
            variables.extend(addressed(Tier::File, name, &service.file));
            variables.extend(addressed(Tier::Variables, name, &service.variables));
        }
        // Every name must be there before any value is asked what it references.
        for (address, _) in &variables {
            environment.put(address, Variable::required());
        }
        for (address, shown) in &variables {
            environment.put(address, stand_in(engine, &environment, address, shown));
        }
        Self(engine.snapshot(environment))
    }

    /// The field of a service's variable, or without a service of a shared one. It may be new.
    pub fn field<'a>(&'a self, service: Option<&'a str>, key: &'a str) -> Field<'a> {
        Field::new(&self.0, service, key)
    }
}

fn addressed<'a>(
    tier: Tier,
    service: &str,
    variables: &'a BTreeMap<String, VariableView>,
) -> Vec<(Address, &'a VariableView)> {
    let with_address = |(key, shown): (&String, &'a VariableView)| {
        Some((Address::in_tier(tier, service, key)?, shown))
    };
    variables.iter().filter_map(with_address).collect()
}

/// A variable that checks take as they would the one that is `shown`.
fn stand_in(
    engine: &Engine,
    environment: &Environment,
    address: &Address,
    shown: &VariableView,
) -> Variable {
    let Some(written) = shown.written.as_deref() else { return Variable::required() };
    let is_whole = !written.contains(VariableView::HIDDEN_EXPRESSION);
    match is_whole.then(|| evaluate(engine, environment, written)).flatten() {
        Some(stored) if shown.secret => Variable::new(stored, false).into_pending(Pending::Sealed),
        Some(stored) => Variable::new(stored, false),
        None => {
            let links = engine.links(environment, address, &written.into(), &BTreeSet::new());
            engine.sealed(environment, address, "", &links)
        }
    }
}

/// The value with made-up draws, unless only a template could evaluate it.
fn evaluate(engine: &Engine, environment: &Environment, written: &str) -> Option<Stored> {
    let (dialect, mut draws) = (engine.dialect(), Draws::from_seed(0));
    let host = |name: &str| Some(dialect.hosts.of(environment, name, environment.service(name)?));
    let write = Write::new(written).was_drawn(&|_| true);
    let mut parts = dialect.evaluator().evaluate(write, &mut draws, &host).ok()?.stored.to_parts();
    for _ in 0..dialect.policy.filter_uses(&dialect.syntax, written, true).salts {
        parts.push(Part::Produced(Produced::salt(draws.salt())));
    }
    Some(Stored::from_parts(parts))
}
