use serde::{Deserialize, Serialize};

use super::{Referenced, Step, references};
use crate::Settings;

/// One service that a change set adds, removes, renames or updates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ServiceDifference {
    /// What happens to it. One that is both renamed and updated is listed for each.
    pub action: ServiceAction,
    /// Its name, the new one if it is renamed. `None` is the environment itself, which is only updated.
    pub service: Option<String>,
    /// Its old name, if it is renamed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// The names of the settings that change, if it is updated.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<String>,
    /// All of its settings afterwards, if it is added or updated. The environment has only `host` and `declarations`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Settings>,
    /// If it is an app that comes to inherit, the references of the shared values that it gains.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<Referenced>,
}

/// What happens to a service.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServiceAction {
    /// It is gone.
    Removed,
    /// It has another name.
    Renamed,
    /// It was not there before.
    Added,
    /// Some of its settings change.
    Updated,
}

impl ServiceDifference {
    fn new(action: ServiceAction, service: Option<&String>) -> Self {
        Self {
            action,
            service: service.cloned(),
            from: None,
            settings: Vec::new(),
            after: None,
            references: Vec::new(),
        }
    }

    fn updated(
        service: Option<&String>,
        settings: impl IntoIterator<Item = &'static str>,
        after: Settings,
    ) -> Self {
        let settings = settings.into_iter().map(str::to_owned).collect();
        Self { settings, after: Some(after), ..Self::new(ServiceAction::Updated, service) }
    }
}

/// In an order in which a host can carry them out.
pub(super) fn of(step: Step<'_>) -> Vec<ServiceDifference> {
    let (before, edits) = (step.before.environment(), step.edits);
    let mut all = Vec::new();
    all.extend(
        edits.removed.iter().map(|name| ServiceDifference::new(ServiceAction::Removed, Some(name))),
    );
    for (from, to) in &edits.renamed {
        all.push(ServiceDifference {
            from: Some(from.clone()),
            ..ServiceDifference::new(ServiceAction::Renamed, Some(to))
        });
    }
    for (name, settings) in &edits.added {
        let added = ServiceDifference::new(ServiceAction::Added, Some(name));
        all.push(ServiceDifference { after: Some(settings.clone()), ..added });
    }

    if let Some(new) = &edits.heading {
        let mut after = Settings::default();
        after.host.clone_from(&new.host);
        after.declarations.clone_from(&new.declarations);
        all.push(ServiceDifference::updated(None, new.differences(&before.heading()), after));
    }
    let former = edits.former_services(before);
    for (name, new) in &edits.updated {
        let Some(old) = former(name) else { continue };
        all.push(ServiceDifference::updated(Some(name), old.differences(new), new.clone()));
    }
    for difference in all.iter_mut().filter(|difference| difference.after.is_some()) {
        if let Some(name) = &difference.service {
            difference.references = references::inherited(step, name);
        }
    }
    all
}
