//! The state as text. Each entry is one line that stands alone, so that git can merge the file.

use std::collections::BTreeSet;
use std::sync::Arc;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use varlace::seal::{Key, SealError, Sealed};
use varlace::{Address, Draw};

use super::{Entry, Slot, State};
use crate::{Error, Location, Result, Source};

const HEADER: &str = "varlace state ";
const SHARED: &str = "*";
const ENCODED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'*').add(b'#');

impl Slot {
    /// The start of its line: `SERVICE KEY set` or `SERVICE KEY CALL#N`. The entry is bound to it.
    pub(super) fn label(&self) -> String {
        let encode = |text: &str| utf8_percent_encode(text, ENCODED).to_string();
        let kind = self
            .draw
            .as_ref()
            .map_or("set".to_owned(), |Draw { call, nth }| format!("{}#{nth}", encode(call)));
        format!(
            "{} {} {kind}",
            self.address.service.as_deref().map_or(SHARED.to_owned(), encode),
            encode(&self.address.key)
        )
    }

    fn parse(service: &str, key: &str, kind: &str) -> Option<Self> {
        let decode = |text: &str| percent_decode_str(text).decode_utf8().ok().map(String::from);
        let service = if service == SHARED { None } else { Some(decode(service)?) };
        let draw = match kind.split_once('#') {
            Some((call, nth)) => Some(Draw { call: decode(call)?, nth: nth.parse().ok()? }),
            None if kind == "set" => None,
            None => return None,
        };
        Some(Self { address: Address::from((service, decode(key)?)), draw })
    }
}

impl State {
    pub(crate) fn parse(environment: &str, source: &Arc<Source>) -> Result<Self> {
        let name = &source.name;
        let newer = || {
            Error::new("newer_format", format!("{name} is in a newer format"))
                .with_help("upgrade varlace")
        };
        let damaged = |line: usize| {
            Error::new("damaged_state", format!("{name}:{line}: this line is cut short or damaged"))
                .with_help("restore it from git")
        };
        let lines =
            || (1..).zip(source.text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        let formats: Vec<&str> =
            lines().filter_map(|(_, line)| line.strip_prefix(HEADER)).collect();
        if formats.iter().any(|format| format.parse::<u32>().is_ok_and(|format| format > 1)) {
            return Err(newer());
        }

        let (mut state, mut clashes, mut is_in_conflict) =
            (Self::empty(environment), BTreeSet::new(), false);
        let mut has_markers = false;
        for (number, line) in lines() {
            match *line.split_whitespace().take(5).collect::<Vec<_>>() {
                [marker @ ("<<<<<<<" | "|||||||" | "=======" | ">>>>>>>"), ..] => {
                    (has_markers, is_in_conflict) = (true, marker != ">>>>>>>");
                }
                ["varlace", "state", "1"] => {}
                ["key", id] if id.len() == 16 && id.bytes().all(|c| c.is_ascii_hexdigit()) => {
                    if state.key_id.replace(id.to_owned()).is_some() {
                        clashes.insert("`key`".to_owned());
                    }
                }
                [service, key, kind, sealed] => {
                    let slot = Slot::parse(service, key, kind).ok_or_else(|| damaged(number))?;
                    let sealed = sealed.parse().map_err(|error| match error {
                        SealError::NewerFormat { .. } => newer(),
                        _ => damaged(number),
                    })?;
                    let start = line.as_ptr().addr() - source.text.as_ptr().addr();
                    state.lines.insert(slot.clone(), Location::new(source, start..start));
                    if state.entries.insert(slot.clone(), Entry::Locked(sealed)).is_some()
                        || is_in_conflict
                    {
                        clashes.insert(slot.address.to_string());
                    }
                }
                _ => return Err(damaged(number)),
            }
        }
        if has_markers || !clashes.is_empty() {
            let names = Vec::from_iter(clashes).join(", ");
            let markers = if has_markers { ", and delete git's marker lines" } else { "" };
            return Err(Error::new(
                "conflict",
                format!("{name} has a merge conflict over {names}"),
            )
            .with_help(format!("keep one line for each{markers}")));
        }
        if formats.is_empty() || state.key_id.is_none() {
            Err(damaged(1 + formats.len()))
        } else {
            Ok(state)
        }
    }

    /// The file's text. New entries are sealed with `key`.
    pub(crate) fn render(&self, key: &Key) -> Result<String> {
        let line = |(slot, entry): (&Slot, &Entry)| {
            let label = slot.label();
            Ok(match entry {
                Entry::Locked(sealed) | Entry::Open(sealed, _) => format!("{label} {sealed}\n"),
                Entry::New(value) => {
                    format!("{label} {}\n", Sealed::new(value, key, &[&self.environment, &label])?)
                }
            })
        };
        let lines: BTreeSet<String> = self.entries.iter().map(line).collect::<Result<_>>()?;
        Ok(format!("{HEADER}1\nkey {}\n\n{}", key.id(), String::from_iter(lines)))
    }
}
