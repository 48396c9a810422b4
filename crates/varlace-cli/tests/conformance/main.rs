//! Runs every file of `cases/` through the real program. `README.md` there explains the format.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

mod judge;
#[path = "../program/mod.rs"]
mod program;

use std::fs;

use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

use self::judge::Judge;
use self::program::Rpc;

#[test]
fn every_case_holds() {
    let mut rpc = Rpc::start();
    let (mut runs, mut failures) = (0, Vec::new());
    for file in
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance/cases")).unwrap()
    {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "md") {
            continue;
        }
        for case in load(&fs::read_to_string(path).unwrap()) {
            let all = json!(varlace::Dialect::PRESETS);
            for dialect in case.get("dialects").unwrap_or(&all).as_array().unwrap() {
                runs += 1;
                let outcome = run(&mut rpc, &case, dialect);
                failures.extend(
                    outcome.err().map(|why| format!("{} in {dialect}: {why:.600}", case["name"])),
                );
            }
        }
    }
    assert!(
        runs > 0 && failures.is_empty(),
        "{} of {runs} failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
}

#[test]
fn a_wrong_expectation_fails() {
    let mut rpc = Rpc::start();
    for wrong in [
        "variables = { A = 'b' }",
        "variables = { A = '<x:1>', B = '<y:1>' }",
        "matches = { A = 'b' }",
        "masked = { A = '***' }",
        "keys = ['B', 'A']",
        "error = 'cycle'",
        "warning = 'unknown_key'",
        "has = { variables = { A = 'b' } }",
        "has = { warnings = [{}] }",
        "has = { misspelt = {} }",
        "lacks = ['\"B\"']",
        "misspelt = true",
    ] {
        let case = format!(
            "[[case]]\nservices.web.variables = {{ A = 'a', B = 'a' }}\n[[case.step]]\nresolve = 'web'\n{wrong}"
        );
        assert!(run(&mut rpc, &load(&case)[0], &json!("nebula")).is_err(), "{wrong}");
    }
}

fn load(text: &str) -> Vec<Value> {
    let repeat = |found: &Captures<'_>| found[1].repeat(found[2].parse().unwrap());
    let text = Regex::new(r"<(.)\*(\d+)>").unwrap().replace_all(text, repeat);
    toml::from_str::<Value>(&text).unwrap()["case"].as_array().unwrap().clone()
}

fn pick(from: &Value, fields: &[&str]) -> Value {
    fields.iter().filter_map(|&field| Some((field, from.get(field)?.clone()))).collect()
}

fn run(rpc: &mut Rpc, case: &Value, dialect: &Value) -> Result<(), String> {
    let mut environment = pick(case, &["project", "host", "shared", "declarations", "services"]);
    if let Some(length) = case["chain"].as_u64() {
        environment["services"] =
            json!({ "web": { "variables": chain(length, case["tail_first"] == true) } });
    }
    let (mut judge, mut change_set) = (Judge::default(), Value::Null);
    for (number, step) in case["step"].as_array().unwrap().iter().enumerate() {
        let fields =
            "op name service key address changes commit staged chunks supplied fingerprint_key";
        let mut request = pick(step, &Vec::from_iter(fields.split(' ')));
        for (op, field) in [("resolve", "service"), ("redact", "service"), ("apply", "changes")] {
            if let Some(argument) = step.get(op) {
                (request["op"], request[field]) = (json!(op), argument.clone());
            }
        }
        for (field, value) in step["with"].as_object().into_iter().flatten() {
            request[field] = value.clone();
        }
        request["dialect"] = dialect.clone();
        request["environment"] = environment.clone();
        if let Some(access) =
            step.get("access").or(case.get("access")).filter(|&given| given != false)
        {
            request["access"] = access.clone();
        }
        if request["op"] == "commit" {
            request["change_set"] = change_set.clone();
        }

        let answer = judge.step(step, &rpc.ask(request.to_string()));
        let answer = answer.map_err(|why| format!("step {}: {why}", number + 1))?;
        environment = answer.get("environment").cloned().unwrap_or(environment);
        change_set = answer.get("change_set").cloned().unwrap_or(change_set);
    }
    Ok(())
}

fn chain(length: u64, tail_first: bool) -> Map<String, Value> {
    let key = |link: u64| format!("V{:03}", if tail_first { length - link } else { link });
    let links =
        (0..length).map(|link| (key(link), json!(format!("${{{{ web.{} }}}}", key(link + 1)))));
    links.chain([(key(length), json!("end"))]).collect()
}
