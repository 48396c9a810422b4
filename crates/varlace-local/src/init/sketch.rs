//! The project that the files describe, before it is a config and a state.

use std::collections::{BTreeMap, BTreeSet};

use varlace::{Address, Dialect, Engine, Environment, Settings};

use super::piece::{self, Fallback, GAP, Piece, Reference};

/// The most that a value may hold, in each dialect.
pub(super) const LONGEST_VALUE: usize = 64 << 10;

pub(crate) struct Sketch {
    pub(super) dialect: Dialect,
    /// The config's settings, beside `project`.
    pub(super) heading: Vec<(&'static str, &'static str)>,
    pub(crate) services: BTreeMap<String, Service>,
    /// What was not carried over, or not as it was.
    pub(crate) notes: Vec<String>,
    /// The project without its override files, if it has any.
    pub(super) base: Option<Box<Sketch>>,
    /// How to run it, if it is a Compose project.
    pub(crate) start_command: Option<String>,
}

#[derive(Default)]
pub(crate) struct Service {
    pub(crate) settings: Settings,
    /// What stands above its table.
    pub(super) comment: Option<String>,
    /// The names by which the others reach it. The first is its host name.
    pub(super) hosts: Vec<String>,
    /// The commands that it runs, which stay where they are.
    pub(super) commands: String,
    /// Whether it is a database that is to get all of its kind's variables.
    pub(super) is_stock: bool,
    pub(super) variables: BTreeMap<String, Variable>,
    /// By key, its place in the files. The config keeps their order.
    pub(super) places: BTreeMap<String, usize>,
}

pub(crate) struct Variable {
    pub(crate) content: Content,
    pub(super) description: Option<String>,
    pub(crate) is_secret: bool,
    /// What the user's shell has for it. That is theirs, and not the team's.
    pub(crate) local: Option<String>,
}

pub(crate) enum Content {
    Value(Vec<Piece>),
    /// A database's password. It is kept as a draw, so that `rotate` and a new environment can make another.
    Password(String),
    Required,
    Optional,
    /// The source had no such variable, and the service's kind or port would give it one.
    Withheld,
}

impl Variable {
    pub(super) fn new(content: Content) -> Self {
        Self { content, description: None, is_secret: false, local: None }
    }

    pub(super) fn text(text: &str) -> Self {
        Self::new(Content::Value(piece::of_text(text)))
    }

    pub(super) fn reference(target: Address) -> Self {
        Self::new(Content::Value(vec![Piece::reference(target)]))
    }

    pub(super) fn pieces(&self) -> &[Piece] {
        match &self.content {
            Content::Value(pieces) => pieces,
            _ => &[],
        }
    }

    /// Its text, if it is nothing else and not empty.
    pub(super) fn literal(&self) -> Option<&str> {
        match (&self.content, self.pieces()) {
            (Content::Password(text), _) | (_, [Piece::Text(text)]) => Some(text),
            _ => None,
        }
    }

    /// Its reference, if it is nothing else.
    pub(super) fn whole_reference(&self) -> Option<&Reference> {
        match self.pieces() {
            [Piece::Reference(reference)] => Some(reference),
            _ => None,
        }
    }

    /// Its value as the variable at `address` has it, if it has one.
    pub(crate) fn written(&self, address: &Address) -> Option<String> {
        match &self.content {
            Content::Value(pieces) => Some(piece::written(pieces, address.service())),
            Content::Password(text) => Some(piece::written(&piece::of_text(text), None)),
            Content::Required | Content::Optional | Content::Withheld => None,
        }
    }
}

