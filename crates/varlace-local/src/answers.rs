//! Which answers to a template are secret.

use std::collections::{BTreeMap, BTreeSet};

use varlace::ast::{Expression, Segment, Stored, Term};
use varlace::grammar::Syntax;
use varlace::redact::{is_harmless, names_a_secret};
use varlace::{Template, Written};

use crate::Project;
use crate::secrecy::{ANY_SETTING, Said, is_switch_or_empty, typed_text};

/// For each input, the key and the text of the variables that it fills in.
struct Uses<'a> {
    syntax: &'a Syntax,
    variables: BTreeMap<&'a str, BTreeSet<(&'a str, &'a str)>>,
}

impl<'a> Uses<'a> {
    fn of(syntax: &'a Syntax, template: &'a Template) -> Self {
        let mut variables: BTreeMap<&str, BTreeSet<(&str, &str)>> = BTreeMap::new();
        for (key, variable) in template.services.values().flat_map(|service| &service.variables) {
            let text = variable.value().map_or("", Stored::text);
            for segment in syntax.parse(text) {
                if let Segment::Expression(Expression { term: Term::Input(input), .. }) = segment {
                    variables.entry(input.text).or_default().insert((key, text));
                }
            }
        }
        Self { syntax, variables }
    }

    /// Whether `answer` lands where a secret belongs: in `ADMIN_PASSWORD`, or in a URL's login.
    fn make_secret(&self, input: &str, answer: &str) -> bool {
        self.variables.get(input).into_iter().flatten().any(|&(key, text)| {
            let answer_to = |name: &str| if name == input { answer } else { "" };
            let Some(filled) = typed_text(self.syntax, text, answer_to) else { return true };
            !is_harmless(key, &filled)
                && (names_a_secret(key) || !is_harmless(ANY_SETTING, &filled))
        })
    }
}

impl Project {
    /// The inputs of `template` that ask for a secret, and so for a hidden prompt.
    pub fn secret_inputs(&self, template: &Template) -> BTreeSet<String> {
        let uses = Uses::of(&self.engine.dialect().syntax, template);
        let mut keys = BTreeSet::new();
        for (key, input) in &template.inputs {
            if input.secret || names_a_secret(key) || uses.make_secret(key, "any") {
                keys.insert(key.clone());
            }
        }
        keys
    }

    /// The template, with each input marked secret if its answer is.
    pub(crate) fn with_answers_judged(
        &self,
        template: &Template,
        answers: &BTreeMap<String, Written>,
        said: Said<'_>,
    ) -> Template {
        let uses = Uses::of(&self.engine.dialect().syntax, template);
        let mut judged = template.clone();
        for (key, input) in &mut judged.inputs {
            let answer = answers.get(key).or(input.default.as_ref()).map_or("", Written::expose);
            let is_switch = is_switch_or_empty(answer);
            let looks_secret =
                !is_harmless(key, answer) || !is_switch && uses.make_secret(key, answer);
            input.secret = said.is_secret(key).unwrap_or(input.secret || looks_secret);
        }
        judged
    }
}
