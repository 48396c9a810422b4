//! Whether a change set is refused says whether a value fits a declaration. So to declare a variable
//! is to read it.

use super::{Forbidden, Resource, Sight};
use crate::{Address, Edits, Environment, Kind, Problem};

pub(super) fn admit_declaration(
    sight: &Sight<'_>,
    service: Option<&str>,
    key: &str,
) -> Result<(), Problem> {
    let variable = Resource::variable(service, key);
    sight.check_write(variable)?;
    sight.check_read(variable)?;
    if service.is_some() {
        return Ok(());
    }
    // It holds for an app's own value too, and one that does not inherit may come to.
    let mut apps = sight.scope.environment.services().filter(|(_, app)| app.kind == Kind::App);
    if apps.all(|(name, _)| sight.reads(name, key)) {
        return Ok(());
    }
    Err(Forbidden::Read("this key in every app".to_owned())
        .problem()
        .in_variable(&Address::new(None, key)))
}

/// The refusals of each declaration that `edits` alter.
pub(super) fn forbidden_declarations(
    sight: &Sight<'_>,
    before: &Environment,
    edits: &Edits,
) -> Vec<Problem> {
    let altered = edits.redeclared(before).into_iter();
    altered.filter_map(|each| admit_declaration(sight, each.service, each.key).err()).collect()
}
