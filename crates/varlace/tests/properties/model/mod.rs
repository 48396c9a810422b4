//! The rules of a release, written as plainly as they can be: recursive, with nothing remembered,
//! on values that were never text. It shares no code with the engine.

pub(crate) mod filters;
mod read;
mod shapes;

use std::collections::{BTreeMap, BTreeSet};
use std::slice::Iter;

use self::filters::Filter;
use self::shapes::{Declaration, Declarations};

pub(crate) type Name = (String, String);
pub(crate) type Tier = BTreeMap<String, Variable>;

/// As long as the longest commit, which a check assumes.
pub(crate) const COMMIT: &str = "c0ffee0000000000000000000000000000000000000000000000000000000000";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    Text(String),
    /// A string expression.
    Quoted(String),
    Reference {
        service: Option<String>,
        key: String,
        default: bool,
        /// What its `default` references, in place of the text `d`.
        fallback: Option<Name>,
        filter: Option<Filter>,
        json: bool,
    },
    Malformed,
    Call,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Variable {
    /// `None` is required.
    pub(crate) pieces: Option<Vec<Piece>>,
    pub(crate) secret: bool,
    pub(crate) is_injected: bool,
    /// The bytes of its text, where that is not as `spell` has it.
    pub(crate) size: Option<usize>,
    pub(crate) salts: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Service {
    pub(crate) inherits: bool,
    pub(crate) injected: Tier,
    /// Whether it gets `COMMIT` in its own release.
    pub(crate) gets_commit: bool,
    pub(crate) file: Tier,
    pub(crate) variables: Tier,
    pub(crate) declarations: Declarations,
}

/// What a release makes of a required variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Required {
    /// It fails, unless the reference has a default.
    Fails,
    /// It has been given empty text.
    Empty,
    /// It is empty, unless the reference has a default.
    PassedOver,
}

#[derive(Clone, Debug)]
pub(crate) struct World {
    pub(crate) dialect: &'static str,
    pub(crate) shared: Tier,
    pub(crate) services: BTreeMap<String, Service>,
    pub(crate) declarations: Declarations,
    pub(crate) required: Required,
    /// Whether it is a check ahead of a release. That cannot judge what is made of the commit, a
    /// required variable or a slow filter.
    pub(crate) is_ahead: bool,
    pub(crate) slow_runs: usize,
    pub(crate) depth: usize,
    pub(crate) stored: usize,
    pub(crate) expanded: usize,
    pub(crate) total: usize,
}

