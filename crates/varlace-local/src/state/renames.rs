//! The renames that a state has been through. By them, a line that a merge brings in under an old name
//! is known to be the newer value, and not a leftover or that of whatever has the name now.

use std::collections::BTreeSet;
use std::fmt;

use varlace::Link;

use super::names::{SHARED, decode, decode_service, encode, encode_dots};
use super::{Entry, State};
use crate::Address;
use crate::words::word;

/// `renamed SERVICE to NEW NUMBER`, or `renamed SERVICE.KEY to NEW NUMBER`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rename {
    /// Its place in the order, from 1. A line that is written under the old name later says so.
    pub(super) number: u32,
    pub(crate) old: Old,
    pub(crate) new: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Old {
    Service(String),
    Key(Address),
}

impl Rename {
    pub(super) fn parse(words: &[&str]) -> Option<Self> {
        let &["renamed", old, "to", new, number] = words else { return None };
        let old = match old.split_once('.') {
            Some((service, key)) => {
                Old::Key(Address::from((decode_service(service)?, decode(key)?)))
            }
            None => Old::Service(decode(old)?),
        };
        Some(Self { number: number.parse().ok()?, old, new: decode(new)? })
    }

    /// Where it moves `address`, if it does.
    fn target(&self, address: &Address) -> Option<Address> {
        match &self.old {
            Old::Service(old) if address.service() == Some(old) => {
                Some(Address::new(Some(&self.new), &address.key))
            }
            Old::Key(old) if old == address => Some(Address::new(address.service(), &self.new)),
            Old::Service(_) | Old::Key(_) => None,
        }
    }

    /// The arguments of `varlace rename` that make it.
    pub(crate) fn arguments(&self) -> String {
        match &self.old {
            Old::Service(old) => format!("{} {}", word(old), word(&self.new)),
            Old::Key(Address { service: Some(service), key, .. }) => {
                let service = word(service);
                format!("{service}.{key} {service}.{}", self.new)
            }
            Old::Key(old) => format!("--shared {} {}", old.key, self.new),
        }
    }
}

/// Where `renames` move a variable in turn, with the first of them that does. `None` if it ends where it was.
pub(crate) fn follow<'a>(
    renames: impl Iterator<Item = &'a Rename>,
    address: &Address,
) -> Option<(&'a Rename, Address)> {
    let mut moved: Option<(&Rename, Address)> = None;
    for rename in renames {
        let (first, now) = moved.as_ref().map_or((rename, address), |(first, now)| (first, now));
        if let Some(next) = rename.target(now) {
            moved = Some((first, next));
        }
    }
    moved.filter(|(_, end)| end != address)
}

impl State {
    pub(crate) fn note_rename(&mut self, old: Old, new: &str) {
        let number = self.last_rename().saturating_add(1);
        self.renames.insert(Rename { number, old, new: new.to_owned() });
    }

    /// The number of its last rename, or 0.
    pub(crate) fn last_rename(&self) -> u32 {
        self.renames.last().map_or(0, |last| last.number)
    }

    /// Where the renames after that of `number` have moved `address`.
    pub(crate) fn renamed_since(&self, number: u32, address: Address) -> Address {
        let later = self.renames.iter().filter(|rename| rename.number > number);
        follow(later, &address).map_or(address, |(_, target)| target)
    }

    /// The renames of which an entry's writer may not have known.
    pub(crate) fn renames_after<'a>(
        &'a self,
        entry: &Entry,
    ) -> impl Iterator<Item = &'a Rename> + use<'a> {
        let known = entry.facts().after;
        self.renames.iter().filter(move |rename| rename.number > known)
    }
}

/// The number of the last rename away from `address` or from a name that is `used`, or 0.
pub(super) fn last_rename(
    renames: &BTreeSet<Rename>,
    address: Option<&Address>,
    used: impl Iterator<Item = Address>,
) -> u32 {
    let mut names = Vec::from_iter(address.cloned());
    for used in used {
        names.extend([Address::new(None, &used.key), used]);
    }
    let moves_one = |rename: &&Rename| names.iter().any(|name| rename.target(name).is_some());
    renames.iter().rev().find(moves_one).map_or(0, |rename| rename.number)
}

/// What the links of a value at `holder` name. A host name has an empty key.
pub(crate) fn linked<'a>(
    holder: &'a Address,
    links: impl IntoIterator<Item = &'a Link>,
) -> impl Iterator<Item = Address> {
    links.into_iter().filter_map(|link| match link {
        Link::Variable { service, key, .. } => {
            Some(Address::new(service.as_deref().or(holder.service()), key))
        }
        Link::Host(service) => Some(Address::new(Some(service), "")),
        _ => None,
    })
}

impl fmt::Display for Rename {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let old = match &self.old {
            Old::Service(service) => encode_dots(service),
            Old::Key(old) => {
                format!(
                    "{}.{}",
                    old.service().map_or(SHARED.to_owned(), encode_dots),
                    encode(&old.key)
                )
            }
        };
        write!(f, "renamed {old} to {} {}", encode(&self.new), self.number)
    }
}
