//! What a change set does, as points that can be compared with those of a later day.
//!
//! Staged change sets store them, so the same plan must give the same points in every release.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use varlace_ast::Excerpt;
use varlace_model::Fingerprint;

use super::reach;
use crate::{Action, Address, Plan, Problem, Settings, Tier, Variable};

/// One thing that a change set does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Point {
    aspect: Aspect,
    service: Option<String>,
    key: Option<String>,
    detail: Vec<Option<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "snake_case")]
enum Aspect {
    /// The names of the project and the environment.
    Environment,
    Removes,
    /// The former name, if the service is renamed.
    Adds,
    /// A setting's name, with its text before and after.
    Sets,
    /// Hashes of what is stored before and after, in the file or not.
    Writes,
    /// How a resolved value changes.
    Alters,
    /// Whether a variable that it brings into a service is secret.
    Reaches,
    /// A warning's code.
    Warns,
}

impl Point {
    fn new<'a>(
        aspect: Aspect,
        (service, key): (Option<&str>, Option<&str>),
        detail: impl IntoIterator<Item = Option<&'a str>>,
    ) -> Self {
        let owned = |text: Option<&str>| text.map(str::to_owned);
        let detail = detail.into_iter().map(owned).collect();
        Self { aspect, service: owned(service), key: owned(key), detail }
    }

    pub(super) fn new_service(&self) -> Option<&str> {
        self.service.as_deref().filter(|_| self.aspect == Aspect::Adds)
    }

    /// Whether a commit may do without it.
    pub(super) fn may_lapse(&self) -> bool {
        self.aspect == Aspect::Warns
    }

    /// In words, what differs if this point does.
    pub(super) fn what(&self) -> String {
        match (self.aspect, self.service.as_deref().map(Excerpt::from)) {
            (Aspect::Environment, _) => "the environment that it was staged for".into(),
            (Aspect::Removes | Aspect::Adds | Aspect::Sets, Some(service)) => {
                format!("what it does to the service {service}")
            }
            (Aspect::Removes | Aspect::Adds | Aspect::Sets, None) => {
                "what it does to the host pattern".into()
            }
            (Aspect::Writes, _) => "what it replaces or writes here".into(),
            (Aspect::Alters, _) => "its effect on this value".into(),
            (Aspect::Reaches, _) => "whether it brings this into a service, or as a secret".into(),
            (Aspect::Warns, _) => "what it is warned of".into(),
        }
    }

    pub(super) fn place(&self, problem: Problem) -> Problem {
        match (self.service.as_deref(), &self.key) {
            (service, Some(key)) => problem.in_variable(&Address::new(service, key)),
            (Some(service), None) => problem.in_service(service),
            (None, None) => problem,
        }
    }
}

pub(super) fn of(plan: &Plan) -> BTreeSet<Point> {
    let environment = plan.environment();
    let names = [Some(environment.project.as_str()), Some(environment.name.as_str())];
    let mut points = BTreeSet::from([Point::new(Aspect::Environment, (None, None), names)]);
    points.extend(of_services(plan));
    points.extend(of_variables(plan));
    for (service, effects) in plan.effects() {
        for effect in effects {
            let action = match effect.action {
                Action::Added => "added",
                Action::Changed => "changed",
                Action::Removed => "removed",
            };
            let place = (Some(service.as_str()), Some(effect.key.as_str()));
            points.insert(Point::new(Aspect::Alters, place, [Some(action)]));
        }
    }
    for ((service, key), is_secret) in reach::of(plan) {
        let detail = [is_secret.then_some("secret")];
        points.insert(Point::new(Aspect::Reaches, (Some(service), Some(key)), detail));
    }
    for warning in plan.warnings() {
        let place = (warning.service(), warning.key());
        points.insert(Point::new(Aspect::Warns, place, [Some(warning.code())]));
    }
    points
}

fn of_services(plan: &Plan) -> Vec<Point> {
    let (before, edits) = (plan.before().environment(), plan.edits());
    let mut points = Vec::new();
    if let Some(heading) = &edits.heading {
        let detail = [Some("host"), before.host.as_deref(), heading.host.as_deref()];
        points.push(Point::new(Aspect::Sets, (None, None), detail));
    }
    for name in &edits.removed {
        points.push(Point::new(Aspect::Removes, (Some(name), None), []));
    }
    let formers = edits.former_names();
    for name in edits.added.keys().chain(edits.renamed.values()) {
        let former = formers.get(name.as_str()).copied();
        points.push(Point::new(Aspect::Adds, (Some(name), None), [former]));
    }
    for (name, new) in edits.added.iter().chain(&edits.updated) {
        let former = formers.get(name.as_str()).copied().unwrap_or(name);
        let old = before.service(former).filter(|_| !edits.added.contains_key(name));
        let (old, new) = (old.map(|old| texts(old)).unwrap_or_default(), texts(new));
        for setting in old.keys().chain(new.keys()) {
            let [old, new] = [&old, &new].map(|texts| texts.get(setting).map(String::as_str));
            if old != new {
                points.push(Point::new(
                    Aspect::Sets,
                    (Some(name), None),
                    [Some(&**setting), old, new],
                ));
            }
        }
    }
    points
}

/// Each setting that has a value. They are apart, so that a change to one does not stop that of another.
fn texts(settings: &Settings) -> BTreeMap<String, String> {
    let all = [
        ("kind", Some(settings.kind.to_string())),
        ("port", settings.port.map(|port| port.to_string())),
        ("domains", (!settings.domains.is_empty()).then(|| settings.domains.join("\0"))),
        ("branch", settings.branch.clone()),
        ("host", settings.host.clone()),
        ("inherit", Some(settings.inherit.to_string())),
    ];
    let given = all.into_iter().filter_map(|(name, text)| Some((name.to_owned(), text?)));
    let injected =
        settings.injected.iter().map(|(key, text)| (format!("injected {key}"), text.clone()));
    given.chain(injected).collect()
}

fn of_variables(plan: &Plan) -> Vec<Point> {
    let hash = |variable: &Variable| String::from(Fingerprint::of_variable(variable));
    let mut points = Vec::new();
    for (address, old, new) in
        plan.edits().compared(plan.before().environment(), plan.environment())
    {
        let (old, new) = (old.map(hash), new.map(hash));
        let file = (address.tier() == Tier::File).then_some("file");
        let place = (address.service(), Some(address.key.as_str()));
        points.push(Point::new(Aspect::Writes, place, [old.as_deref(), new.as_deref(), file]));
    }
    points
}
