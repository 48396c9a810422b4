//! `add_service` and `remove_service`.

use super::Draft;
use crate::environment::Owner;
use crate::{AddService, ChangeError, Kind, Problem, Service};

const LONGEST_SLUG: usize = 128;

impl Draft<'_> {
    pub(super) fn add_service(&mut self, add: AddService) -> Result<(), Problem> {
        let AddService { service: name, kind, port, domains, branch, host } = add;
        self.check_new_name(&name)?;
        let service = Service { kind, port, domains, branch, host, ..Service::default() };
        if service
            .domains
            .iter()
            .chain(&service.branch)
            .chain(&service.host)
            .any(|text| text.contains('\0'))
        {
            self.refuse(Problem::new(ChangeError::NulInSetting).in_service(&name));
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

    pub(super) fn remove_service(&mut self, name: &str) -> Result<(), Problem> {
        self.existing(name)?;
        self.environment.remove_service(name);
        self.log.writes.remove(&Owner::Service(name.to_owned()));
        self.log.writes.remove(&Owner::File(name.to_owned()));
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
