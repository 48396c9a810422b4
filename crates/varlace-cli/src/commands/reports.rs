//! `check`, `plan`, `list` and `env list`.

use std::process::ExitCode;

use serde_json::json;
use varlace::{Action, Difference, Effect, Tier};
use varlace_local::{Address, WrittenIn};

use crate::arguments::Global;
use crate::failure::Outcome;
use crate::print;

pub(super) fn check(global: &Global) -> Outcome<ExitCode> {
    let report = global.project()?.check()?;
    let status = if report.errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    // The status is the gate, so a closed pipe must not turn it into success.
    let _ = if global.json {
        print::json(&report)
    } else {
        print::errors(&report.errors);
        print::warnings(&report.warnings);
        print::notes(report.notes);
        print::line(format_args!(
            "errors: {}, warnings: {}",
            report.errors.len(),
            report.warnings.len()
        ))
    };
    Ok(status)
}

pub(super) fn plan(global: &Global, since: &str) -> Outcome {
    let project = global.project()?;
    let plan = project.plan(&global.load(&project)?, since)?;
    if global.json {
        let (differences, warnings) = (plan.differences(), plan.warnings());
        let report = json!({ "differences": differences, "redeploy": plan.redeploy(), "effects": plan.effects(), "warnings": warnings });
        return Ok(print::json(&report)?);
    }
    print::engine_warnings(plan.warnings());
    print::table(plan.differences().iter().map(difference))?;
    if plan.redeploy().is_empty() {
        print::line("Nothing must redeploy.")?;
    }
    for (number, wave) in (1..).zip(plan.redeploy()) {
        print::line(format_args!("Wave {number}"))?;
        let effects = |service: &String| {
            print::list(plan.effects().get(service).into_iter().flatten().map(effect))
        };
        print::table(wave.iter().map(|service| [format!("  {service}"), effects(service)]))?;
    }
    Ok(())
}

fn difference(it: &Difference) -> [String; 2] {
    let [before, after] =
        [&it.before, &it.after].map(|text| text.as_deref().unwrap_or("(required)"));
    let (sign, text) = match it.action {
        Action::Added => ('+', after.to_owned()),
        Action::Changed => ('~', format!("{before} -> {after}")),
        Action::Removed => ('-', before.to_owned()),
    };
    [format!("{sign} {}", Address::new(it.service.as_deref(), &it.key)), text]
}

fn effect(it: &Effect) -> String {
    if it.through.is_empty() {
        it.key.clone()
    } else {
        format!("{} (through {})", it.key, print::list(&it.through))
    }
}

pub(super) fn list(global: &Global, service: Option<&str>) -> Outcome {
    let project = global.project()?;
    let listed = global.load(&project)?.list(service)?;
    if global.json {
        return Ok(print::json(&listed)?);
    }
    Ok(print::table(listed.into_iter().map(|it| {
        let place = match (it.tier, it.written_in) {
            (Tier::Shared, WrittenIn::State) => "shared, set",
            (Tier::Shared, _) => "shared",
            (_, WrittenIn::State) => "set",
            (_, WrittenIn::File) => "file",
            (_, WrittenIn::Config) => "config",
        };
        let name = if service.is_some() || it.address.service.is_none() {
            it.address.key
        } else {
            it.address.to_string()
        };
        [name, place.to_owned(), it.variable.written.unwrap_or("(required)".to_owned())]
    }))?)
}

pub(super) fn environments(global: &Global) -> Outcome {
    let environments = global.project()?.environments()?.into_iter();
    Ok(match global.json {
        true => print::json(&Vec::from_iter(
            environments.map(|(name, it)| json!({ "name": name, "has_state": it })),
        )),
        false => print::table(
            environments
                .map(|(name, it)| [name, if it { "has state" } else { "no state" }.to_owned()]),
        ),
    }?)
}
