//! Holds each value to what Compose itself gives. Where the two differ, Compose is right.

use std::collections::BTreeMap;

use varlace::Address;

use super::output::AsRun;
use crate::init::listing;
use crate::init::piece::Piece;
use crate::init::sketch::{Content, Sketch, Variable};

/// For a required name without a value. It is fit to be a port, a tag or a path.
const STAND_IN: &str = "1";

/// The texts that Compose will have in place of the committed ones: the shell's, and stand-ins.
pub(super) fn given(sketch: &Sketch) -> BTreeMap<Address, String> {
    let text = |variable: &Variable| {
        let stand_in =
            || matches!(variable.content, Content::Required).then(|| STAND_IN.to_owned());
        variable.local.clone().or_else(stand_in)
    };
    sketch.all().filter_map(|(address, variable)| Some((address, text(variable)?))).collect()
}

/// `slugs` has the name in the sketch for each of Compose's.
pub(super) fn verify(sketch: &mut Sketch, run: &AsRun, slugs: &BTreeMap<&String, String>) {
    let ours = sketch.resolved(&given(sketch));
    let mut cut_loose = Vec::new();
    for (name, service) in &run.services {
        let Some(slug) = slugs.get(name) else { continue };
        let theirs = service.values();
        if let Some(own) = sketch.services.get_mut(slug) {
            let has_no_value = |variable: &Variable| matches!(variable.content, Content::Optional);
            own.variables.retain(|key, variable| {
                theirs.contains_key(key.as_str()) || has_no_value(variable)
            });
        }
        for (key, text) in theirs {
            let address = Address::new(Some(slug), key);
            let old = sketch.get(&address);
            let is_left_out = old.is_some_and(|old| matches!(old.content, Content::Required));
            let is_same = old.is_some() && ours.get(&address).map_or("", String::as_str) == text;
            if is_same || is_left_out {
                continue;
            }
            let is_text = |piece: &Piece| matches!(piece, Piece::Text(_));
            if old.is_some_and(|old| !old.pieces().iter().all(is_text)) {
                cut_loose.push(address);
            }
            let description = old.and_then(|old| old.description.clone());
            sketch.insert(slug, key, Variable { description, ..Variable::text(&text) });
        }
    }
    let what = "these have the text that Compose gives them, and no reference, since one would give another";
    sketch.notes.extend(listing(what, cut_loose));
}
