//! `declare`, and the declarations that follow a rename.

use std::collections::BTreeSet;

use super::Draft;
use crate::verify::shape;
use crate::{Address, Declaration, Declarations, Problem};

impl Draft<'_> {
    pub(super) fn declare(
        &mut self,
        address: &Address,
        declaration: Declaration,
    ) -> Result<(), Problem> {
        self.check_address(address);
        shape::check_declaration(&declaration)
            .map_err(|error| Problem::new(error).in_variable(address))?;
        if !self.dialect.key.accepts(&address.key) {
            return Ok(());
        }
        let Some(declarations) = self.declarations_mut(address.service()) else { return Ok(()) };
        if declaration.is_empty() {
            declarations.remove(&address.key);
        } else {
            declarations.insert(address.key.clone(), declaration);
        }
        Ok(())
    }

    /// Moves the variable's declaration, and those of the `readers`, which see that variable.
    pub(super) fn rename_declarations(
        &mut self,
        from: &Address,
        to: &str,
        readers: &BTreeSet<String>,
    ) {
        let readers = readers.iter().map(|reader| Some(reader.as_str()));
        for service in readers.chain([from.service()]) {
            if self.environment.own_declarations(service).contains_key(&from.key)
                && let Some(declarations) = self.declarations_mut(service)
                && let Some(declaration) = declarations.remove(&from.key)
            {
                declarations.insert(to.to_owned(), declaration);
            }
        }
    }

    fn declarations_mut(&mut self, service: Option<&str>) -> Option<&mut Declarations> {
        let Some(name) = service else { return Some(&mut self.environment.declarations) };
        self.log.touch(name);
        Some(&mut self.environment.service_mut(name)?.settings.declarations)
    }
}
