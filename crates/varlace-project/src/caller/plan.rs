use std::collections::BTreeMap;

use varlace_ast::MASK;

use crate::access::Sight;
use crate::{Difference, Effect, Plan, Resource, ServiceAction, ServiceDifference, Summary};

impl Sight<'_> {
    pub(crate) fn summary(&self, plan: &Plan) -> Summary {
        let Summary { mut differences, services, mut redeploy, effects, mut blocked, warnings } =
            plan.summary().clone();
        let variables = plan.edits().compared(plan.before().environment(), plan.environment());
        for (difference, (_, old, new)) in differences.iter_mut().zip(variables) {
            self.censor_hosts(old, &mut difference.before);
            self.censor_hosts(new, &mut difference.after);
        }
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
        self.censor_address(&mut difference.was_from);
        difference.references.retain(|target| reads(target.service.as_deref(), &target.key));
        Some(difference)
    }

    fn service(&self, mut difference: ServiceDifference) -> Option<ServiceDifference> {
        if let Some(from) = difference.from.as_mut().filter(|from| !self.knows(from)) {
            MASK.clone_into(from);
        }
        if let Some(name) = &difference.service {
            difference.after.take_if(|_| !self.reads_all_of(name));
            if let Some(settings) = &mut difference.after {
                settings.injected.retain(|key, _| self.reads(name, key));
            }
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
