//! The rules of a release, written as plainly as they can be: recursive, with nothing remembered,
//! on values that were never text. It shares no code with the engine.

use std::collections::{BTreeMap, BTreeSet};

pub(crate) type Name = (&'static str, &'static str);
pub(crate) type Tier = BTreeMap<&'static str, Variable>;

#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Text(String),
    Reference { service: Option<&'static str>, key: &'static str, default: bool, json: bool },
    Malformed,
    Call,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// `None` is required.
    pub(crate) pieces: Option<Vec<Piece>>,
    pub(crate) secret: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Service {
    pub(crate) is_app: bool,
    pub(crate) file: Tier,
    pub(crate) variables: Tier,
}

#[derive(Clone, Debug)]
pub(crate) struct World {
    pub(crate) dialect: &'static str,
    pub(crate) shared: Tier,
    pub(crate) services: BTreeMap<&'static str, Service>,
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
            Piece::Malformed => "${{ ? ? }}".into(),
            Piece::Call => "${{ secret(20) }}".into(),
            Piece::Reference { service, key, default, json } => {
                let has_filters = self.dialect == "standard";
                let service = service.map_or(String::new(), |service| format!("{service}."));
                let default = if *default && has_filters { "|default('d')" } else { "" };
                let json = if *json && has_filters { "|json" } else { "" };
                ["${{", &service, key, default, json, "}}"].concat()
            }
        }
    }

    fn seen(&self, service: &str) -> Option<Tier> {
        let service = self.services.get(service)?;
        let mut seen = if service.is_app { self.shared.clone() } else { Tier::new() };
        seen.extend(service.file.clone());
        seen.extend(service.variables.clone());
        Some(seen)
    }

    pub(crate) fn release(&self, service: &'static str) -> Result<Released, Failure> {
        let mut walk = Walk {
            world: self,
            stack: vec![],
            counted: BTreeSet::new(),
            total: 0,
            warnings: vec![],
        };
        let mut variables = Vec::new();
        for key in self.seen(service).unwrap().into_keys() {
            let runs = walk.variable((service, key))?;
            let shown = runs.iter().filter(|(text, _)| !text.is_empty());
            let mut masked: String =
                shown.map(|(text, secret)| if *secret { "\0" } else { text }).collect();
            while masked.contains("\0\0") {
                masked = masked.replace("\0\0", "\0");
            }
            variables.push((key.to_owned(), text_of(&runs), masked.replace('\0', "***")));
        }
        Ok((variables, walk.warnings))
    }
}

fn text_of(runs: &Runs) -> String {
    runs.iter().map(|(text, _)| text.as_str()).collect()
}

struct Walk<'a> {
    world: &'a World,
    stack: Vec<Name>,
    counted: BTreeSet<Name>,
    total: usize,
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
        let variable = world.seen(name.0).unwrap()[name.1].clone();
        let earlier = self.stack.iter().position(|open| *open == name);
        self.stack.push(name);
        let Some(pieces) = variable.pieces else { return self.fail("unset", 0) };
        if let Some(first) = earlier {
            return self.fail("cycle", first);
        }
        if self.stack.len() - 1 > world.depth {
            return self.fail("too_deep", 0);
        }
        if pieces.iter().map(|piece| world.spell(piece).len()).sum::<usize>() > world.stored {
            return self.fail("value_too_large", 0);
        }

        let is_new = self.counted.insert(name);
        let mut runs = Runs::new();
        // Text goes on in one append, up to the next expression.
        let is_text = |it: &Piece| {
            matches!(it, Piece::Text(_))
                || matches!(it, Piece::Malformed) && world.dialect == "shed"
        };
        for group in pieces.chunk_by(|a, b| is_text(a) && is_text(b)) {
            let mut more = Runs::new();
            for piece in group {
                more.extend(self.piece(name.0, piece, is_new)?);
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
        self.stack.pop();
        Ok(if variable.secret || world.dialect == "shed" {
            vec![(text_of(&runs), true)]
        } else {
            runs
        })
    }

    fn piece(&mut self, owner: &'static str, piece: &Piece, is_new: bool) -> Result<Runs, Failure> {
        let world = self.world;
        let as_text = vec![(world.spell(piece), false)];
        let (runs, warning) = match (piece, world.dialect) {
            (Piece::Malformed, "standard") => return self.fail("invalid_expression", 0),
            (Piece::Malformed, "railway") => (as_text, Some("invalid_expression")),
            (Piece::Text(_) | Piece::Malformed, _)
            | (Piece::Reference { service: None, .. }, "nebula") => (as_text, None),
            (Piece::Call, "standard") => return self.fail("not_allowed_here", 0),
            (Piece::Call, "shed") => (vec![], Some("unknown_key")),
            (Piece::Call, _) => (as_text, Some("not_allowed_here")),
            (&Piece::Reference { service, key, default, json }, dialect) => {
                let service = service.unwrap_or(owner);
                let target =
                    world.seen(service).map(|seen| seen.get(key).map(|it| it.pieces.is_some()));
                let missing = if target.is_none() { "unknown_service" } else { "unknown_key" };
                let (mut runs, warning) = match target {
                    Some(None | Some(false)) if default && dialect == "standard" => {
                        (vec![("d".into(), false)], None)
                    }
                    Some(Some(_)) => (self.variable((service, key))?, None),
                    _ if matches!(dialect, "shed" | "railway") => (vec![], Some(missing)),
                    _ => return self.fail(missing, 0),
                };
                if json && dialect == "standard" {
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
