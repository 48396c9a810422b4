use std::collections::BTreeMap;

use crate::access::Sight;
use crate::{Resource, VariableView, View};

impl Sight<'_> {
    pub(super) fn view(&self, mut view: View) -> View {
        self.censor_tier(None, &mut view.shared);
        view.declarations.retain(|key, _| self.reads_shared(key));
        view.services.retain(|name, _| self.knows(name));
        for (name, service) in &mut view.services {
            self.censor_tier(Some(name), &mut service.file);
            self.censor_tier(Some(name), &mut service.variables);
            if !self.reads_all_of(name) {
                let whole = std::mem::take(&mut service.settings);
                service.settings.kind = whole.kind;
                service.settings.injected = whole.injected;
                service.settings.declarations = whole.declarations;
            }
            service.settings.injected.retain(|key, _| self.reads(name, key));
            service.settings.declarations.retain(|key, _| self.reads(name, key));
        }
        view
    }

    fn censor_tier(&self, owner: Option<&str>, tier: &mut BTreeMap<String, VariableView>) {
        tier.retain(|key, _| self.access.may_read(Resource::variable(owner, key)));
        tier.values_mut().for_each(|variable| self.censor_variable(owner, variable));
    }
}