impl Sketch {
    pub(super) fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            heading: Vec::new(),
            services: BTreeMap::new(),
            notes: Vec::new(),
            base: None,
            start_command: None,
        }
    }

    /// Adds a variable, or notes why it cannot.
    pub(super) fn insert(&mut self, service: &str, key: &str, mut variable: Variable) {
        if !self.dialect.key.accepts(key) {
            let rule = &self.dialect.key.description;
            self.notes.push(format!("{key:?} of {service} is left out, since a key is {rule}"));
            return;
        }
        let address = Address::new(Some(service), key);
        let is_unfit = |text: String| text.len() > LONGEST_VALUE || text.contains(GAP);
        if variable.written(&address).is_some_and(is_unfit) {
            self.notes.push(format!(
                "the value of {address} is left out: it is over 64 KiB, or has a NUL byte"
            ));
            variable.content = Content::Required;
        }
        let service = self.services.entry(service.to_owned()).or_default();
        let next = service.places.len();
        service.places.entry(key.to_owned()).or_insert(next);
        service.variables.insert(key.to_owned(), variable);
    }

    pub(crate) fn get(&self, address: &Address) -> Option<&Variable> {
        self.services.get(address.service()?)?.variables.get(&address.key)
    }

    pub(super) fn get_mut(&mut self, address: &Address) -> Option<&mut Variable> {
        self.services.get_mut(address.service()?)?.variables.get_mut(&address.key)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (Address, &Variable)> {
        self.services.iter().flat_map(|(name, service)| {
            service
                .variables
                .iter()
                .map(|(key, variable)| (Address::new(Some(name), key), variable))
        })
    }

    pub(super) fn all_mut(&mut self) -> impl Iterator<Item = (Address, &mut Variable)> {
        self.services.iter_mut().flat_map(|(name, service)| {
            let variables = service.variables.iter_mut();
            variables.map(|(key, variable)| (Address::new(Some(name), key), variable))
        })
    }

    pub(super) fn references_mut(&mut self) -> impl Iterator<Item = &mut Reference> {
        let values = self.all_mut().filter_map(|(_, variable)| match &mut variable.content {
            Content::Value(pieces) => Some(pieces),
            _ => None,
        });
        values.flatten().filter_map(|piece| match piece {
            Piece::Reference(reference) => Some(reference),
            _ => None,
        })
    }

    /// A reference to a variable that may have no value gives empty text, as `${NAME}` does.
    pub(super) fn default_optional_references(&mut self) {
        let optional =
            self.all().filter(|(_, variable)| matches!(variable.content, Content::Optional));
        let optional = BTreeSet::from_iter(optional.map(|(address, _)| address));
        for reference in
            self.references_mut().filter(|reference| optional.contains(&reference.target))
        {
            reference.default.get_or_insert(Fallback::Text(String::new()));
        }
    }

    /// The variable that has the text of this one, at the end of any whole references.
    pub(super) fn holder<'a>(&'a self, address: &'a Address) -> &'a Address {
        let mut holder = address;
        for _ in 0..self.dialect.policy.limits.depth {
            match self.get(holder).and_then(Variable::whole_reference) {
                Some(reference) => holder = &reference.target,
                None => break,
            }
        }
        holder
    }

    /// What each variable resolves to, with its secrets masked. `given` has texts that win over its own.
    pub(super) fn resolved(&self, given: &BTreeMap<Address, String>) -> BTreeMap<Address, String> {
        let mut environment = Environment::new("sketch", "sketch");
        for name in self.services.keys() {
            environment.insert_service(name, varlace::Service::default());
        }
        for (address, variable) in self.all() {
            let given = given.get(&address).map(|text| piece::written(&piece::of_text(text), None));
            let stored = match given.or_else(|| variable.written(&address)) {
                Some(text) => varlace::Variable::new(
                    varlace::ast::Stored::from_text(text),
                    variable.is_secret,
                ),
                None => varlace::Variable::required(),
            };
            environment.put(&address, stored);
        }
        let (engine, mut texts) = (Engine::new(self.dialect.clone()), BTreeMap::new());
        for name in self.services.keys() {
            // Each of these services is there.
            let _ = engine.resolve_each(&environment, name, None, |key, resolved| {
                if let Ok(value) = resolved {
                    texts.insert(Address::new(Some(name), key), value.masked().into_owned());
                }
            });
        }
        texts
    }
}
