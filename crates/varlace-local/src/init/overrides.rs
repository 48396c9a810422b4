//! What an override file changes, as the tables of one environment.
//!
//! The project is sketched twice: from the first file alone, which is the base, and from all of them.
//! So an override's `DEBUG=true` does not reach production.

use std::collections::BTreeSet;

use toml_edit::Key;
use varlace::Address;

use super::config::value;
use super::listing;
use super::sketch::{Content, Service, Sketch, Variable};

impl Sketch {
    /// The tables that turn `base` into this sketch in `environment`.
    pub(super) fn overrides(&self, base: &Sketch, environment: &str) -> String {
        let mut text = String::new();
        for name in BTreeSet::from_iter(self.services.keys().chain(base.services.keys())) {
            let (settings, lines) = match (base.services.get(name), self.services.get(name)) {
                (Some(old), Some(new)) => (port(old, new), self.changed_lines(name, old, new)),
                (_, new) => (format!("enabled = {}\n", new.is_some()), String::new()),
            };
            let table =
                format!("environments.{}.services.{}", Key::new(environment), Key::new(name));
            if !settings.is_empty() {
                text += &format!("\n[{table}]\n{settings}");
            }
            if !lines.is_empty() {
                text += &format!("\n[{table}.env]\n{lines}");
            }
        }
        text
    }

    fn changed_lines(&self, name: &str, old: &Service, new: &Service) -> String {
        let database = self.dialect.database(&new.settings);
        let absent = Variable::new(Content::Optional);
        let mut lines = String::new();
        for key in BTreeSet::from_iter(old.variables.keys().chain(new.variables.keys())) {
            let address = Address::new(Some(name), key);
            let line = |variable: &Variable, database| {
                Some(value(&address, variable, database)?.to_string())
            };
            let (old, new) = (old.variables.get(key), new.variables.get(key).unwrap_or(&absent));
            // Over a line of the base, even a kind's own password must be spelt out.
            if old.and_then(|old| line(old, database)) != line(new, database)
                && let Some(line) = line(new, None)
            {
                lines += &format!("{} = {line}\n", Key::new(key));
            }
        }
        lines
    }

    /// Takes `base` for the base of the config, unless no environment's table could lead from it to this.
    pub(super) fn lay_over(&mut self, base: Option<Sketch>) {
        let keeps_its_kind = |(name, old): (&String, &Service)| {
            self.services.get(name).is_none_or(|new| new.settings.kind == old.settings.kind)
        };
        let Some(base) = base.filter(|base| base.services.iter().all(keeps_its_kind)) else {
            let note = "the first Compose file is no such project by itself, so the values of the \
                others are in the base of the config. Read them before you add an environment";
            self.notes.push(note.to_owned());
            return;
        };
        let mut unstored = Vec::new();
        for (address, old) in base.all().filter(|(_, old)| old.is_secret) {
            let new = self.get(&address).and_then(|new| new.written(&address));
            if old.written(&address).is_some_and(|old| Some(old) != new) {
                unstored.push(address);
            }
        }
        let what = "an override replaces these secrets, so they are not stored. Keep their files until another environment has them";
        self.notes.extend(listing(what, unstored));
        self.base = Some(Box::new(base));
    }
}

fn port(old: &Service, new: &Service) -> String {
    match new.settings.port {
        Some(port) if old.settings.port != Some(port) => format!("port = {port}\n"),
        _ => String::new(),
    }
}
