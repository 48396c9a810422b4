//! Holds an answer against what a step expects.

use std::collections::HashMap;

use regex::Regex;
use serde_json::{Value, json};

/// Remembers the draws that a case has named.
#[derive(Default)]
pub(crate) struct Judge {
    draws: HashMap<String, String>,
}

impl Judge {
    pub(crate) fn step(&mut self, step: &Value, line: &str) -> Result<Value, String> {
        let answer: Value = serde_json::from_str(line).map_err(|error| error.to_string())?;
        let expects_errors = step.get("error").or(step.get("errors")).is_some();
        if expects_errors != answer.get("errors").is_some() || !answer["warnings"].is_array() {
            return Err(format!("the answer is {line}"));
        }
        for (field, expected) in step.as_object().unwrap() {
            if !self.holds(field, expected, &answer, line) {
                return Err(format!("wanted {field} = {expected}, and the answer is {line}"));
            }
        }
        Ok(answer)
    }

    fn holds(&mut self, field: &str, expected: &Value, answer: &Value, line: &str) -> bool {
        let column = |list: &str, field: &str| -> Vec<Value> {
            answer[list].as_array().into_iter().flatten().map(|item| item[field].clone()).collect()
        };
        let texts = || expected.as_array().unwrap().iter().map(text);
        let mut entries = expected.as_object().into_iter().flatten();
        let stored = |name: &str| {
            let (service, key) = name.split_once('.').unwrap();
            &answer["environment"]["services"][service]["variables"][key]
        };
        match field {
            "resolve" | "apply" | "redact" | "commit" | "staged" | "chunks" => true,
            "op" | "name" | "service" | "key" | "address" | "changes" => true,
            "access" | "supplied" | "fingerprint_key" | "with" => true,
            "has" => self.has(expected, answer),
            "lacks" => {
                let shown = answer.get("caller").unwrap_or(answer).to_string();
                !texts().any(|name| shown.contains(name))
            }
            "error" => answer["errors"][0]["code"] == *expected,
            "errors" => json!(column("errors", "code")) == *expected,
            "message" => answer["errors"][0]["message"] == *expected,
            "mentions" => texts()
                .all(|part| column("errors", "message").iter().any(|m| text(m).contains(part))),
            "warning" => column("warnings", "code").contains(expected),
            "hides" => {
                let mut report = answer.as_object().unwrap().clone();
                report.retain(|field, _| {
                    !["variables", "environment", "change_set"].contains(&&**field)
                });
                !texts().any(|secret| json!(report).to_string().contains(secret))
            }
            "variables" | "masked" => {
                entries.all(|(key, value)| self.matches(value, &answer[field][key]))
            }
            "matches" => entries.all(|(key, pattern)| {
                let pattern = Regex::new(&format!("^(?:{})$", text(pattern))).unwrap();
                answer["variables"][key].as_str().is_some_and(|value| pattern.is_match(value))
            }),
            "keys" => {
                // A parsed object is sorted, so the order is read off the line.
                let places: Vec<_> = texts().map(|key| line.find(&format!("\"{key}\":"))).collect();
                places.is_sorted() && texts().eq(answer["variables"].as_object().unwrap().keys())
            }
            "plain" => texts().all(|key| answer["masked"].get(key).is_none()),
            "stored" => entries.all(|(name, value)| self.matches(value, &stored(name)["value"])),
            "secret" => entries.all(|(name, secret)| stored(name)["secret"] == *secret),
            "redeploy" | "text" => answer[field] == *expected,
            _ => false,
        }
    }

    /// Whether `actual` has all of `expected`. An object may have more fields, and an array no more items.
    fn has(&mut self, expected: &Value, actual: &Value) -> bool {
        match (expected, actual) {
            (Value::Object(fields), Value::Object(_)) => {
                fields.iter().all(|(field, value)| self.has(value, &actual[field]))
            }
            (Value::Array(items), Value::Array(all)) => {
                items.len() == all.len()
                    && items.iter().zip(all).all(|(item, own)| self.has(item, own))
            }
            (Value::String(_), _) => self.matches(expected, actual),
            _ => expected == actual,
        }
    }

    /// Compares text in which `<name:N>` stands for a draw of N letters and digits.
    fn matches(&mut self, expected: &Value, actual: &Value) -> bool {
        let (expected, Some(actual)) = (text(expected), actual.as_str()) else { return false };
        let (mut filled, mut from) = (String::new(), 0);
        for hole in Regex::new(r"<(\w+):(\d+)>").unwrap().captures_iter(expected) {
            filled.push_str(expected.get(from..hole.get_match().start()).unwrap());
            from = hole.get_match().end();
            let draw = actual
                .get(filled.len()..filled.len() + hole[2].parse::<usize>().unwrap())
                .unwrap_or("?");
            let is_anothers =
                self.draws.iter().any(|(name, known)| known == draw && *name != hole[1]);
            if is_anothers || !draw.bytes().all(|c| c.is_ascii_alphanumeric()) {
                return false;
            }
            filled.push_str(self.draws.entry(hole[1].to_owned()).or_insert(draw.to_owned()));
        }
        filled + expected.get(from..).unwrap() == actual
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
