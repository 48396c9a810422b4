use std::collections::BTreeMap;

use varlace_resolve::Source;

use crate::access::Sight;
use crate::{Resource, Tier, VariableView, View};

impl Sight<'_> {
    pub(super) fn view(&self, mut view: View) -> View {
        self.censor_tier(None, &mut view.shared);
        view.declarations.retain(|key, _| self.reads_shared(key));
        view.services.retain(|name, _| self.knows(name));
        for (name, service) in &mut view.services {
            self.censor_tier(Some(name), &mut service.file);
            self.censor_tier(Some(name), &mut service.variables);
            service.other_keys = self.keys_with_hidden_source(name);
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

    fn keys_with_hidden_source(&self, service: &str) -> Vec<String> {
        let is_hidden = |key: &str| match self.scope.environment.variable(service, key) {
            Some((tier, _)) => tier == Tier::Shared && !self.reads_shared(key),
            None => !self.reads_all_of(service) && self.scope.dialect.injected.contains_key(key),
        };
        let mut keys = self.scope.keys(service).unwrap_or_default();
        keys.retain(|key| self.reads(service, key) && is_hidden(key));
        keys.into_iter().map(str::to_owned).collect()
    }

    fn censor_tier(&self, owner: Option<&str>, tier: &mut BTreeMap<String, VariableView>) {
        tier.retain(|key, _| self.access.may_read(Resource::variable(owner, key)));
        for variable in tier.values_mut() {
            self.censor_variable(owner, variable);
        }
    }
}
