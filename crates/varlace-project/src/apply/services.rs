//! `add_service`, `update_service` and `remove_service`.

use super::Draft;
use crate::verify::validity;
use crate::{ChangeError, Problem, Settings, UpdateService};

const LONGEST_SLUG: usize = 128;

impl Draft<'_> {
    pub(super) fn add_service(&mut self, name: &str, settings: Settings) -> Result<(), Problem> {
        self.check_new_name(name)?;
        if let Err(problem) = validity::check_texts(self.dialect, &settings) {
            self.refuse(problem.in_service(name));
        }
        for problem in validity::of_declarations(self.dialect, Some(name), &settings.declarations) {
            self.refuse(problem);
        }
        let kind = validity::check_kind(self.dialect, &settings);
        let database = self.dialect.database(&settings);
        self.environment.insert_service(name, settings.into());
        self.log.touch(name);
        self.log.added.insert(name.to_owned());
        self.log.moved.insert(name.to_owned());

        if let Err(problem) = kind {
            self.log.incomplete.insert(name.to_owned());
            return Err(problem.in_service(name));
        }
        if let Some(database) = database {
            self.add_database_variables(name, database);
        }
        Ok(())
    }

    pub(super) fn update_service(&mut self, update: UpdateService) -> Result<(), Problem> {
        let Some(name) = update.service.clone() else { return self.update_environment(update) };
        let mut given = update.clone().applied_to(Settings::default());
        given.kind =
            self.environment.service(&name).map(|old| old.kind.clone()).unwrap_or_default();
        validity::check_texts(self.dialect, &given).map_err(|problem| problem.in_service(&name))?;
        let service =
            self.environment.service_mut(&name).ok_or_else(|| Problem::no_service(&name))?;
        service.settings = update.applied_to(std::mem::take(&mut service.settings));
        self.log.touch(&name);
        self.log.moved.insert(name);
        Ok(())
    }

    fn update_environment(&mut self, mut update: UpdateService) -> Result<(), Problem> {
        let host = update.host.take();
        if update != UpdateService::default() {
            return Err(Problem::new(ChangeError::SettingWithoutService));
        }
        if let Some(host) = host {
            validity::check_no_nul(host.iter())?;
            self.environment.host = host;
            self.log.have_all_moved = true;
        }
        Ok(())
    }

    pub(super) fn remove_service(&mut self, name: &str) -> Result<(), Problem> {
        self.scope().service(name)?;
        self.environment.remove_service(name);
        self.log.remove_service(name);
        Ok(())
    }

    /// Fails if the name is taken. One that is only invalid is refused, and the change goes on.
    pub(super) fn check_new_name(&mut self, name: &str) -> Result<(), Problem> {
        if self.environment.service(name).is_some() {
            return Err(
                Problem::new(ChangeError::ServiceExists { service: name.into() }).in_service(name)
            );
        }
        let invalid = |rule: &'static str| ChangeError::InvalidService { name: name.into(), rule };
        let error = if self.dialect.slugs && !is_slug(name) {
            invalid(
                "use at most 128 lowercase letters, digits and hyphens, with no hyphen at either end",
            )
        } else if name.contains('\0') || self.dialect.syntax.spell_service(name).is_none() {
            invalid("no reference could name it, so choose another")
        } else if self.options.staged.contains(&name) {
            ChangeError::StagedService { service: name.into() }
        } else {
            return Ok(());
        };
        self.refuse(Problem::new(error).in_service(name));
        Ok(())
    }
}

fn is_slug(name: &str) -> bool {
    (1..=LONGEST_SLUG).contains(&name.len())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
        && name.trim_matches('-') == name
}
