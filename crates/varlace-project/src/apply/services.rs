//! `add_service`, `update_service` and `remove_service`.

use super::Draft;
use crate::{AddService, ChangeError, Kind, Problem, Service, UpdateService};

const LONGEST_SLUG: usize = 128;

impl Draft<'_> {
    pub(super) fn add_service(&mut self, add: AddService) -> Result<(), Problem> {
        let AddService { service: name, kind, port, domains, branch, host } = add;
        self.check_new_name(&name)?;
        let service = Service { kind, port, domains, branch, host, ..Service::default() };
        if let Err(problem) =
            check_settings(service.domains.iter().chain(&service.branch).chain(&service.host))
        {
            self.refuse(problem.in_service(&name));
        }
        let (dialect, kind) = (self.dialect, service.kind.clone());
        self.environment.insert_service(&name, service);
        self.log.moved.insert(name.clone());

        let Kind::Database(kind) = kind else { return Ok(()) };
        let Some(database) = dialect.databases.get(&kind) else {
            let choices =
                dialect.databases.keys().map(String::as_str).chain(["app", "group"]).collect();
            let error = ChangeError::UnknownKind { kind: kind.as_str().into(), choices };
            self.log.unknowable.insert(name.clone());
            return Err(Problem::new(error).in_service(&name));
        };
        self.add_database_variables(&name, database);
        Ok(())
    }

    pub(super) fn update_service(&mut self, update: UpdateService) -> Result<(), Problem> {
        let UpdateService { service: name, port, domains, branch, host } = update;
        let texts = [&branch, &host].into_iter().flatten().flatten();
        check_settings(domains.iter().flatten().flatten().chain(texts))?;
        let Some(name) = name else {
            if port.is_some() || domains.is_some() || branch.is_some() {
                return Err(Problem::new(ChangeError::SettingWithoutService));
            }
            if let Some(host) = host {
                (self.environment.host, self.log.all_moved) = (host, true);
            }
            return Ok(());
        };
        let service =
            self.environment.service_mut(&name).ok_or_else(|| Problem::no_service(&name))?;
        service.port = port.unwrap_or(service.port);
        if let Some(domains) = domains {
            service.domains = domains.unwrap_or_default();
        }
        service.branch = branch.unwrap_or_else(|| service.branch.take());
        service.host = host.unwrap_or_else(|| service.host.take());
        self.log.moved.insert(name);
        Ok(())
    }

    pub(super) fn remove_service(&mut self, name: &str) -> Result<(), Problem> {
        self.existing(name)?;
        self.environment.remove_service(name);
        self.log.remove_service(name);
        Ok(())
    }

    pub(super) fn existing(&self, name: &str) -> Result<&Service, Problem> {
        self.environment.service(name).ok_or_else(|| Problem::no_service(name))
    }

    /// Fails if the name is taken. One that is only invalid is refused, and the change goes on.
    pub(super) fn check_new_name(&mut self, name: &str) -> Result<(), Problem> {
        if self.environment.service(name).is_some() {
            return Err(
                Problem::new(ChangeError::ServiceExists { service: name.into() }).in_service(name)
            );
        }
        let is_slug = name.len() <= LONGEST_SLUG
            && name.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'-')
            && !name.is_empty()
            && name.trim_matches('-') == name;
        let invalid = |rule: &'static str| ChangeError::InvalidService { name: name.into(), rule };
        let error = if self.dialect.slugs && !is_slug {
            invalid(
                "use at most 128 lowercase letters, digits and hyphens, with no hyphen at either end",
            )
        } else if name.contains('\0') || self.dialect.syntax.spell_service(name).is_none() {
            invalid("no reference could name it, so choose another")
        } else if self.staged.contains(&name) {
            ChangeError::StagedService { service: name.into() }
        } else {
            return Ok(());
        };
        self.refuse(Problem::new(error).in_service(name));
        Ok(())
    }
}

fn check_settings<'a>(mut texts: impl Iterator<Item = &'a String>) -> Result<(), Problem> {
    if texts.any(|text| text.contains('\0')) {
        Err(Problem::new(ChangeError::NulInSetting))
    } else {
        Ok(())
    }
}
