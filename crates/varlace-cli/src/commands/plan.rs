//! `plan`.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use varlace::ast::MASK;
use varlace::{Action, Difference, Effect, Plan, ServiceAction, ServiceDifference};
use varlace_local::{Address, Planned};

use crate::arguments::Global;
use crate::failure::Outcome;
use crate::print::{self, list};

const NOTHING: &str = "Nothing must redeploy.";

pub(super) fn plan(global: &Global, since: &str) -> Outcome {
    let only = global.environment.as_deref();
    let plans = global.project()?.plan(only, since)?;
    print::notes(plans.notes.iter().cloned());
    if global.json {
        let mut all: BTreeMap<&str, Value> = plans
            .environments
            .iter()
            .map(|(name, planned)| (name.as_str(), report(planned)))
            .collect();
        let one = only.and_then(|name| all.remove(name));
        return Ok(print::json(
            &one.unwrap_or(json!({ "environments": all, "notes": plans.notes })),
        )?);
    }
    if only.is_some() {
        return plans.environments.values().try_for_each(show);
    }
    if plans.environments.values().all(Planned::is_empty) {
        print::notes([format!("compared {}", list(plans.environments.keys()))]);
        return Ok(print::line(NOTHING)?);
    }
    for (name, planned) in &plans.environments {
        if planned.is_empty() {
            print::line(format_args!("[{name}] unchanged"))?;
        } else {
            print::line(format_args!("[{name}]"))?;
            show(planned)?;
        }
    }
    Ok(())
}

fn report(planned: &Planned) -> Value {
    json!({
        "differences": planned.plan.differences(),
        "services": planned.plan.services(),
        "redeploy": planned.plan.redeploy(),
        "effects": planned.plan.effects(),
        "warnings": planned.plan.warnings(),
        "removed": planned.removed,
        "blocked": planned.blocked,
        "hidden": planned.hidden,
    })
}

fn show(planned: &Planned) -> Outcome {
    let plan = &planned.plan;
    print::engine_warnings(plan.warnings());
    let updates = plan.services().iter().filter_map(update);
    print::table(updates.chain(plan.differences().iter().map(|each| difference(plan, each))))?;
    for hidden in &planned.hidden {
        print::line(format_args!("! {}", print::inert(&print::hidden(hidden))))?;
    }
    if plan.redeploy().is_empty() && planned.blocked.is_empty() && planned.removed.is_empty() {
        print::line(NOTHING)?;
    }
    for (number, wave) in (1..).zip(plan.redeploy()) {
        print::line(format_args!("Wave {number}"))?;
        let effects =
            |service: &String| list(plan.effects().get(service).into_iter().flatten().map(effect));
        print::table(wave.iter().map(|service| [format!("  {service}"), effects(service)]))?;
    }
    if !planned.removed.is_empty() {
        print::line(format_args!("Removed\n  {}", print::inert(&list(&planned.removed))))?;
    }
    if !planned.blocked.is_empty() {
        print::line("Cannot be released")?;
        let blocked =
            planned.blocked.iter().filter_map(|(service, faults)| Some((service, faults.first()?)));
        print::table(blocked.map(|(service, fault)| [format!("  {service}"), fault.to_string()]))?;
    }
    Ok(())
}

/// New and removed services are shown with the waves.
fn update(service: &ServiceDifference) -> Option<[String; 2]> {
    let name = service
        .service
        .as_ref()
        .map_or("the environment".to_owned(), |name| format!("service {name}"));
    (service.action == ServiceAction::Updated)
        .then(|| [format!("~ {name}"), list(&service.settings)])
}

fn difference(plan: &Plan, difference: &Difference) -> [String; 2] {
    let declaration =
        plan.environment().declaration(difference.service.as_deref(), &difference.key);
    let nothing = print::without_value(declaration.as_deref());
    let [before, after] =
        [&difference.before, &difference.after].map(|text| text.as_deref().unwrap_or(nothing));
    let (sign, mut text) = match difference.action {
        Action::Added => ('+', after.to_owned()),
        Action::Changed => ('~', format!("{before} -> {after}")),
        Action::Removed => ('-', before.to_owned()),
    };
    if let Some(address) = &difference.was_from {
        text += &format!(" (was from {address})");
    }
    if let Some(address) = &difference.from {
        text += &format!(" (now from {address})");
    }
    // A plain value shows its own.
    let is_text_shown = difference.after.as_deref().is_some_and(|after| after != MASK);
    if !is_text_shown && !difference.references.is_empty() {
        text += &format!(" (now references {})", list(&difference.references));
    }
    [format!("{sign} {}", Address::new(difference.service.as_deref(), &difference.key)), text]
}

fn effect(effect: &Effect) -> String {
    if effect.through.is_empty() {
        effect.key.clone()
    } else {
        format!("{} (through {})", effect.key, list(&effect.through))
    }
}
