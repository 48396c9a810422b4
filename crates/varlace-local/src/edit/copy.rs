//! `apply --from`: one environment's `set` values, for another.

use varlace::ast::Stored;
use varlace::{Fork, Variable};

use super::ApplyOptions;
use crate::load::{has_place, seen};
use crate::state::{Slot, State};
use crate::{Address, Loaded, Result};

/// What became of the other environment's `set` values.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Copied {
    /// How many it has.
    pub found: usize,
    /// Those that were copied, where nothing was set.
    pub added: Vec<Address>,
    /// Those that were copied over another value.
    pub replaced: Vec<Address>,
    /// Those that are set to another value here, which stays.
    pub differing: Vec<Address>,
    /// The secrets that were left out, and are required here.
    pub required: Vec<Address>,
    /// The secrets that were left out, and are optional.
    pub optional: Vec<Address>,
    /// The secrets that were left out, where the config gives a value.
    pub configured: Vec<Address>,
}

pub(super) fn copy(
    from: &Loaded<'_>,
    to: &Loaded<'_>,
    state: &mut State,
    options: ApplyOptions<'_>,
) -> Result<Copied> {
    let fork = Fork::new(&state.environment);
    let fork = if options.copy_secrets { fork.copy_secrets() } else { fork };
    let fork = to.project.engine.fork(from.environment(), fork)?;
    let written = |variable: &Variable| variable.outline().map(Stored::written);
    let mut copied = Copied { found: from.state.set_values().count(), ..Copied::default() };
    for (address, _) in from.state.set_values() {
        let Some(theirs) = fork.stored(address).filter(|_| has_place(to.environment(), address))
        else {
            continue;
        };
        let ours = seen(to.environment(), address);
        let is_optional = to.environment().is_optional(address.service(), &address.key);
        let (list, is_stored) = match (theirs.value(), to.is_set(address)) {
            (None, true) => continue,
            (None, false) if ours.and_then(written).is_some() => (&mut copied.configured, false),
            (None, false) if is_optional => (&mut copied.optional, ours.is_none()),
            // The config may require it already.
            (None, false) => (&mut copied.required, ours.is_none()),
            (Some(_), false) => (&mut copied.added, true),
            (Some(_), true) if ours.and_then(written) == written(theirs) => continue,
            (Some(_), true) if options.overwrite => (&mut copied.replaced, true),
            (Some(_), true) => (&mut copied.differing, false),
        };
        list.push(address.clone());
        if is_stored {
            state.put(Slot::set(address.clone()), theirs.clone());
        }
    }
    Ok(copied)
}
