//! The job as it is usually written, and written well: a compiled regex, recursion, and a memo for
//! each release. It finds cycles and missing targets, and has no limits, secrecy or injected variables.

use std::collections::HashMap;

use regex::Regex;
use varlace::Environment;

pub(crate) struct Baseline {
    reference: Regex,
    pub(crate) services: HashMap<String, HashMap<String, String>>,
}

/// `None` marks a variable that is being expanded.
type Memo<'a> = HashMap<(&'a str, &'a str), Option<String>>;

impl Baseline {
    pub(crate) fn new(environment: &Environment) -> Self {
        let services = environment.services().map(|(name, service)| {
            let variables = service
                .variables
                .iter()
                .map(|(key, it)| (key.clone(), it.value().unwrap().text().to_owned()));
            (name.to_owned(), variables.collect())
        });
        Self {
            reference: Regex::new(r"\$\{\{\s*([^\s{}]+)\s*\}\}").unwrap(),
            services: services.collect(),
        }
    }

    pub(crate) fn release(&self, service: &str) -> Option<HashMap<String, String>> {
        let mut memo = Memo::new();
        self.services
            .get(service)?
            .keys()
            .map(|key| Some((key.clone(), self.expand(service, key, &mut memo)?)))
            .collect()
    }

    fn expand<'a>(&'a self, service: &'a str, key: &'a str, memo: &mut Memo<'a>) -> Option<String> {
        if let Some(known) = memo.get(&(service, key)) {
            return known.clone();
        }
        let text = self.services.get(service)?.get(key)?;
        memo.insert((service, key), None);
        let (mut value, mut from) = (String::with_capacity(text.len()), 0);
        for found in self.reference.captures_iter(text) {
            let (whole, name) = (found.get(0)?, found.get(1)?.as_str());
            let (owner, key) = name.split_once('.').unwrap_or((service, name));
            value.push_str(text.get(from..whole.start())?);
            value.push_str(&self.expand(owner, key, memo)?);
            from = whole.end();
        }
        value.push_str(text.get(from..)?);
        memo.insert((service, key), Some(value.clone()));
        Some(value)
    }
}
