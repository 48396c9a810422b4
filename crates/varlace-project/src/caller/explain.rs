use std::collections::HashMap;

use varlace_ast::Name;

use crate::access::Sight;
use crate::{Explained, Explanation, Tier};

impl Sight<'_> {
    /// It walks the sources again, since what lies behind an unreadable one would say how that is built.
    pub(super) fn explanation(&self, whole: Explanation) -> Explanation {
        let mut stack = Vec::from_iter(whole.sources.first().map(|source| source.name.clone()));
        let mut unvisited: HashMap<Name, Explained> =
            whole.sources.into_iter().map(|source| (source.name.clone(), source)).collect();
        let mut sources = Vec::new();
        while let Some(name) = stack.pop() {
            let Some(mut source) = unvisited.remove(&name) else { continue };
            self.censor_source(&mut source);
            stack.extend(source.references.iter().rev().cloned());
            sources.push(source);
        }
        let problem = whole.problem.map(|problem| self.problem(problem));
        Explanation { value: whole.value, problem, sources }
    }

    fn censor_source(&self, source: &mut Explained) {
        let Name { service, key } = &source.name;
        source.references.retain(|name| self.reads(&name.service, &name.key));
        source.shadows.retain(|shadow| shadow.tier != Tier::Shared || self.reads_shared(key));
        let shadows = source.shadows.iter_mut().map(|shadow| (shadow.tier, &mut shadow.variable));
        for (tier, variable) in shadows.chain([(source.tier, &mut source.variable)]) {
            // What is injected is text, whatever it looks like.
            if tier != Tier::Injected {
                self.censor_variable(Some(service), variable);
            }
        }
    }
}
