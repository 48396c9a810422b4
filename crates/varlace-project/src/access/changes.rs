//! What each change names. It is judged before it is made, so that no other error says what exists.

use super::declarations::admit_declaration;
use super::{Forbidden, Resource, Sight};
use crate::{Change, ChangeError, Kind, Problem, Set, Settings};

pub(crate) fn admit_change(sight: &Sight<'_>, change: &Change) -> Result<(), Problem> {
    match change {
        Change::Set(Set { service, key, .. })
        | Change::SetFrom { service, key, .. }
        | Change::Unset { service, key, .. }
        | Change::Require { service, key }
        | Change::Rotate { service, key } => {
            sight.check_write(Resource::variable(service.as_deref(), key))
        }
        Change::Declare { service, key, .. } => admit_declaration(sight, service.as_deref(), key),
        Change::AddService(add) => {
            admit_settings(sight, &add.service, !add.settings.injected.is_empty())?;
            // Its variables reference each other.
            match add.settings.kind {
                Kind::Database(_) => sight.check_read(Resource::Service(&add.service)),
                _ => Ok(()),
            }
        }
        Change::UpdateService(update) => match &update.service {
            Some(service) => admit_settings(sight, service, !update.injected.is_empty()),
            None => sight.check_write(Resource::Environment),
        },
        Change::RemoveService { service } => sight.check_write_all(service, service),
        Change::Install(_) => {
            let mut services = change.services().into_iter();
            services.try_for_each(|service| sight.check_write(Resource::Service(service)))
        }
        Change::RenameService { service, to } => admit_rename(sight, service, to),
        Change::RenameKey { service, key, to } => [key, to].into_iter().try_for_each(|key| {
            let variable = Resource::variable(service.as_deref(), key);
            sight.check_write(variable)?;
            sight.check_read(variable)
        }),
        _ => Err(Problem::new(ChangeError::UnknownChange)),
    }
}

/// A rename takes values to a name that others read, and has references name that.
pub(super) fn admit_rename(sight: &Sight<'_>, service: &str, to: &str) -> Result<(), Problem> {
    for name in [service, to] {
        sight.check_write_all(name, service)?;
        sight.check_read_all(name, service)?;
    }
    Ok(())
}

/// Declarations are judged key by key, and apart from this.
pub(super) fn admit_update(
    sight: &Sight<'_>,
    service: &str,
    old: Option<&Settings>,
    new: &Settings,
) -> Result<(), Problem> {
    if old.is_some_and(|old| old.differences(new) == ["declarations"]) {
        return Ok(());
    }
    let changes_injected = old.map_or(!new.injected.is_empty(), |old| old.injected != new.injected);
    admit_settings(sight, service, changes_injected)
}

fn admit_settings(sight: &Sight<'_>, service: &str, changes_injected: bool) -> Result<(), Problem> {
    sight.check_write(Resource::Service(service))?;
    if changes_injected && !sight.access.may_inject() {
        return Err(Forbidden::Injected.problem().in_service(service));
    }
    Ok(())
}
