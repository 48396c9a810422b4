//! Which values go into the sealed state, so that no secret's text is in the config.

use std::collections::{BTreeMap, BTreeSet};

use varlace::Address;
use varlace::ast::{Expression, MASK, Segment, Term};
use varlace::grammar::Syntax;
use varlace::redact::{Redactor, is_harmless, names_a_secret};

use super::remarks::may_hold_a_secret;
use super::urls::in_urls;
use crate::init::listing;
use crate::init::piece::Piece;
use crate::init::sketch::{Content, Sketch, Variable};
use crate::secrecy::{ANY_SETTING, Looks, is_switch_or_empty, looks, typed_text};
use crate::{Said, masks_a_word};

pub(super) fn make_empty_ones_optional(sketch: &mut Sketch) {
    let places = places_of_secrets(sketch);
    for (address, variable) in sketch.all_mut() {
        if matches!(&variable.content, Content::Value(pieces) if pieces.is_empty())
            && places.contains(&address)
        {
            variable.content = Content::Optional;
        }
    }
}

pub(super) fn find(sketch: &mut Sketch, said: Said<'_>) {
    let (places, syntax) = (places_of_secrets(sketch), sketch.dialect.syntax.clone());
    for (address, variable) in sketch.all_mut() {
        let is_place = places.contains(&address);
        let guess = match (&variable.content, variable.literal()) {
            (Content::Password(_), _) => continue,
            (Content::Required | Content::Optional, _) => is_place,
            // Where Compose mounts a secret. An image may take that in place of the password itself.
            (_, Some(text)) if text.starts_with("/run/secrets/") && is_harmless("PATH", text) => {
                false
            }
            (_, Some(text)) => {
                !is_harmless(&address.key, text) || is_place && !is_switch_or_empty(text)
            }
            _ => continue,
        };
        variable.is_secret = said.is_secret(&address.key).unwrap_or(guess);
    }
    // What is typed around a reference is judged with the plain texts filled in.
    let masked = sketch.resolved(&BTreeMap::new());
    for (address, variable) in sketch.all_mut().filter(|(_, variable)| variable.literal().is_none())
    {
        let Some(written) = variable.written(&address) else { continue };
        let filled = masked.get(&address).map(|text| text.replace(MASK, ""));
        variable.is_secret = has_typed_text(&syntax, &written)
            && said.is_secret(&address.key).unwrap_or_else(|| {
                is_secret_around_references(&syntax, &address.key, &written, filled)
            });
    }
    hide_copies(sketch, said);
    note_copies(sketch);
}

/// The variables that a key for a secret has, or the password of a URL, itself or through references.
fn places_of_secrets(sketch: &Sketch) -> BTreeSet<Address> {
    let mut places = BTreeSet::new();
    for (address, variable) in sketch.all() {
        if names_a_secret(&address.key) {
            places.insert(sketch.holder(&address).clone());
        }
        for index in in_urls(variable.pieces()) {
            if let Some(Piece::Reference(reference)) = variable.pieces().get(index) {
                places.insert(sketch.holder(&reference.target).clone());
            }
        }
    }
    places
}

fn has_typed_text(syntax: &Syntax, written: &str) -> bool {
    typed_text(syntax, written, |_| "").is_none_or(|typed| typed.contains(char::is_alphanumeric))
}

fn is_secret_around_references(
    syntax: &Syntax,
    key: &str,
    written: &str,
    filled: Option<String>,
) -> bool {
    let Some(typed) = typed_text(syntax, written, |_| "") else { return true };
    let is_call = |segment: Segment<'_>| {
        matches!(segment, Segment::Expression(Expression { term: Term::Call(_), .. }))
    };
    // In `sk-${{ secret(32) }}`, the draw is the secret.
    let key = if syntax.parse(written).any(is_call) { ANY_SETTING } else { key };
    !is_harmless(key, &typed) && filled.is_none_or(|filled| !is_harmless(key, &filled))
}

/// Seals each value that has a secret's text in it, and drops each description that has.
fn hide_copies(sketch: &mut Sketch, said: Said<'_>) {
    let is_surely_secret = |(address, variable): &(Address, &Variable)| {
        let text = variable.literal().unwrap_or_default();
        variable.is_secret
            && (names_a_secret(&address.key)
                || looks(&sketch.dialect.syntax, &address.key, text) != Looks::Harmless)
    };
    let secrets =
        sketch.all().filter(is_surely_secret).filter_map(|(_, variable)| variable.literal());
    let secrets = Vec::from_iter(secrets.map(str::to_owned));
    // A password such as `postgres` is also the name of much else.
    let rare = Redactor::new(secrets.iter().filter(|secret| !masks_a_word(secret)));
    let any = Redactor::new(&secrets);
    let has = |redactor: &Result<Redactor, _>, text: &str| {
        !redactor.as_ref().is_ok_and(|redactor| redactor.redact(text.as_bytes()) == text.as_bytes())
    };
    let mut undescribed = Vec::new();
    for (address, variable) in sketch.all_mut() {
        if variable.written(&address).is_some_and(|written| has(&rare, &written)) {
            variable.is_secret |= said.is_secret(&address.key) != Some(false);
        }
        let is_of_a_secret = variable.is_secret;
        let is_unsafe =
            |text: &mut String| has(&any, text) || may_hold_a_secret(text, is_of_a_secret);
        if variable.description.take_if(is_unsafe).is_some() {
            undescribed.push(address.key);
        }
    }
    let what = "the comments of these may hold a secret, so they are left out";
    sketch.notes.extend(listing(what, BTreeSet::from_iter(undescribed)));
    let repeating = sketch.services.iter().filter(|(_, service)| has(&rare, &service.commands));
    let note = listing(
        "a command of these services has a secret in it, which varlace cannot change there",
        repeating.map(|(name, _)| name),
    );
    sketch.notes.extend(note);
}

fn note_copies(sketch: &mut Sketch) {
    let mut by_text: BTreeMap<&str, Vec<Address>> = BTreeMap::new();
    for (address, variable) in sketch.all() {
        let is_surely_secret = variable.is_secret && names_a_secret(&address.key);
        if is_surely_secret && let Some(text) = variable.literal() {
            by_text.entry(text).or_default().push(address);
        }
    }
    let mut copies = Vec::from_iter(by_text.into_values().filter(|addresses| addresses.len() > 1));
    copies.sort();
    let what = "these secrets are equal, but nothing says that they are one, so they stay apart";
    sketch.notes.extend(copies.into_iter().filter_map(|addresses| listing(what, addresses)));
}
