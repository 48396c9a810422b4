use std::collections::BTreeMap;

use varlace_ast::MASK;

use crate::access::Sight;
use crate::{
    Difference, Effect, Plan, Referenced, Resource, ServiceAction, ServiceDifference, Summary,
};

impl Sight<'_> {
    pub(crate) fn summary(&self, plan: &Plan) -> Summary {
        let Summary { mut differences, services, mut redeploy, effects, mut blocked, warnings } =
            plan.summary().clone();
        let (before, after) = (plan.before().environment(), plan.environment());
        let formers = plan.edits().former_names();
        for difference in &mut differences {
            let address = difference.address();
            let former = address.renamed(&formers);
            // If a service is removed and another renamed to its name, the text is that of one of these.
            for old in [before.stored(&former), before.stored(&address)] {
                self.censor_hosts(old, &mut difference.before);
            }
            self.censor_hosts(after.stored(&address), &mut difference.after);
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
        let reads = |target: &Referenced| {
            self.access.may_read(Resource::variable(target.service.as_deref(), &target.key))
        };
        difference.references.retain(reads);
        if let Some(name) = &difference.service {
            difference.references.retain(|_| self.reads_all_of(name));
            difference.after.take_if(|_| !self.reads_all_of(name));
            if let Some(settings) = &mut difference.after {
                settings.injected.retain(|key, _| self.reads(name, key));
            }
        }
        if let Some(settings) = &mut difference.after {
            let service = difference.service.as_deref();
            settings
                .declarations
                .retain(|key, _| self.access.may_read(Resource::variable(service, key)));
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
