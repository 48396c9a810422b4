use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Difference, Effect, ServiceDifference, differences, effects, services};
use crate::apply::Renames;
use crate::problem::List;
use crate::scope::Scope;
use crate::verify::Impact;
use crate::{ChangeError, Edits, Problem, Snapshot};

/// What a [`Plan`](crate::Plan) says. It holds no text of a secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Summary {
    /// The stored variables that are added, changed and removed, masked.
    pub differences: Vec<Difference>,
    /// The services that are added, removed, renamed and updated.
    pub services: Vec<ServiceDifference>,
    /// The services whose resolved bytes change, in waves.
    pub redeploy: Vec<Vec<String>>,
    /// For each of those, the keys that change, and through what.
    pub effects: BTreeMap<String, Vec<Effect>>,
    /// The services that the changes reach and that cannot be released after them.
    pub blocked: Vec<String>,
    /// What the dialect let through, and what a database will not notice.
    pub warnings: Vec<Problem>,
}

/// The step from one state to the next.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub(crate) before: &'a Snapshot,
    pub(crate) after: &'a Snapshot,
    pub(crate) edits: &'a Edits,
    pub(crate) renames: &'a Renames,
}

impl<'a> Step<'a> {
    /// The warnings get their words from `scope`.
    pub(crate) fn summary(
        self,
        impact: &Impact<'a>,
        blocked: Vec<String>,
        mut warnings: List,
        scope: Scope<'_>,
    ) -> Summary {
        let effects = effects::of(self, impact, &blocked);
        for (service, effects) in &effects {
            self.warn_of_first_start(service, effects, &mut warnings);
        }
        let redeploy = match effects.len() {
            // One service needs no order, which may take a pass over the graph to find.
            0 | 1 => effects.keys().map(|service| vec![service.clone()]).collect(),
            _ => self.after.order().waves(effects.keys().map(String::as_str)),
        };
        Summary {
            differences: differences::of(self),
            services: services::of(self),
            redeploy,
            effects,
            blocked,
            warnings: warnings.finish(scope),
        }
    }

    fn warn_of_first_start(self, service: &str, effects: &[Effect], warnings: &mut List) {
        let started = self.before.environment().service(self.renames.former_service(service));
        let Some(database) =
            started.and_then(|started| self.before.engine().dialect().database(started))
        else {
            return;
        };
        for effect in effects.iter().filter(|effect| database.read_once.contains(&effect.key)) {
            let warning = Problem::new(ChangeError::FirstStartOnly);
            warnings.push_always(warning.seen_by(self.after.environment(), service, &effect.key));
        }
    }
}
