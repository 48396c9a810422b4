//! Turns each `${NAME}` into a reference, or where none can say the same, into what it gives today.

use std::collections::{BTreeMap, BTreeSet};

use varlace::Address;

use super::interpolation::{Operation, Part, Use};
use super::piece::{self, Fallback, Piece, Reference};
use super::sketch::LONGEST_VALUE;
use super::{bad_import, listing};
use crate::Result;

/// What a name stands for.
#[derive(Clone)]
pub(super) enum Binding {
    /// A reference to its variable, or its own pieces if another value takes that place.
    Value(Vec<Piece>),
    /// It is empty, or not set. An optional variable may stand for it.
    Absent { variable: Option<Address>, is_set: bool },
}

impl Binding {
    /// For a line with these pieces. `variable` is where they go, unless a later value replaces them.
    pub(super) fn of_line(pieces: &[Piece], variable: Option<Address>) -> Self {
        match variable {
            _ if pieces.is_empty() => Self::Absent { variable, is_set: true },
            Some(address) => Self::Value(vec![Piece::reference(address)]),
            None => Self::Value(pieces.to_vec()),
        }
    }
}

#[derive(Default)]
pub(super) struct Scope {
    pub(super) bindings: BTreeMap<String, Binding>,
    /// The variables that would change with a `${NAME}` in them, and now will not.
    pub(super) frozen: BTreeSet<Address>,
    /// Those of which a `$word` is dropped. It may be part of a password, so it is not named.
    pub(super) cut: BTreeSet<Address>,
}

impl Scope {
    /// The pieces of the variable at `address`.
    pub(super) fn pieces(&mut self, parts: &[Part], address: &Address) -> Result<Vec<Piece>> {
        let (mut pieces, mut size) = (Vec::new(), 0);
        for part in parts {
            let more = match part {
                Part::Text(text) => piece::of_text(text),
                Part::Use(used) => {
                    let more = self.of_use(used, address)?;
                    size += more.iter().map(Piece::size).sum::<usize>();
                    more
                }
            };
            if size > LONGEST_VALUE {
                return Err(bad_import(format!("{} expands to over 64 KiB", address.key)));
            }
            for piece in more {
                piece::push(&mut pieces, piece);
            }
        }
        Ok(pieces)
    }

    fn of_use(&mut self, used: &Use, address: &Address) -> Result<Vec<Piece>> {
        let (variable, counts_as_set) = match (self.bindings.get(&used.name), &used.operation) {
            (Some(Binding::Value(_)), Operation::Alternative(_)) => (None, true),
            (Some(Binding::Value(pieces)), _) => return Ok(pieces.clone()),
            (Some(Binding::Absent { variable, is_set }), _) => {
                (variable.clone(), *is_set && !used.minds_empty)
            }
            (None, _) => {
                self.cut.extend((!used.is_braced).then(|| address.clone()));
                (None, false)
            }
        };
        let today = match &used.operation {
            Operation::Default(parts) if !counts_as_set => self.pieces(parts, address)?,
            Operation::Alternative(parts) if counts_as_set => self.pieces(parts, address)?,
            _ => Vec::new(),
        };
        let default = match today.as_slice() {
            _ if matches!(used.operation, Operation::Alternative(_)) => {
                return Ok(self.freeze(today, used, address));
            }
            [] => None,
            [Piece::Text(text)] => Some(Fallback::Text(text.clone())),
            [Piece::Reference(Reference { target, default: None, .. })]
                if self.has_value(target) =>
            {
                Some(Fallback::Variable(target.clone()))
            }
            _ => return Ok(self.freeze(today, used, address)),
        };
        let Some(target) = variable else { return Ok(today) };
        Ok(vec![Piece::Reference(Reference { default, ..Reference::to(target) })])
    }

    /// For a use that no reference can stand for.
    fn freeze(&mut self, today: Vec<Piece>, used: &Use, address: &Address) -> Vec<Piece> {
        if self.bindings.contains_key(&used.name) {
            self.frozen.insert(address.clone());
        }
        today
    }

    fn has_value(&self, target: &Address) -> bool {
        matches!(self.bindings.get(&target.key), Some(Binding::Value(_)))
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let frozen = "these have a ${…} that no reference can stand for, so they keep the text that it gives now";
        let cut = "a `$` and a word that names no variable are dropped from these, as Compose does";
        [listing(frozen, &self.frozen), listing(cut, &self.cut)].into_iter().flatten().collect()
    }
}
