//! `check`, `list` and `env list`.

use std::process::ExitCode;

use serde_json::json;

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

pub(super) fn list(global: &Global, service: Option<&str>) -> Outcome {
    let project = global.project()?;
    let listed = global.load_own(&project)?.list(service)?;
    if global.json {
        return Ok(print::json(&listed)?);
    }
    let mut rows = Vec::new();
    for listed in listed {
        let name = if service.is_some() || listed.address.service.is_none() {
            listed.address.key
        } else {
            listed.address.to_string()
        };
        rows.push([
            name,
            print::place(listed.tier, listed.written_in),
            print::written(&listed.variable, listed.declaration.as_ref()),
        ]);
        let declared = listed.declaration.as_ref().and_then(print::declared);
        rows.extend(declared.map(|text| ["  declared".to_owned(), String::new(), text]));
        if listed.file {
            let text = "`run` passes it as a file".to_owned();
            rows.push(["  declared".to_owned(), String::new(), text]);
        }
        for hidden in listed.hides {
            let place = print::place(hidden.tier, hidden.written_in);
            rows.push(["  hides".to_owned(), place, print::written(&hidden.variable, None)]);
        }
    }
    Ok(print::table(rows)?)
}

pub(super) fn environments(global: &Global) -> Outcome {
    let environments = global.project()?.environments()?.into_iter();
    Ok(match global.json {
        true => print::json(&Vec::from_iter(
            environments.map(|(name, has_state)| json!({ "name": name, "has_state": has_state })),
        )),
        false => print::table(environments.map(|(name, has_state)| {
            [name, if has_state { "has state" } else { "no state" }.to_owned()]
        })),
    }?)
}
