//! A write of several files, all or none.
//!
//! The files are put in place one by one, and the last of them decides. Until it is there, the write
//! has not happened: readers see the old texts, and the next writer restores them. So nothing is ever
//! carried forward into files that git or an editor has changed since.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::disk::{self, Target};
use super::{CONFIG, Texts, is_own_file};
use crate::{Error, Result, Source};

const JOURNAL: &str = ".varlace/pending";

#[derive(Serialize, Deserialize)]
struct Replacement {
    old: Option<String>,
    new: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Journal(BTreeMap<String, Replacement>);

impl Journal {
    /// What it takes to give the files these texts. One that has its text already is left out.
    pub(super) fn of(root: &Path, texts: Texts) -> Result<Self> {
        let mut journal = Self::default();
        for (name, new) in texts {
            let Some(old) = disk::read(root, &name)? else {
                journal.0.extend(new.is_some().then_some((name, Replacement { old: None, new })));
                continue;
            };
            if new.as_ref() != Some(&old.text) {
                let new = new.map(|text| old.styled(text));
                journal
                    .0
                    .insert(name, Replacement { old: Some(old.styled(old.text.clone())), new });
            }
        }
        Ok(journal)
    }

    /// The journal of a write that was cut off, or else an empty one.
    pub(super) fn left_in(root: &Path) -> Result<Self> {
        let Some(source) = disk::read(root, JOURNAL)? else { return Ok(Self::default()) };
        let mut journal: Self = serde_json::from_str(&source.text).map_err(|_| {
            Error::new("damaged_state", format!("{JOURNAL} is damaged")).with_help("delete it")
        })?;
        journal.0.retain(|name, _| is_own_file(name));
        Ok(journal)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Makes the write. If that fails, it has not happened, unless the error says otherwise.
    pub(super) fn write(&self, root: &Path) -> Result<()> {
        let Err(error) = self.put_all(root) else {
            // The write has happened, and the next one clears up if this cannot.
            let _ = clear(root);
            return Ok(());
        };
        let undone = self.written(root).and_then(|texts| restore(root, &texts));
        if undone.is_err() && self.has_happened(root)? {
            return Err(error.with_help("the files have the change, but a crash could lose it"));
        }
        Err(error.with_help("nothing was changed"))
    }

    /// The old texts of the files that a write which has not happened left changed.
    pub(super) fn to_restore(&self, root: &Path) -> Result<Texts> {
        if self.has_happened(root)? {
            return Ok(Texts::new());
        }
        let mut texts = self.written(root)?;
        for (name, Replacement { old, new }) in &self.0 {
            // Something else has taken the place of a state that was moved, so the moved one is all there is.
            if new.is_none() && !texts.contains_key(name) && !has(root, name, old.as_deref())? {
                texts.retain(|_, old| old.is_some());
            }
        }
        Ok(texts)
    }

    fn put_all(&self, root: &Path) -> Result<()> {
        for (name, replacement) in self.in_order() {
            Target::new(root, name).stage(replacement.new.as_deref())?;
        }
        if self.0.len() > 1 {
            let text = serde_json::to_string(self)
                .map_err(|error| Error::io("write", JOURNAL, &error.into()))?;
            Target::new(root, JOURNAL).write(Some(&text))?;
        }
        for (name, replacement) in self.in_order() {
            Target::new(root, name).put(replacement.new.as_deref())?;
        }
        Ok(())
    }

    /// A state is made before another goes. The config comes last, since it is what people edit.
    fn in_order(&self) -> Vec<(&String, &Replacement)> {
        let mut files: Vec<_> = self.0.iter().collect();
        files.sort_by_key(|(name, replacement)| (*name == CONFIG, replacement.new.is_none()));
        files
    }

    fn has_happened(&self, root: &Path) -> Result<bool> {
        let Some((name, last)) = self.in_order().pop() else { return Ok(true) };
        if has(root, name, last.old.as_deref())? {
            return Ok(false);
        }
        // It may have been edited since, but its staged text is gone only if that was put in place.
        Ok(has(root, name, last.new.as_deref())? || !Target::new(root, name).is_staged())
    }

    /// The old texts of the files that have exactly their new ones.
    fn written(&self, root: &Path) -> Result<Texts> {
        let mut texts = Texts::new();
        for (name, replacement) in &self.0 {
            if has(root, name, replacement.new.as_deref())? {
                texts.insert(name.clone(), replacement.old.clone());
            }
        }
        Ok(texts)
    }
}

fn has(root: &Path, name: &str, text: Option<&str>) -> Result<bool> {
    let expected = text.map(|text| Source::new(name, text).text);
    Ok(disk::read(root, name)?.map(|source| source.text) == expected)
}

/// Gives the files their old texts back, and clears up.
pub(super) fn restore(root: &Path, texts: &Texts) -> Result<()> {
    // In the reverse of their order, so that a cut here leaves a write that has not happened.
    let mut files: Vec<_> = texts.iter().rev().collect();
    files.sort_by_key(|(name, old)| (*name != CONFIG, old.is_none()));
    for (name, old) in files {
        Target::new(root, name).write(old.as_deref())?;
    }
    clear(root)
}

/// The journal goes first, since it is read by what is still staged.
fn clear(root: &Path) -> Result<()> {
    let files = disk::list(root)?;
    if files.iter().any(|file| file == "pending") {
        Target::new(root, JOURNAL).write(None)?;
    }
    for file in files.iter().filter(|file| disk::is_leftover(file)) {
        disk::remove_if_there(&root.join(super::FOLDER).join(file))
            .map_err(|error| Error::io("remove", file, &error))?;
    }
    Ok(())
}
