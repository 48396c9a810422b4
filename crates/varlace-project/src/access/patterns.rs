//! The patterns of [`Grants`](super::Grants).

use std::collections::BTreeMap;

use super::{InvalidGrant, Resource};

#[derive(Clone, Debug, Default)]
pub(super) struct Patterns {
    everything: bool,
    shared: Vec<Glob>,
    /// The keys of each service that is named in full.
    by_service: BTreeMap<String, Vec<Glob>>,
    /// The keys of the services whose names start so.
    by_start: Vec<(String, Glob)>,
}

#[derive(Clone, Debug)]
enum Glob {
    Whole(String),
    Start(String),
}

impl Glob {
    fn parse(text: &str) -> Option<Self> {
        let (name, has_star) = text.strip_suffix('*').map_or((text, false), |start| (start, true));
        if text.is_empty() || name.contains(['*', '?', ',', '!']) || text.trim() != text {
            return None;
        }
        Some(if has_star { Self::Start(name.into()) } else { Self::Whole(name.into()) })
    }

    /// `None` stands for all keys.
    fn covers(&self, key: Option<&str>) -> bool {
        match (self, key) {
            (Self::Whole(whole), _) => key == Some(whole),
            (Self::Start(start), Some(key)) => key.starts_with(start),
            (Self::Start(start), None) => start.is_empty(),
        }
    }
}

impl Patterns {
    pub(super) fn add(&mut self, pattern: &str) -> Result<(), InvalidGrant> {
        let invalid = || InvalidGrant::Pattern(pattern.into());
        if pattern == "*" {
            self.everything = true;
        } else if let Some(key) = pattern.strip_prefix("shared:") {
            self.shared.push(Glob::parse(key).ok_or_else(invalid)?);
        } else {
            match service_and_key(pattern).ok_or_else(invalid)? {
                (Glob::Whole(service), key) => {
                    self.by_service.entry(service).or_default().push(key)
                }
                (Glob::Start(start), key) => self.by_start.push((start, key)),
            }
        }
        Ok(())
    }

    pub(super) fn cover(&self, resource: Resource<'_>) -> bool {
        let (service, key) = match resource {
            _ if self.everything => return true,
            Resource::Environment => return false,
            Resource::Shared(key) => return self.shared.iter().any(|glob| glob.covers(Some(key))),
            Resource::Service(service) => (service, None),
            Resource::Variable(service, key) => (service, Some(key)),
        };
        self.by_service.get(service).into_iter().flatten().any(|glob| glob.covers(key))
            || self
                .by_start
                .iter()
                .any(|(start, glob)| service.starts_with(start) && glob.covers(key))
    }
}

fn service_and_key(pattern: &str) -> Option<(Glob, Glob)> {
    if let Some(quoted) = pattern.strip_prefix('"') {
        let (service, key) = quoted.split_once("\".")?;
        return Some((Glob::Whole(service.into()), Glob::parse(key)?));
    }
    let (service, key) = pattern.split_once('.')?;
    Glob::parse(service).zip(Glob::parse(key))
}
