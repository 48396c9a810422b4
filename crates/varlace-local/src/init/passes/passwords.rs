//! A database's password becomes one variable, the database's own, to which its clients refer.
//!
//! To be equal is not enough: a key or a URL must also say that it is for that database.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use varlace::{Address, Kind};

use super::databases::passwords;
use super::hosts::{hosts_in, names_a_host};
use super::kinds::{KINDS, Marks};
use crate::init::piece::{self, Fallback, GAP, Piece, Reference};
use crate::init::sketch::{Content, Sketch, Variable};

const THIS_MACHINE: [&str; 2] = ["localhost", "127.0.0.1"];

struct Password {
    address: Address,
    text: String,
    /// Its text in a URL.
    encoded: String,
    marks: &'static Marks,
    /// The names of its database. If there are none, any host may be that.
    hosts: Vec<String>,
}

/// What each variable resolves to.
type Texts = BTreeMap<Address, String>;

/// Where a database has `${NAME}` for its password, the two change places.
pub(super) fn move_to_databases(sketch: &mut Sketch) {
    for (home, _) in passwords(sketch) {
        move_default_to(sketch, &home);
        let old = sketch.holder(&home).clone();
        let is_in_a_group = old
            .service()
            .and_then(|name| sketch.services.get(name))
            .is_some_and(|service| service.settings.kind == Kind::Group);
        let Some(variable) = sketch
            .get_mut(&old)
            .filter(|variable| is_in_a_group && !matches!(variable.content, Content::Optional))
        else {
            continue;
        };
        let mut moved = std::mem::replace(variable, copy_of(&home));
        if let Some(variable) = sketch.get_mut(&home) {
            moved.description = moved.description.or(variable.description.take());
            moved.local = variable.local.take().or(moved.local);
            *variable = moved;
        }
        for reference in sketch.references_mut().filter(|reference| reference.target == old) {
            reference.target = home.clone();
        }
    }
}

/// Where it has `${NAME:-text}` and that name has no value, the text is its password. So it is for all who say the same.
fn move_default_to(sketch: &mut Sketch, home: &Address) {
    let Some(own) = sketch.get(home).and_then(Variable::whole_reference).cloned() else { return };
    let Some(Fallback::Text(text)) = &own.default else { return };
    let has_no_value =
        |name: &Variable| matches!(name.content, Content::Optional) && name.local.is_none();
    if text.is_empty() || !sketch.get(&own.target).is_some_and(has_no_value) {
        return;
    }
    let mut has_other_uses = false;
    for reference in sketch.references_mut().filter(|reference| reference.target == own.target) {
        if *reference == own {
            *reference = Reference::to(home.clone());
        } else {
            has_other_uses = true;
        }
    }
    if let Some(variable) = sketch.get_mut(home) {
        variable.content = Content::Value(piece::of_text(text));
    }
    if !has_other_uses && let Some(name) = sketch.get_mut(&own.target) {
        *name = copy_of(home);
    }
}

/// For Compose, which may have the name in a command.
fn copy_of(home: &Address) -> Variable {
    let description = Some(format!("Only a copy. To change it, change {home}."));
    Variable { description, ..Variable::reference(home.clone()) }
}

pub(super) fn link_clients(sketch: &mut Sketch) {
    let (known, texts) = (known_passwords(sketch), sketch.resolved(&Texts::new()));
    let mut own = BTreeSet::from_iter(passwords(sketch).into_iter().map(|(address, _)| address));
    own.extend(known.iter().map(|password| password.address.clone()));
    let is_own = |address: &Address| own.contains(address);
    for (address, text) in &texts {
        let holder = sketch.holder(address).clone();
        let Some(variable) = sketch.get(&holder).filter(|_| !is_own(address) && !is_own(&holder))
        else {
            continue;
        };
        let is_repeated = |password: &&Password| {
            variable.literal() == Some(&password.text) && is_key_for(password, address, &texts)
        };
        let by_key = choose(known.iter().filter(is_repeated), address, &texts);
        let flat = piece::flat(variable.pieces());
        let is_in_url = |password: &&Password| {
            !in_login(password, &flat).is_empty() && is_url_of(password, &address.key, text)
        };
        let replacements = match (by_key, choose(known.iter().filter(is_in_url), address, &texts)) {
            (Some(password), _) => {
                vec![(0..flat.len(), Piece::reference(password.address.clone()))]
            }
            (None, Some(password)) => in_login(password, &flat),
            (None, None) => continue,
        };
        if let Some(Content::Value(pieces)) =
            sketch.get_mut(&holder).map(|variable| &mut variable.content)
        {
            piece::replace(pieces, replacements);
        }
    }
}

