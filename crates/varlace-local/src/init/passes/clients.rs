//! Where a client repeats a database's password, it gets a reference to that.
//!
//! To be equal is not enough: a key or a URL must also say that it is for that database.

use std::collections::{BTreeMap, BTreeSet};

use varlace::{Address, Kind};

use super::databases::passwords;
use super::hosts::{hosts_in, names_a_host};
use super::kinds::{KINDS, Marks};
use super::urls::encoded;
use crate::init::piece::{self, Piece, Reference};
use crate::init::sketch::{Content, Sketch};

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

pub(super) fn link(sketch: &mut Sketch) {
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
