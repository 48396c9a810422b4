//! Problems as one caller may see them.

use varlace_ast::{Chain, Choices, ErrorKind, Name, Target};

use super::{Cause, ChangeError, Problem, Problems};
use crate::access::Sight;
use crate::{Forbidden, Resource, Tier};

impl Sight<'_> {
    pub(crate) fn problems(&self, problems: Problems) -> Problems {
        Problems { errors: self.list(problems.errors), warnings: self.list(problems.warnings) }
    }

    /// Those that lie in what the caller may not read become one, which has no place.
    pub(crate) fn list(&self, problems: Vec<Problem>) -> Vec<Problem> {
        let mut shown = Vec::new();
        let mut placeless: Option<Problem> = None;
        for problem in problems {
            match (self.censored(problem), &mut placeless) {
                (Ok(problem), _) => shown.push(problem),
                (Err(problem), None) => placeless = Some(problem),
                (Err(problem), Some(first)) => first.0.breaks.extend(problem.0.breaks),
            }
        }
        if let Some(problem) = &mut placeless {
            problem.0.breaks.sort_unstable();
            problem.0.breaks.dedup();
        }
        shown.into_iter().chain(placeless).map(|problem| self.reworded(problem)).collect()
    }

    pub(crate) fn problem(&self, problem: Problem) -> Problem {
        self.reworded(self.censored(problem).unwrap_or_else(|placeless| placeless))
    }

    /// For a name that the caller has asked about, and that does not exist.
    pub(crate) fn unknown(&self, mut problem: Problem) -> Problem {
        self.censor_cause(&mut problem.0.cause, &|_| true);
        self.reworded(problem)
    }

    fn reworded(&self, problem: Problem) -> Problem {
        problem.worded_for(self.scope, Some(self.access))
    }

    /// The problem less what may not be named. `Err` is what stands for it if its place is among that.
    fn censored(&self, mut problem: Problem) -> Result<Problem, Problem> {
        let reads = |name: &Name| self.reads(&name.service, &name.key);
        // What is wrong with a change itself must be said, even to one who may only write there.
        let is_of_a_change = problem.change().is_some() && problem.chain().is_empty();
        let may_name = |resource: Resource<'_>| {
            self.access.may_read(resource) || is_of_a_change && self.access.may_write(resource)
        };
        let start = problem.chain().names().first().filter(|name| reads(name)).cloned();
        let fields = &mut problem.0;
        fields.breaks.retain(reads);
        if !fields.chain.names().iter().all(reads) {
            fields.chain = Chain::default();
        }
        fields.blocks.take_if(|service| !self.knows(service));

        let is_place_shown = match (fields.service.as_deref(), fields.key.as_deref()) {
            (None, None) => true,
            (Some(service), None) => may_name(Resource::Service(service)),
            (service, Some(key)) if may_name(Resource::variable(service, key)) => true,
            (_, Some(key))
                if fields.tier == Some(Tier::Shared) && may_name(Resource::Shared(key)) =>
            {
                fields.service = None;
                true
            }
            _ => false,
        };
        if !is_place_shown {
            let mut placeless = Problem::new(self.unnamed(&fields.cause)).of_change(fields.change);
            placeless.0.breaks = std::mem::take(&mut fields.breaks);
            if placeless.0.breaks.is_empty() {
                placeless.0.breaks.extend(start);
            }
            return Err(placeless);
        }
        if !self.censor_cause(&mut fields.cause, &may_name) {
            fields.cause = self.unnamed(&fields.cause).into();
            fields.code = fields.cause.code().into();
        }
        Ok(problem)
    }

    /// What is said in place of a cause that cannot be told.
    fn unnamed(&self, cause: &Cause) -> ChangeError {
        match cause {
            Cause::Change(ChangeError::Forbidden(Forbidden::Read(_))) => {
                ChangeError::Forbidden(Forbidden::Read("all that this changes".to_owned()))
            }
            Cause::Change(ChangeError::Forbidden(_)) => {
                ChangeError::Forbidden(Forbidden::Write("all that this changes".to_owned()))
            }
            Cause::Change(ChangeError::StaleReview { .. }) => ChangeError::StaleReview {
                what: "something that you may not read has changed".to_owned(),
            },
            _ if self.scope.before().is_some() => ChangeError::DisturbsHidden,
            _ => ChangeError::FaultInHidden,
        }
    }

    /// Narrows the suggestions of a cause, and says whether the rest of it may be told.
    fn censor_cause(&self, cause: &mut Cause, may_name: &dyn Fn(Resource<'_>) -> bool) -> bool {
        let may_name_variable =
            |name: &Name| may_name(Resource::Variable(&name.service, &name.key));
        let may_name_target = |target: &Target| {
            let name = target.service().shown().zip(target.key().shown());
            name.is_none_or(|(service, key)| may_name(Resource::Variable(service, key)))
        };
        match cause {
            Cause::Language(ErrorKind::MissingService { target, choices }) => {
                retain(choices, |service| self.knows(service));
                may_name_target(target)
            }
            Cause::Language(
                ErrorKind::MissingKey { target, choices }
                | ErrorKind::UnknownKey { target, choices },
            ) => {
                retain(choices, |key| self.reads(target.service().as_str(), key));
                may_name_target(target)
            }
            // The caller has named these, and access has let that pass.
            Cause::Language(
                ErrorKind::UnknownHost { choices, .. } | ErrorKind::UnknownService { choices, .. },
            ) => {
                retain(choices, |service| self.knows(service));
                true
            }
            Cause::Change(ChangeError::UnknownSharedKey { choices, .. }) => {
                retain(choices, |key| self.reads_shared(key));
                true
            }
            Cause::Language(ErrorKind::Cycle { chain } | ErrorKind::TooDeep { chain, .. }) => {
                chain.names().iter().all(may_name_variable)
            }
            Cause::Change(
                ChangeError::FileNamesOld { target, .. } | ChangeError::RawInUrl { target, .. },
            ) => may_name_variable(target),
            Cause::Language(ErrorKind::KeyAsText { word, service }) => {
                let key = word.as_str();
                may_name(Resource::variable(service.as_deref(), key))
                    || word.shown().is_none()
                        && service.as_deref().is_none_or(|name| self.knows(name))
            }
            Cause::Change(ChangeError::KeyExists { owner, key }) => {
                self.scope.environment.service(owner).is_none()
                    || may_name(Resource::Variable(owner, key))
            }
            _ => true,
        }
    }
}

fn retain(choices: &mut Choices, is_kept: impl Fn(&str) -> bool) {
    *choices = choices.names().iter().filter(|name| is_kept(name)).collect();
}
