//! A `.env` file's lines, and a project of one such file alone.

use std::collections::{BTreeMap, BTreeSet};

use varlace::{Address, Dialect};

use super::interpolation::{self, Operation, Part, Use};
use super::scope::{Binding, Scope};
use super::sketch::{Content, Sketch, Variable};
use super::{bad_import, listing, piece};
use crate::formats::{Text, check_not_encrypted, is_surely_a_key, lines};
use crate::{Result, Source};

const SERVICE: &str = "app";

/// One line with a key.
pub(super) struct Entry {
    pub(super) key: String,
    /// `None` if the key stands alone.
    pub(super) value: Option<Vec<Part>>,
    pub(super) description: Option<String>,
    /// Whether no later line has this key.
    pub(super) is_last: bool,
}

/// The lines of a file, whose values `read` reads. One that may be the rest of a pasted secret is only noted.
pub(super) fn entries(
    source: &Source,
    sketch: &mut Sketch,
    read: impl Fn(&Text) -> Option<Vec<Part>>,
) -> Result<Vec<Entry>> {
    let lines = lines(source, &sketch.dialect)?;
    let last = BTreeMap::from_iter(
        lines.iter().filter(|line| line.value.is_some()).map(|line| (line.key, line.number)),
    );
    let mut entries = Vec::new();
    for line in &lines {
        let place = format!("{}:{}", source.name, line.number);
        let value = match &line.value {
            _ if !sketch.dialect.key.accepts(line.key) => {
                let rule = &sketch.dialect.key.description;
                sketch.notes.push(format!("{place} is left out, since a key is {rule}"));
                continue;
            }
            None if last.contains_key(line.key) => continue,
            None if !is_surely_a_key(line.key) => {
                sketch.notes.push(format!("{place} is left out, since it has no `=`"));
                continue;
            }
            None => None,
            Some(value) => {
                check_not_encrypted(source, line.number, &value.text)?;
                let malformed = || bad_import(format!("{place}: this has a malformed ${{…}}"));
                Some(read(value).ok_or_else(malformed)?)
            }
        };
        entries.push(Entry {
            key: line.key.to_owned(),
            value,
            description: super::comments::description(&line.comments),
            is_last: last.get(line.key).is_none_or(|&number| number == line.number),
        });
    }
    Ok(entries)
}

/// Reads a value in which a `$` counts only where `expands` says so of its offset.
pub(super) fn parse(value: &Text, mut expands: impl FnMut(usize) -> bool) -> Option<Vec<Part>> {
    let mut escaped = String::new();
    for (at, character) in value.text.char_indices() {
        escaped.push(character);
        if character == '$' && !(value.dollars.binary_search(&at).is_ok() && expands(at)) {
            escaped.push('$');
        }
    }
    interpolation::parse(&escaped)
}

/// No program says how this file is read. So a `$` is text, unless it plainly stands for a variable.
pub(super) fn read(source: &Source) -> Result<Sketch> {
    let mut sketch = Sketch::new(Dialect::standard());
    let keys = BTreeSet::from_iter(lines(source, &sketch.dialect)?.iter().map(|line| line.key));
    let leniently = |value: &Text| {
        let parts = parse(value, |at| stands_for_a_variable(&value.text, at, &keys));
        parts.or_else(|| parse(value, |_| false))
    };
    let entries = entries(source, &mut sketch, leniently)?;
    if entries.is_empty() {
        return Err(bad_import(format!("{} has no variables", source.name))
            .with_help("is it the right file?"));
    }

    let mut scope = Scope::default();
    // A line may use a later one, as most readers allow.
    for entry in entries.iter().filter(|entry| entry.is_last) {
        let variable = Some(Address::new(Some(SERVICE), &entry.key));
        let binding = match &entry.value {
            Some(parts) if !parts.is_empty() => {
                Binding::Value(Vec::from_iter(variable.map(piece::Piece::reference)))
            }
            value => Binding::Absent { variable, is_set: value.is_some() },
        };
        scope.bindings.insert(entry.key.clone(), binding);
    }
    let mut earlier: BTreeMap<String, Binding> = BTreeMap::new();
    let mut of_the_shell = Vec::new();
    for entry in entries {
        let address = Address::new(Some(SERVICE), &entry.key);
        // In its own line, a key means an earlier line's value, or else the shell's.
        let is_first = !earlier.contains_key(&entry.key);
        let own = scope.bindings.remove(&entry.key);
        scope.bindings.extend(earlier.remove_entry(&entry.key));
        let content = match &entry.value {
            None => Content::Optional,
            Some(parts) if insists_on(parts, &entry.key) => Content::Required,
            Some(parts) if is_first && builds_on(parts, &entry.key) => {
                of_the_shell.push(address);
                Content::Optional
            }
            Some(parts) => Content::Value(scope.pieces(parts, &address)?),
        };
        scope.bindings.extend(own.map(|own| (entry.key.clone(), own)));
        let variable = Variable { description: entry.description, ..Variable::new(content) };
        if entry.is_last {
            sketch.insert(SERVICE, &entry.key, variable);
        } else {
            earlier.insert(entry.key, Binding::of_line(variable.pieces(), None));
        }
    }
    sketch.notes.extend(scope.notes());
    let what = "these build on the shell's own value, so they are left to the shell";
    sketch.notes.extend(listing(what, of_the_shell));
    let unexpanded = sketch.all().filter(|(_, variable)| seems_to_expand(variable));
    let what =
        "a `$` stays text in these, since it is in single quotes or names no key of the file";
    let note = listing(what, unexpanded.map(|(address, _)| address));
    sketch.notes.extend(note);
    if ["example", "sample", "template", "dist"].iter().any(|word| source.name.ends_with(word)) {
        sketch.notes.push(format!(
            "{} is a sample, so replace its secrets with `varlace set`",
            source.name
        ));
    }
    Ok(sketch)
}

fn stands_for_a_variable(text: &str, at: usize, keys: &BTreeSet<&str>) -> bool {
    let (before, rest) =
        (text.get(..at).unwrap_or_default(), text.get(at + 1..).unwrap_or_default());
    let Some(inside) = rest.strip_prefix('{') else {
        return !before.ends_with('$') && keys.contains(interpolation::name_at(rest));
    };
    let name = interpolation::name_at(inside);
    let has_default = inside.strip_prefix(name).is_some_and(|after| after.starts_with(":-"));
    keys.contains(name) || has_default && !name.is_empty()
}

/// Whether it is `KEY=${KEY:?}`.
fn insists_on(parts: &[Part], key: &str) -> bool {
    matches!(parts, [Part::Use(used)] if used.name == key && used.operation == Operation::Required)
}

/// Whether it is as `PATH=$PATH:./bin`.
fn builds_on(parts: &[Part], key: &str) -> bool {
    let is_own = |used: &&Use| used.name == key && used.operation == Operation::Plain;
    interpolation::uses(parts).iter().any(is_own)
}

/// Whether its text has a `${`, or the name of one of the shell's variables, as `$HOME/.cache` has.
fn seems_to_expand(variable: &Variable) -> bool {
    piece::flat(variable.pieces()).split('$').skip(1).any(|rest| {
        rest.starts_with('{') || std::env::var_os(interpolation::name_at(rest)).is_some()
    })
}
