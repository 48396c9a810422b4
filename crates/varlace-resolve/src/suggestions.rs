use std::collections::HashMap;

use varlace_ast::{Choices, ErrorKind};

use crate::Source;

/// Gives errors about unknown names the names that there are. It lists each set of names once.
#[derive(Debug, Default)]
pub struct Suggestions {
    services: Option<Choices>,
    keys: HashMap<String, Choices>,
}

impl Suggestions {
    /// Fills in the choices of `kind`, if it is about a service or a key.
    pub fn add_to<'a>(&mut self, kind: &mut ErrorKind, source: &impl Source<'a>) {
        match kind {
            ErrorKind::MissingService { choices, .. }
            | ErrorKind::UnknownHost { choices, .. }
            | ErrorKind::UnknownService { choices, .. } => {
                let list = || source.services().into_iter().collect();
                *choices = self.services.get_or_insert_with(list).clone();
            }
            ErrorKind::MissingKey { target, choices }
            | ErrorKind::UnknownKey { target, choices } => {
                let Some(service) = target.service().shown() else { return };
                let list = || source.keys(service).into_iter().flatten().collect();
                *choices = self.keys.entry(service.to_owned()).or_insert_with(list).clone();
            }
            _ => {}
        }
    }
}