/// A code, and the variables that it is about.
#[derive(Debug, PartialEq)]
pub(crate) struct Failure(pub(crate) &'static str, pub(crate) Vec<String>);

/// Each key with its value and masked value, and the codes of the warnings.
pub(crate) type Released = (Vec<(String, String, String)>, Vec<&'static str>);

/// Stretches of a value, each with whether it is secret.
type Runs = Vec<(String, bool)>;

impl World {
    pub(crate) fn spell(&self, piece: &Piece) -> String {
        match piece {
            Piece::Text(text) => text.clone(),
            Piece::Quoted(text) => format!("${{{{ {text:?} }}}}"),
            Piece::Malformed => "${{ ? ? }}".into(),
            Piece::Call => "${{ secret(20) }}".into(),
            Piece::Reference { service, key, default, json, .. } => {
                let has_filters = self.dialect == "standard";
                let service =
                    service.as_ref().map_or(String::new(), |service| format!("{service}."));
                let default = if *default && has_filters { "|default('d')" } else { "" };
                let json = if *json && has_filters { "|json" } else { "" };
                ["${{", &service, key, default, json, "}}"].concat()
            }
        }
    }

    /// The tiers that a service sees, the winning one first.
    fn tiers(&self, service: &str) -> Option<Vec<&Tier>> {
        let service = self.services.get(service)?;
        let shared = service.inherits.then_some(&self.shared);
        Some(
            [&service.variables, &service.file]
                .into_iter()
                .chain(shared)
                .chain([&service.injected])
                .collect(),
        )
    }

    /// What `service` sees under `key`, in the release of `released`.
    pub(crate) fn get(&self, released: &str, service: &str, key: &str) -> Option<Variable> {
        let stored = self.tiers(service)?.into_iter().find_map(|tier| tier.get(key)).cloned();
        let is_commit =
            key == "COMMIT" && service == released && self.services[service].gets_commit;
        let seen = stored.or(is_commit.then(|| Variable::injected(COMMIT)));
        let Some(declaration) = self.declaration(service, key) else { return seen };
        // A declared variable is required, unless it is optional.
        let seen = seen.unwrap_or_default();
        (seen.pieces.is_some() || declaration.optional != Some(true)).then_some(seen)
    }

    pub(crate) fn declaration(&self, service: &str, key: &str) -> Option<Declaration> {
        let service = self.services.get(service)?;
        let shared = self.declarations.get(key).filter(|_| service.inherits);
        Declaration::merged(service.declarations.get(key), shared)
    }

    pub(crate) fn keys(&self, service: &str) -> BTreeSet<String> {
        let keys = self.tiers(service).into_iter().flatten().flat_map(|tier| tier.keys().cloned());
        let gets_commit = self.services.get(service).is_some_and(|service| service.gets_commit);
        let own = self.services.get(service).into_iter().flat_map(|own| own.declarations.keys());
        let declared = own.chain(self.declarations.keys()).cloned();
        let keys = keys.chain(gets_commit.then(|| "COMMIT".to_owned())).chain(declared);
        keys.filter(|key| self.get(service, service, key).is_some()).collect()
    }

    pub(crate) fn where_required(&self, required: Required) -> Self {
        Self { required, ..self.clone() }
    }

    pub(crate) fn at_the_release(self) -> Self {
        Self { is_ahead: false, ..self }
    }

    fn walk<'a>(&'a self, released: &'a str) -> Walk<'a> {
        Walk {
            world: self,
            released,
            stack: vec![],
            counted: BTreeSet::new(),
            total: 0,
            slow_runs: 0,
            unknowns: 0,
            warnings: vec![],
        }
    }

    /// One variable alone.
    pub(crate) fn value(&self, service: &str, key: &str) -> Result<String, Failure> {
        self.walk(service).variable((service.into(), key.into())).map(|runs| text_of(&runs))
    }

    pub(crate) fn release(&self, service: &str) -> Result<Released, Failure> {
        let mut walk = self.walk(service);
        let mut variables = Vec::new();
        for key in self.keys(service) {
            let runs = walk.variable((service.into(), key.clone()))?;
            let shown = runs.iter().filter(|(text, _)| !text.is_empty());
            let mut masked: String =
                shown.map(|(text, secret)| if *secret { "\0" } else { text }).collect();
            while masked.contains("\0\0") {
                masked = masked.replace("\0\0", "\0");
            }
            variables.push((key, text_of(&runs), masked.replace('\0', "***")));
        }
        Ok((variables, walk.warnings))
    }
}

impl Piece {
    /// What its filters reference.
    pub(crate) fn arguments(&self) -> Vec<&Name> {
        let Self::Reference { fallback, filter, .. } = self else { return Vec::new() };
        let of_filter = match filter {
            Some(Filter::With(name)) => Some(name),
            _ => None,
        };
        fallback.iter().chain(of_filter).collect()
    }
}

impl Variable {
    fn injected(text: &str) -> Self {
        Self { pieces: Some(vec![Piece::Text(text.into())]), is_injected: true, ..Self::default() }
    }
}

fn text_of(runs: &Runs) -> String {
    runs.iter().map(|(text, _)| text.as_str()).collect()
}

struct Walk<'a> {
    world: &'a World,
    released: &'a str,
    stack: Vec<Name>,
    counted: BTreeSet<Name>,
    total: usize,
    slow_runs: usize,
    /// How often it has met what only the release knows. A value is made of such if this has grown.
    unknowns: usize,
    warnings: Vec<&'static str>,
}

impl Walk<'_> {
    fn fail<T>(&self, code: &'static str, from: usize) -> Result<T, Failure> {
        Err(Failure(
            code,
            self.stack[from..].iter().map(|(service, key)| format!("{service}.{key}")).collect(),
        ))
    }

    fn variable(&mut self, name: Name) -> Result<Runs, Failure> {
        let world = self.world;
        let variable = world.get(self.released, &name.0, &name.1).unwrap();
        let earlier = self.stack.iter().position(|open| *open == name);
        self.stack.push(name.clone());
        if variable.pieces.is_none() && world.required == Required::Fails {
            return self.fail("unset", 0);
        }
        let unknowns = self.unknowns;
        if world.is_ahead && (variable.pieces.is_none() || name.1 == "COMMIT") {
            self.unknowns += 1;
        }
        let pieces = variable.pieces.unwrap_or_default();
        let mut salts = variable.salts.iter();
        if let Some(first) = earlier {
            return self.fail("cycle", first);
        }
        if self.stack.len() - 1 > world.depth {
            return self.fail("too_deep", 0);
        }
        let spelt = || pieces.iter().map(|piece| world.spell(piece).len()).sum();
        if variable.size.unwrap_or_else(spelt) > world.stored {
            return self.fail("value_too_large", 0);
        }

        let is_new = self.counted.insert(name.clone());
        let mut runs = Runs::new();
        // Text goes on in one append, up to the next expression.
        let is_text = |piece: &Piece| {
            matches!(piece, Piece::Text(_))
                || matches!(piece, Piece::Malformed) && world.dialect == "shed"
        };
        for group in pieces.chunk_by(|a, b| is_text(a) && is_text(b)) {
            let mut more = Runs::new();
            for piece in group {
                more.extend(self.piece(&name.0, piece, is_new, &mut salts)?);
            }
            self.total += if is_new { text_of(&more).len() } else { 0 };
            runs.extend(more);
            if text_of(&runs).len() > world.expanded {
                return self.fail("expanded_too_large", 0);
            }
            if self.total > world.total {
                return self.fail("total_too_large", 0);
            }
        }
        let declaration = world.declaration(&name.0, &name.1).unwrap_or_default();
        if self.unknowns == unknowns && !declaration.allows(&text_of(&runs)) {
            return self.fail("wrong_shape", 0);
        }
        self.stack.pop();
        Ok(if variable.secret || world.dialect == "shed" && !variable.is_injected {
            vec![(text_of(&runs), true)]
        } else {
            runs
        })
    }

    fn piece(
        &mut self,
        owner: &str,
        piece: &Piece,
        is_new: bool,
        salts: &mut Iter<'_, String>,
    ) -> Result<Runs, Failure> {
        let world = self.world;
        let as_text = vec![(world.spell(piece), false)];
        let (runs, warning) = match (piece, world.dialect) {
            (Piece::Malformed, "standard") => return self.fail("invalid_expression", 0),
            (Piece::Malformed, "railway") => (as_text, Some("invalid_expression")),
            (Piece::Text(_) | Piece::Malformed, _)
            | (Piece::Reference { service: None, .. }, "nebula") => (as_text, None),
            (Piece::Quoted(text), _) => (vec![(text.clone(), false)], None),
            (Piece::Call, "standard") => return self.fail("not_allowed_here", 0),
            (Piece::Call, "shed") => (vec![], Some("unknown_key")),
            (Piece::Call, _) => (as_text, Some("not_allowed_here")),
            (Piece::Reference { service, key, default, fallback, filter, json }, dialect) => {
                let service = service.as_deref().unwrap_or(owner);
                let has_value =
                    |target: Variable| target.pieces.is_some() || world.required == Required::Empty;
                let target = world
                    .services
                    .get(service)
                    .map(|_| world.get(self.released, service, key).map(has_value));
                let missing = if target.is_none() { "unknown_service" } else { "unknown_key" };
                let has_default = *default && dialect == "standard";
                // Every name of an expression is looked up before any is read.
                if matches!(target, Some(Some(_))) || target.is_some() && has_default {
                    for (service, key) in piece.arguments() {
                        if !world.services.contains_key(service) {
                            return self.fail("unknown_service", 0);
                        } else if world.get(self.released, service, key).is_none() {
                            return self.fail("unknown_key", 0);
                        }
                    }
                }
                let unknowns = self.unknowns;
                let (mut runs, warning) = match target {
                    Some(None | Some(false)) if has_default => match fallback {
                        Some(fallback) => (self.variable(fallback.clone())?, None),
                        None => (vec![("d".into(), false)], None),
                    },
                    Some(Some(_)) => (self.variable((service.into(), key.clone()))?, None),
                    _ if matches!(dialect, "shed" | "railway") => (vec![], Some(missing)),
                    _ => return self.fail(missing, 0),
                };
                if let Some(filter) = filter {
                    runs = self.filtered(filter, runs, unknowns, is_new, salts)?;
                }
                if *json && dialect == "standard" {
                    runs = vec![(
                        format!("{:?}", text_of(&runs)),
                        runs.iter().any(|(_, secret)| *secret),
                    )];
                }
                (runs, warning)
            }
        };
        self.warnings.extend(warning.filter(|_| is_new));
        Ok(runs)
    }
}
