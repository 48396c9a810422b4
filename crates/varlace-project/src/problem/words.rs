//! Gives a problem its suggestions and its message.

use itertools::Itertools;
use varlace_ast::{ErrorKind, Excerpt, Name};
use varlace_redact::is_harmless;
use varlace_resolve::Suggestions;

use super::cause::in_brackets;
use super::{Cause, ChangeError, Problem};
use crate::scope::Scope;
use crate::{Access, Resource};

impl Problem {
    /// Gives a problem that stands alone its suggestions and its message.
    pub(crate) fn finished(self, scope: Scope<'_>) -> Self {
        self.suggesting(scope, &mut Suggestions::default()).worded(scope)
    }

    pub(super) fn suggesting(mut self, scope: Scope<'_>, suggestions: &mut Suggestions) -> Self {
        if let Cause::Language(kind) = &mut self.0.cause {
            suggestions.add_to(kind, &scope);
        }
        self
    }

    /// Gives the problem its message.
    pub(crate) fn worded(self, scope: Scope<'_>) -> Self {
        self.worded_for(scope, None)
    }

    /// The same, with no help that names what `access` may not read.
    pub(super) fn worded_for(mut self, scope: Scope<'_>, access: Option<&dyn Access>) -> Self {
        if let Some(service) = self.unknown_service().filter(|service| scope.is_staged(service)) {
            self.0.cause = ChangeError::StagedService { service: service.into() }.into();
            self.0.code = self.0.cause.code().into();
        }
        self.0.environment.clone_from(&scope.environment.name);
        self.hide_what_may_be_secret();
        self.word(scope, access);
        if let Some(message) = scope.dialect.wording.message(&self) {
            self.0.fault.clone_from(&message);
            self.0.help = None;
            self.0.message = message;
        }
        self
    }

    /// A value of the wrong shape is often a credential that nobody marked.
    fn hide_what_may_be_secret(&mut self) {
        let key = self.key().unwrap_or_default().to_owned();
        if let Cause::Language(ErrorKind::WrongShape { value, .. }) = &mut self.0.cause
            && !is_harmless(&key, value.as_str())
        {
            *value = Excerpt::new("", true);
        }
    }

    /// Gives it a message in varlace's own words.
    fn word(&mut self, scope: Scope<'_>, access: Option<&dyn Access>) {
        const MOST_NAMED: usize = 10;
        let place = match (self.service().map(Excerpt::from), self.key().map(Excerpt::from)) {
            (Some(service), Some(key)) => {
                format!("{service}.{key}{}: ", in_brackets(&self.description(scope)))
            }
            (None, Some(key)) => format!("shared variable {key}: "),
            (Some(service), None) if self.blocks().is_some() => format!("{service}: "),
            _ => String::new(),
        };
        let is_another =
            |name: &&Name| (self.service(), self.key()) != (Some(&name.service), Some(&name.key));
        let others: Vec<&Name> = self.breaks().iter().filter(is_another).collect();
        let named = others.iter().take(MOST_NAMED).join(", ");
        let reach = match others.len() {
            0 if self.chain().len() > 1 => format!(" (reached by {})", self.chain()),
            0 => String::new(),
            1..=MOST_NAMED => format!(" (this breaks {named})"),
            count => format!(" (this breaks {named} and {} more)", count - MOST_NAMED),
        };
        let fault = format!("{place}{}", self.cause());
        let help = self.help_for_absent_key(scope, access).or_else(|| self.help_for_mixup(scope));
        self.0.help = help.or_else(|| self.cause().help());
        self.0.message = match self.help() {
            Some(help) => format!("{fault}; {help}{reach}"),
            None => format!("{fault}{reach}"),
        };
        self.0.fault = fault + &reach;
    }

    /// What its variable is for, where the fix is to give that a value.
    fn description(&self, scope: Scope<'_>) -> Option<Excerpt> {
        let Cause::Language(ErrorKind::Unset | ErrorKind::WrongShape { .. }) = self.cause() else {
            return None;
        };
        let declaration = scope.environment.declaration(self.service(), self.key()?)?;
        declaration.description.as_deref().map(Excerpt::from)
    }

    /// For a key that a service lacks only because it is optional, or the app does not inherit.
    fn help_for_absent_key(&self, scope: Scope<'_>, access: Option<&dyn Access>) -> Option<String> {
        let Cause::Language(
            ErrorKind::MissingKey { target, .. } | ErrorKind::UnknownKey { target, .. },
        ) = self.cause()
        else {
            return None;
        };
        let (name, key) = (target.service().shown()?, target.key().shown()?);
        let is_referenced = matches!(self.cause(), Cause::Language(ErrorKind::MissingKey { .. }));
        if scope.environment.is_optional(Some(name), key) {
            let fix =
                if is_referenced { ", so the reference needs `| default(\"…\")`" } else { "" };
            return Some(format!("it is optional and has no value{fix}"));
        }
        let is_apart = !scope.environment.service(name)?.inherit
            && scope.environment.shared.contains_key(key)
            && access.is_none_or(|access| access.may_read(Resource::Shared(key)));
        is_apart.then(|| format!("it is shared, but {} has `inherit` turned off", target.service()))
    }

    /// For a filter that is written as a function, and a function that is written as a key.
    fn help_for_mixup(&self, scope: Scope<'_>) -> Option<String> {
        match self.cause() {
            Cause::Language(ErrorKind::UnknownFunction { name, .. }) => {
                let is_filter = scope.dialect.policy.filters.contains_key(name.shown()?);
                is_filter.then(|| format!("it is a filter, so write ${{{{ KEY | {name} }}}}"))
            }
            Cause::Language(ErrorKind::MissingKey { target, choices }) => {
                let key = target.key().shown().filter(|key| choices.nearest(key).is_none())?;
                let is_function = scope.dialect.rules.functions.contains_key(key)
                    && target.service().shown() == self.service();
                is_function.then(|| format!("for the function, write {key}()"))
            }
            _ => None,
        }
    }

    /// The service that it says does not exist.
    fn unknown_service(&self) -> Option<&str> {
        match self.cause() {
            Cause::Language(ErrorKind::MissingService { target, .. }) => target.service().shown(),
            Cause::Language(
                ErrorKind::UnknownHost { service, .. } | ErrorKind::UnknownService { service, .. },
            ) => service.shown(),
            _ => None,
        }
    }
}
