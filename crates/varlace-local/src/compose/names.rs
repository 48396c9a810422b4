//! Slugs for the services and groups of a Compose project.

use std::collections::BTreeSet;

use super::COMPOSE_GROUP;

const LONGEST: usize = 100;
const RESERVED: [&str; 2] = ["inputs", COMPOSE_GROUP];

pub(crate) struct Names(BTreeSet<String>);

impl Names {
    /// A name that is a slug already is kept for its service.
    pub(crate) fn new<'a>(services: impl Iterator<Item = &'a String>) -> Self {
        let kept = services.filter(|name| is_kept(name)).cloned();
        Self(kept.chain(RESERVED.map(str::to_owned)).collect())
    }

    pub(crate) fn of_service(&mut self, name: &str) -> String {
        if is_kept(name) { name.to_owned() } else { self.free(name) }
    }

    /// A slug like `wanted` that nothing has yet.
    pub(crate) fn free(&mut self, wanted: &str) -> String {
        let slug = slug(wanted);
        let (mut name, mut number) = (slug.clone(), 1_usize);
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{slug}-{number}");
        }
        name
    }
}

fn is_kept(name: &str) -> bool {
    !RESERVED.contains(&name) && slug(name) == name
}

fn slug(name: &str) -> String {
    let letters = name
        .chars()
        .take(LONGEST)
        .map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' });
    match String::from_iter(letters).trim_matches('-') {
        "" => "service".to_owned(),
        slug => slug.to_owned(),
    }
}
