//! What a change set does, as points that can be compared with those of a later day.
//!
//! Staged change sets store them, so the same plan must give the same points in every release.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use varlace_ast::Excerpt;
use varlace_model::{Fingerprint, Redeclared};

use super::reach;
use crate::{Action, Address, OutsideAddress, Plan, Problem, Settings, Tier, Variable};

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
    /// The service and the key of a reference that a variable or an app gains.
    References,
    /// How a resolved value changes.
    Alters,
    /// Whether a variable that it brings into a service is secret, and its outside address.
    Reaches,
    /// A warning's code.
    Warns,
    /// Hashes of a declaration before and after.
    Declares,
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

    /// What it is about. Two points with the same are one thing, changed.
    pub(super) fn subject(&self) -> impl Ord + use<'_> {
        (self.aspect, &self.service, &self.key)
    }

    /// In words, what has happened to it since the review.
    pub(super) fn what(&self, action: Action) -> String {
        let what = match (self.aspect, action) {
            (Aspect::Environment, _) => "it was staged for another environment",
            (Aspect::Removes | Aspect::Adds | Aspect::Sets, _) => match self.service.as_deref() {
                Some(service) => {
                    return format!("the service {} has changed", Excerpt::from(service));
                }
                None => "the host pattern has changed",
            },
            (Aspect::Writes, Action::Added) => "the change set would now write or remove this too",
            (Aspect::Writes, _) => "this has changed, or what would be written to it has",
            (Aspect::References, _) => "the references that it would add have changed",
            (Aspect::Alters, Action::Added) => "the change set would now alter this value too",
            (Aspect::Alters, _) => "the change set would no longer alter this value in that way",
            (Aspect::Reaches, Action::Added) => "what the change set references now leads to this",
            (Aspect::Reaches, Action::Removed) => "what it references no longer leads to this",
            (Aspect::Reaches, Action::Changed) => {
                "the change set leads to this, whose secrecy or outside address has changed"
            }
            (Aspect::Declares, _) => "its declaration has changed, or what would be declared has",
            (Aspect::Warns, _) => "the change set now gets a warning here",
        };
        what.to_owned()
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
    points.extend(of_references(plan));
    for Redeclared { service, key, old, new } in
        plan.edits().redeclared(plan.before().environment())
    {
        let [old, new] =
            [old, new].map(|each| each.map(Fingerprint::of_declaration).map(String::from));
        points.insert(Point::new(
            Aspect::Declares,
            (service, Some(key)),
            [old.as_deref(), new.as_deref()],
        ));
    }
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
    let dialect = plan.snapshot().engine().dialect();
    for ((service, key), variable) in reach::of(plan) {
        let is_secret = variable.is_some_and(|variable| dialect.own_secrecy(variable).is_secret());
        let address = variable.and_then(Variable::outside).map(OutsideAddress::as_str);
        let detail = [is_secret.then_some("secret"), address];
        points.insert(Point::new(Aspect::Reaches, (Some(service), Some(key)), detail));
    }
    for warning in plan.warnings() {
        let place = (warning.service(), warning.key());
        points.insert(Point::new(Aspect::Warns, place, [Some(warning.code())]));
    }
    points
}

fn of_references(plan: &Plan) -> Vec<Point> {
    let of_variables = plan.differences().iter().map(|variable| {
        ((variable.service.as_deref(), Some(variable.key.as_str())), &variable.references)
    });
    let of_apps =
        plan.services().iter().map(|app| ((app.service.as_deref(), None), &app.references));
    let mut points = Vec::new();
    for (place, references) in of_variables.chain(of_apps) {
        for target in references {
            let detail = [target.service.as_deref(), Some(&target.key)];
            points.push(Point::new(Aspect::References, place, detail));
        }
    }
    points
}

fn of_services(plan: &Plan) -> Vec<Point> {
    let (before, edits) = (plan.before().environment(), plan.edits());
    let mut points = Vec::new();
    if let Some(heading) = edits.heading.as_ref().filter(|heading| heading.host != before.host) {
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
    let former = edits.former_services(before);
    for (name, new) in edits.added.iter().chain(&edits.updated) {
        let (old, new) = (former(name).map(|old| texts(old)).unwrap_or_default(), texts(new));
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
