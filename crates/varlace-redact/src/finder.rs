//! Finds the secrets in a log: in its bytes as they stand, and with their escapes undone.
//!
//! It takes both, since a `%` or a backslash before a secret makes its first bytes look like an escape.

use std::borrow::Cow;
use std::sync::Arc;

use crate::Redactor;
use crate::found::Found;
use crate::scan::{RECENT, Scan};
use crate::unescape::{BACKSPACE, Unescaper, WRAP};

pub(crate) struct Finder {
    as_written: Scan,
    unescaper: Unescaper,
    /// `None` while no escape is near, when it would only repeat the work of `as_written`.
    unescaped: Option<Scan>,
    /// Whether the log ends in a space that it has not searched, since that may start a [`WRAP`].
    space_waits: bool,
    space_starts_a_secret: bool,
    /// In positions of the log.
    pub(crate) found: Found,
}

impl Finder {
    pub(crate) fn new(redactor: Redactor) -> Self {
        Self {
            unescaper: Unescaper::new(Some(Arc::clone(&redactor.0.folds))),
            space_waits: false,
            space_starts_a_secret: redactor.0.space_starts_a_secret,
            as_written: Scan::new(redactor),
            unescaped: None,
            found: Found::default(),
        }
    }

    /// How many bytes it has searched.
    pub(crate) fn position(&self) -> u64 {
        self.as_written.position
    }

    pub(crate) fn read(&mut self, mut chunk: &[u8]) {
        if let (true, [BACKSPACE, rest @ ..]) = (self.space_waits, chunk) {
            self.space_waits = false;
            self.search(WRAP);
            chunk = rest;
        }
        self.stop_waiting();
        let before_space = chunk.strip_suffix(b" ");
        self.space_waits = before_space.is_some();
        self.search(before_space.unwrap_or(chunk));
    }

    /// Takes a last space for what it is.
    pub(crate) fn stop_waiting(&mut self) {
        if std::mem::take(&mut self.space_waits) {
            self.search(b" ");
        }
    }

    fn search(&mut self, chunk: &[u8]) {
        let text_position = self.unescaper.text_length;
        let text = self.unescaper.read(chunk);
        if self.unescaped.is_none() && matches!(text, Cow::Owned(_)) {
            let mut scan = self.as_written.clone();
            scan.position = text_position;
            self.unescaped = Some(scan);
        }
        self.as_written.read(chunk, &mut self.found);
        self.find_unescaped(|scan, found| scan.read(&text, found));

        let Some(scan) = &self.unescaped else { return };
        let undecided = scan.undecided().max(self.as_written.undecided());
        let needed_from = scan.position.saturating_sub(undecided.max(RECENT) as u64);
        let origins = &mut self.unescaper.origins;
        origins.forget_before(needed_from);
        let is_past_all_edits = origins.last_edit().is_none_or(|end| end < needed_from);
        if is_past_all_edits && self.unescaper.open_escape.is_empty() {
            self.unescaped = None;
        }
    }

    /// Finds what counts as a secret if the log ends here.
    pub(crate) fn find_at_end(&mut self) {
        self.stop_waiting();
        self.as_written.find_at_end(&mut self.found);
        // A whole line that ends with a phrase's first words was not cut off.
        if !self.unescaper.ends_in_fold() {
            self.find_unescaped(|scan, found| scan.find_at_end(found));
        }
    }

    /// Where the next secret can start at the earliest.
    pub(crate) fn decided(&self) -> u64 {
        let decided = self.position_before(Scan::undecided);
        let is_harmless = decided == self.position() && !self.space_starts_a_secret;
        decided + u64::from(self.space_waits && is_harmless)
    }

    /// How far the log may show during a pause.
    pub(crate) fn safe_to_show(&self) -> u64 {
        match &self.unescaped {
            Some(scan) if scan.unsafe_to_show() > 0 => self.position_before(Scan::unsafe_to_show),
            // Half an escape gives nothing away.
            _ => self.position() - self.as_written.unsafe_to_show() as u64,
        }
    }

    /// The position in the log that leaves out the `last` bytes of both scans.
    fn position_before(&self, last: fn(&Scan) -> usize) -> u64 {
        let start = |scan: &Scan| scan.position - last(scan) as u64;
        let unescaped =
            self.unescaped.as_ref().map(|scan| self.unescaper.origins.start(start(scan)));
        start(&self.as_written).min(unescaped.unwrap_or(u64::MAX))
    }

    /// Lets `find` look at the unescaped text, and moves what it finds to its place in the log.
    fn find_unescaped(&mut self, find: impl FnOnce(&mut Scan, &mut Found)) {
        let Some(scan) = &mut self.unescaped else { return };
        let mut found = Found::default();
        find(scan, &mut found);
        let in_log = found.stretches.into_iter().map(|text| self.unescaper.origins.stretch(text));
        self.found.stretches.extend(in_log);
        self.found.secrets.extend(found.secrets);
    }
}
