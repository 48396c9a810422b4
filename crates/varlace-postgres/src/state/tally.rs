//! Two sums over an environment's rows, which a write renews by the rows that it changes.

use std::hash::Hasher;

use siphasher::sip128::{Hasher128, SipHasher24};
use varlace::ast::{OPENER, Stored};
use varlace::{Declarations, Settings, Variable};
use varlace_model::Fingerprint;

use super::{Content, RowChange};
use crate::Row;
use crate::tables::columns_of;

// What the engine holds beside the texts, in bytes. The memory benchmark holds these against the heap.
const PER_SERVICE: usize = 2_200;
const PER_VARIABLE: usize = 200;
const PER_EXPRESSION: usize = 250;
const PER_SETTING: usize = 100;
const PER_DECLARATION: usize = 220;
const PER_TEXT: usize = 24;

#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    /// The sum of a keyed hash of each row. A seal shows that a row was written, and this that it is
    /// still meant: that none is missing, and none is an old copy.
    pub(crate) digest: u128,
    /// An estimate of the memory that the rows take in a snapshot.
    pub(crate) bytes: usize,
}

impl Tally {
    pub(crate) fn count(&mut self, salt: u128, change: &RowChange<'_>) {
        if let Some(new) = change.new {
            self.digest = self.digest.wrapping_add(hash(salt, &change.row, new));
            self.bytes += size(&change.row, new);
        }
        if let Some(old) = change.old {
            self.digest = self.digest.wrapping_sub(hash(salt, &change.row, old));
            self.bytes = self.bytes.saturating_sub(size(&change.row, old));
        }
    }
}

/// Digests are stored, so these bytes must never change.
fn hash(salt: u128, row: &Row, content: Content<'_>) -> u128 {
    let fingerprint = match content {
        Content::Settings(settings) => Fingerprint::of_settings(settings),
        Content::Variable(variable) => Fingerprint::of_variable(variable),
    };
    let mut hasher = SipHasher24::new_with_key(&salt.to_le_bytes());
    for field in columns_of(row).iter().chain([&fingerprint.into()]) {
        hasher.write(field.as_bytes());
        hasher.write(&[0xff]);
    }
    hasher.finish128().as_u128()
}

fn size(row: &Row, content: Content<'_>) -> usize {
    let name = match row {
        Row::Variable(address) => address.key.len(),
        Row::Service(name) => name.len(),
        _ => 0,
    };
    // The index has a name too.
    2 * name
        + match content {
            Content::Settings(settings) => size_of_settings(settings),
            Content::Variable(variable) => size_of_variable(variable),
        }
}

fn size_of_settings(settings: &Settings) -> usize {
    let injected = settings.injected.iter().flat_map(|(key, text)| [key, text]);
    let texts =
        settings.domains.iter().chain(&settings.branch).chain(&settings.host).chain(injected);
    let of_texts: usize = texts.map(|text| PER_SETTING + text.len()).sum();
    PER_SERVICE + of_texts + size_of_declarations(&settings.declarations)
}

pub(super) fn size_of_declarations(declarations: &Declarations) -> usize {
    let mut bytes = 0;
    for (key, declaration) in declarations {
        bytes += PER_DECLARATION + key.len();
        bytes += declaration.texts().map(|text| PER_TEXT + text.len()).sum::<usize>();
    }
    bytes
}

fn size_of_variable(variable: &Variable) -> usize {
    let outside = variable.outside().map_or(0, |address| PER_EXPRESSION + address.as_str().len());
    PER_VARIABLE + outside + variable.outline().map_or(0, size_of_value)
}

fn size_of_value(value: &Stored) -> usize {
    let references = value.text().matches(OPENER).count();
    let calls = value.produced().count();
    // With calls, it has its text again in parts, and their results twice.
    let copies = if calls == 0 { 1 } else { 3 };
    copies * value.text().len() + PER_EXPRESSION * (references + 2 * calls)
}