fn known_passwords(sketch: &Sketch) -> Vec<Password> {
    let mut places = passwords(sketch);
    // One app alone has its database elsewhere. Its key for the password is then the one variable.
    if sketch.services.len() == 1 && places.is_empty() {
        for (address, _) in sketch.all() {
            let kinds = KINDS.iter().filter(|kind| {
                before_password(&address.key).is_some_and(|start| kind.is_named_in(&start))
            });
            places.extend(kinds.map(|kind| (address.clone(), kind)));
        }
    }
    let with_text = places.into_iter().filter_map(|(address, marks)| {
        let text = sketch.get(&address)?.literal()?.to_owned();
        let service = sketch.services.get(address.service()?)?;
        let hosts =
            if service.settings.kind == Kind::App { Vec::new() } else { service.hosts.clone() };
        Some(Password { address, encoded: encoded(&text), text, marks, hosts })
    });
    with_text.collect()
}

/// The start of a password's key, in upper case: `DB_` of `db_passwd`.
fn before_password(key: &str) -> Option<String> {
    let key = key.to_ascii_uppercase();
    ["PASSWORD", "PASSWD", "PASS", "PWD", "PW"]
        .iter()
        .find_map(|ending| key.strip_suffix(ending))
        .map(str::to_owned)
}

/// The resolved variables of the service that has `address`.
fn neighbours<'a>(
    address: &'a Address,
    texts: &'a Texts,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    let from_first = texts.range(Address::new(address.service(), "")..);
    let own = from_first.take_while(|(other, _)| other.service == address.service);
    own.map(|(other, text)| (other.key.as_str(), text.as_str()))
}

/// `DB_PASS` is for the host in `DB_HOST`. Without such a key, its own words must name the kind.
fn is_key_for(password: &Password, address: &Address, texts: &Texts) -> bool {
    let Some(start) = before_password(&address.key) else { return false };
    let is_its_host = |key: &str| {
        key.to_ascii_uppercase()
            .strip_prefix(&start)
            .is_some_and(|rest| !rest.contains('_') && names_a_host(rest))
    };
    let hosts = Vec::from_iter(
        neighbours(address, texts)
            .filter(|&(key, text)| is_its_host(key) && !hosts_in(key, text).is_empty()),
    );
    if hosts.is_empty() {
        return password.marks.is_named_in(&start);
    }
    hosts
        .iter()
        .any(|&(key, text)| has_host(password, key, text, password.marks.is_named_in(&start)))
}

fn is_url_of(password: &Password, key: &str, text: &str) -> bool {
    let scheme = text.split_once("://").map(|(scheme, _)| scheme);
    has_host(password, key, text, scheme.is_some_and(|scheme| password.marks.is_named_in(scheme)))
}

/// Whether a value names the database's host. This machine counts too, if the value `is_of_its_kind`.
fn has_host(password: &Password, key: &str, text: &str, is_of_its_kind: bool) -> bool {
    hosts_in(key, text).into_iter().filter_map(|range| text.get(range)).any(|host| {
        let may_be_it = password.hosts.is_empty() || THIS_MACHINE.contains(&host);
        password.hosts.iter().any(|own| own == host) || may_be_it && is_of_its_kind
    })
}

/// Of several equal passwords, the one of the database that the service names, and of the user that it names.
fn choose<'a>(
    candidates: impl Iterator<Item = &'a Password>,
    address: &Address,
    texts: &Texts,
) -> Option<&'a Password> {
    let mut candidates = Vec::from_iter(candidates);
    let first = candidates.first()?.address.service.clone();
    if candidates.iter().any(|password| password.address.service != first) {
        candidates.retain(|password| {
            neighbours(address, texts).any(|(key, text)| has_host(password, key, text, false))
        });
    }
    let database = candidates.first()?.address.service.clone();
    if candidates.iter().any(|password| password.address.service != database) {
        return None;
    }
    let is_root = match before_password(&address.key) {
        Some(start) => {
            let user = neighbours(address, texts)
                .find(|(key, _)| key.to_ascii_uppercase().starts_with(&format!("{start}USER")));
            start.contains("ROOT") || user.is_some_and(|(_, name)| name == "root")
        }
        None => {
            texts.get(address).is_some_and(|url| url.contains("root:") || url.contains("=root"))
        }
    };
    candidates.into_iter().min_by_key(|password| password.address.key.contains("ROOT") != is_root)
}

/// A reference for each place where a URL or a connection string has the password.
fn in_login(password: &Password, flat: &str) -> Vec<(std::ops::Range<usize>, Piece)> {
    let mut found = Vec::new();
    for (text, is_encoded) in [(&password.text, false), (&password.encoded, true)] {
        for (start, _) in flat.match_indices(text) {
            let end = start + text.len();
            let (before, after) =
                (flat.get(..start).unwrap_or_default(), flat.get(end..).unwrap_or_default());
            let is_login = before.ends_with(':') && after.starts_with('@');
            let is_field = before.ends_with("assword=")
                && (after.is_empty() || after.starts_with(['&', ';', ' ']));
            let reference = Reference { is_encoded, ..Reference::to(password.address.clone()) };
            if is_login || is_field {
                found.push((start..end, Piece::Reference(reference)));
            }
        }
    }
    found
}

/// As the filter `urlencode` gives it.
fn encoded(text: &str) -> String {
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
pub(super) fn encode_in_urls(sketch: &mut Sketch) {
    let texts = sketch.resolved(&Texts::new());
    let locals = Texts::from_iter(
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
