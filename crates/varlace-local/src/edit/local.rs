//! `set --local`, `unset --local` and `run --set`.

use std::collections::BTreeMap;

use varlace::dialect::WriteChecks;
use varlace::{Address, Options, Plan, Variable};

use super::gate::{Draft, Editor};
use super::values::{Changed, Value, as_change};
use crate::local::{LocalFile, Overrides};
use crate::{Error, Loaded, Result};

impl Loaded<'_> {
    /// With these values over all else. They are checked as those of `set` are, and stored nowhere.
    pub fn with_values(self, values: &[Value]) -> Result<Self> {
        if values.is_empty() {
            return Ok(self);
        }
        let (values, plan) = self.plan_overrides(values)?;
        let overrides = Overrides { values, location: None, environment: plan.into_environment() };
        Ok(Self { overrides: Some(overrides), ..self })
    }

    /// All that would lie over the committed values, and the plan that leads there.
    fn plan_overrides(&self, values: &[Value]) -> Result<(BTreeMap<Address, Variable>, Plan)> {
        let mut all = self.overrides.as_ref().map(|old| old.values.clone()).unwrap_or_default();
        all.extend(self.evaluated(values)?);
        let plan = self.project.engine.compare(self.environment(), &self.overlaid(&all)?)?;
        Ok((all, plan))
    }

    /// The variables that these values are stored as.
    pub(super) fn evaluated(&self, values: &[Value]) -> Result<BTreeMap<Address, Variable>> {
        let changes = values.iter().map(|value| as_change(self, value));
        let after =
            self.project.engine.evaluate(self.environment(), changes, Options::default())?;
        let mut variables = BTreeMap::new();
        for Value { address, .. } in values {
            if let Some(variable) = after.stored(address) {
                variables.insert(address.clone(), variable.clone());
            }
        }
        Ok(variables)
    }
}

pub(super) fn draft_local<'a>(
    environment: &'a str,
    loaded: &Loaded<'_>,
    values: &[Value],
) -> Result<(Draft<'a>, Changed)> {
    let (mut all, plan) = loaded.plan_overrides(values)?;
    let mut file = LocalFile::read(loaded.project, environment)?;
    for (address, variable) in values.iter().filter_map(|value| all.remove_entry(&value.address)) {
        file.put(&loaded.state, &address, variable);
    }
    let local = vec![(environment, file.render(loaded.project)?)];
    let mut changed = Changed::new(loaded, values, plan);
    // A committed secret is still there beneath it.
    changed.replaced.retain(|address| loaded.local().any(|local| local == address));
    Ok((Draft { local, ..Draft::default() }, changed))
}

impl Editor {
    /// It refuses nothing that it would break, since it is the way out of a local value that is broken.
    pub(super) fn unset_local(self, environment: &str, address: &Address) -> Result<Plan> {
        let (project, loaded) = (self.project(), self.load_unless_lost(environment)?);
        let mut file = LocalFile::read(project, environment)?;
        let as_it_stands = |file: &LocalFile| {
            let overlaid = loaded.overlaid(&file.values(&loaded.state));
            overlaid.unwrap_or_else(|_| loaded.committed.clone())
        };
        let before = as_it_stands(&file);
        if !file.remove(&loaded.state, address) {
            let message = format!("you have no local value of {address} in {environment}");
            return Err(Error::new("unknown_key", message)
                .with_help("`varlace list` shows those that you have"));
        }
        let only_warn = Options::default().checks(WriteChecks::Values);
        let plan = project.engine.compare_with(&before, &as_it_stands(&file), only_warn)?;
        let local = vec![(environment, file.render(project)?)];
        self.save(Draft { local, ..Draft::default() }).map(|()| plan)
    }
}
