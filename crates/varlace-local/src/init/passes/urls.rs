//! The password of a URL, and its encoding.

use std::collections::BTreeMap;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::init::piece::{self, Fallback, GAP, Piece};
use crate::init::sketch::{Content, Sketch};

/// As the filter `urlencode` gives it.
pub(super) fn encoded(text: &str) -> String {
    const ENCODED: &percent_encoding::AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(text, ENCODED).to_string()
}

/// The references that are the password of a URL.
pub(super) fn in_urls(pieces: &[Piece]) -> Vec<usize> {
    let flat = piece::flat(pieces);
    let gaps = pieces.iter().enumerate().filter(|(_, piece)| !matches!(piece, Piece::Text(_)));
    let is_password = |at: usize| {
        let (before, after) =
            (flat.get(..at).unwrap_or_default(), flat.get(at + 1..).unwrap_or_default());
        before.ends_with(':') && after.starts_with('@') && before.contains("://")
    };
    let places = gaps.zip(flat.match_indices(GAP));
    places.filter(|&(_, (at, _))| is_password(at)).map(|((index, _), _)| index).collect()
}

/// Adds `urlencode` where that changes nothing today, so that a later password with `@` or `/` breaks no URL.
pub(super) fn encode_passwords(sketch: &mut Sketch) {
    let texts = sketch.resolved(&BTreeMap::new());
    let locals = BTreeMap::from_iter(
        sketch.all().filter_map(|(address, variable)| Some((address, variable.local.clone()?))),
    );
    let stays = |text: Option<&String>| text.is_none_or(|text| encoded(text) == *text);
    for (_, variable) in sketch.all_mut() {
        let Content::Value(pieces) = &mut variable.content else { continue };
        for index in in_urls(pieces) {
            let Some(Piece::Reference(reference)) = pieces.get_mut(index) else { continue };
            let default = match &reference.default {
                Some(Fallback::Text(text)) => Some(text),
                Some(Fallback::Variable(other)) => texts.get(other),
                None => None,
            };
            let today = [texts.get(&reference.target), locals.get(&reference.target), default];
            reference.is_encoded |= today.into_iter().all(stays);
        }
    }
}
