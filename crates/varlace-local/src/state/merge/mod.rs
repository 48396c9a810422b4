//! Merges two states by variable, with no key. It never moves or edits a line, and only picks among them.

mod keys;
mod renames;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::format::render;
use super::{Entry, Slot, State};
use crate::{Address, Result, Source};

/// One side of a merge, as git means it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// What was checked out. In a rebase, that is the branch that is rebased onto.
    Ours,
    /// What is merged in.
    Theirs,
}

/// Two states as one.
#[derive(Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The file's text. It has git's markers around each conflict.
    pub text: String,
    /// The variables that both sides changed, and for which no side was chosen.
    pub conflicts: Vec<Address>,
    /// Those for which a side was chosen.
    pub chosen: Vec<Address>,
    /// What a holder of the key must do next.
    pub notes: Vec<String>,
}

/// The entries of one variable.
type Entries<'a> = Vec<(&'a Slot, &'a Entry)>;

struct Versions {
    base: State,
    ours: State,
    theirs: State,
    /// The variables of which the base is not known, since it is a merge in conflict itself.
    unknown: BTreeSet<Address>,
}

/// Merges two states that descend from `base`, which is empty if both made theirs anew. `choose` is
/// asked of each variable that both changed.
pub fn merge_states(
    base: Source,
    ours: Source,
    theirs: Source,
    choose: &dyn Fn(&Address) -> Option<Side>,
) -> Result<Merged> {
    let (base, unsettled) = match base.text.trim() {
        "" => (State::empty(""), Default::default()),
        _ => State::parse_unsettled("", &Arc::new(base))?,
    };
    let mut ours = State::parse("", &Arc::new(ours))?;
    let mut theirs = State::parse("", &Arc::new(theirs))?;
    renames::infer(&base, &mut ours, &theirs);
    renames::infer(&base, &mut theirs, &ours);
    Ok(Versions { base, ours, theirs, unknown: unsettled.variables }.merge(choose))
}

impl Versions {
    fn merge(&self, choose: &dyn Fn(&Address) -> Option<Side>) -> Merged {
        let Self { base, ours, theirs, .. } = self;
        let slots = base.entries.keys().chain(ours.entries.keys()).chain(theirs.entries.keys());
        let addresses = BTreeSet::from_iter(slots.map(|slot| &slot.address));
        let mut picks: BTreeMap<Address, Option<Side>> =
            addresses.iter().map(|&address| (address.clone(), self.pick(address))).collect();
        let mut notes = BTreeSet::new();
        for address in addresses {
            notes.extend(self.pick_across_a_rename(address, &mut picks, choose));
        }

        let mut state = State::empty("");
        let (mut conflicts, mut chosen, mut marked) = (Vec::new(), Vec::new(), String::new());
        for (address, pick) in picks {
            let Some(side) = pick.or_else(|| choose(&address)) else {
                let [ours, theirs] = [ours, theirs].map(|state| render(state.entries_of(&address)));
                marked += &format!("<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n");
                conflicts.push(address);
                continue;
            };
            let entries = self.side(side).entries_of(&address);
            state.entries.extend(entries.map(|(slot, entry)| (slot.clone(), entry.clone())));
            chosen.extend(pick.is_none().then_some(address));
        }
        state.renames = merge_sets(&base.renames, &ours.renames, &theirs.renames);
        state.lineage = self.lineage(&state, conflicts.is_empty());
        if state.lineage.newest().len() > 1 {
            notes.insert(
                "each side has its own key, so `check` fails until a holder's `varlace key rotate`"
                    .into(),
            );
        }
        if state.lineage.is_one_key() && state.renames.is_empty() {
            state.format = ours.format.max(theirs.format);
        }
        Merged { text: state.render() + &marked, conflicts, chosen, notes: Vec::from_iter(notes) }
    }

    fn side(&self, side: Side) -> &State {
        if side == Side::Ours { &self.ours } else { &self.theirs }
    }

    /// The side whose lines to take, unless both have changed the variable.
    fn pick(&self, address: &Address) -> Option<Side> {
        let [base, ours, theirs]: [Entries<'_>; 3] =
            [&self.base, &self.ours, &self.theirs].map(|state| state.entries_of(address).collect());
        if has_same_values(&ours, &theirs) {
            // Either line will do. The one that has changed may have followed a rename, or list more.
            let has_renamed = !self.theirs.renames.is_subset(&self.base.renames);
            let takes_theirs =
                has_same_lines(&ours, &base) || has_renamed && !has_same_lines(&theirs, &base);
            return Some(if takes_theirs { Side::Theirs } else { Side::Ours });
        }
        // A line that was only sealed anew yields to a new value.
        match (has_same_values(&ours, &base), has_same_values(&theirs, &base)) {
            _ if self.unknown.contains(address) => None,
            (true, _) => Some(Side::Theirs),
            (_, true) => Some(Side::Ours),
            _ => None,
        }
    }
}

/// What both sides have, and what either has added.
fn merge_sets<T: Clone + Ord>(
    base: &BTreeSet<T>,
    ours: &BTreeSet<T>,
    theirs: &BTreeSet<T>,
) -> BTreeSet<T> {
    &(ours & theirs) | &(&(ours | theirs) - base)
}

fn has_same_lines(one: &Entries<'_>, other: &Entries<'_>) -> bool {
    all_pairs(one, other, |one, other| one.line() == other.line())
}

fn has_same_values(one: &Entries<'_>, other: &Entries<'_>) -> bool {
    all_pairs(one, other, |one, other| {
        one.is_placeholder() && other.is_placeholder() || one.past().was == other.past().was
    })
}

fn all_pairs(
    one: &Entries<'_>,
    other: &Entries<'_>,
    test: impl Fn(&Entry, &Entry) -> bool,
) -> bool {
    let mut pairs = one.iter().zip(other);
    one.len() == other.len()
        && pairs.all(|(one, other)| one.0.draw == other.0.draw && test(one.1, other.1))
}
