use std::collections::BTreeMap;

use varlace_ast::MASK;

use crate::access::Sight;
use crate::{Difference, Effect, Resource, ServiceAction, ServiceDifference, Summary};

impl Sight<'_> {
    pub(crate) fn summary(&self, whole: Summary) -> Summary {
        let Summary { differences, services, mut redeploy, effects, mut blocked, warnings } = whole;
        let effects = self.effects(effects);
        for wave in &mut redeploy {
            wave.retain(|service| effects.contains_key(service));
        }
        redeploy.retain(|wave| !wave.is_empty());
        blocked.retain(|service| self.reads_all_of(service));
        Summary {
            differences: differences.into_iter().filter_map(|each| self.difference(each)).collect(),
            services: services.into_iter().filter_map(|each| self.service(each)).collect(),
            redeploy,
            effects,
            blocked,
            warnings: self.list(warnings),
        }
    }

    fn difference(&self, mut difference: Difference) -> Option<Difference> {
        let reads = |service: Option<&str>, key: &str| {
            self.access.may_read(Resource::variable(service, key))
        };
        let owner = difference.service.as_deref();
        if !reads(owner, &difference.key) {
            return None;
        }
        self.censor_text(owner, &mut difference.before);
        self.censor_text(owner, &mut difference.after);
        self.censor_address(&mut difference.from);
        difference.references.retain(|target| reads(target.service.as_deref(), &target.key));
        Some(difference)
    }

    fn service(&self, mut difference: ServiceDifference) -> Option<ServiceDifference> {
        if let Some(from) = difference.from.as_mut().filter(|from| !self.knows(from)) {
            MASK.clone_into(from);
        }
        let is_shown = match (&difference.service, difference.action) {
            (None, _) => true,
            (Some(service), ServiceAction::Updated) => self.reads_all_of(service),
            (Some(service), _) => self.knows(service),
        };
        is_shown.then_some(difference)
    }

    fn effects(&self, mut all: BTreeMap<String, Vec<Effect>>) -> BTreeMap<String, Vec<Effect>> {
        for (service, effects) in &mut all {
            effects.retain(|effect| self.reads(service, &effect.key));
            for effect in effects {
                effect.through.retain(|name| self.reads(&name.service, &name.key));
            }
        }
        all.retain(|service, effects| !effects.is_empty() || self.reads_all_of(service));
        all
    }
}
