//! The answers to a template's inputs, and what those declare of the variables that they fill in.

use std::collections::{BTreeMap, BTreeSet};

use varlace_ast::{Choices, ErrorKind, Excerpt, Expression, Stored, Term};
use varlace_eval::Answer;
use varlace_grammar::filters;

use super::Draft;
use crate::index::expressions;
use crate::verify::shape;
use crate::{Address, ChangeError, Declaration, Input, Problem, Variable, Written};

#[derive(Default)]
pub(super) struct Answers<'a> {
    /// An input that was refused has one too, so that its variables report only their own faults.
    pub(super) texts: BTreeMap<String, Answer>,
    /// Of the inputs that are optional or have a shape, and were not refused.
    declarations: BTreeMap<&'a str, Declaration>,
    unanswered: BTreeSet<&'a str>,
}

impl Draft<'_> {
    pub(super) fn answers<'a>(
        &mut self,
        inputs: &'a BTreeMap<String, Input>,
        given: &BTreeMap<String, Written>,
    ) -> Answers<'a> {
        let choices: Choices = inputs.keys().collect();
        for key in given.keys().filter(|key| !inputs.contains_key(*key)) {
            let (key, choices) = (key.as_str().into(), choices.clone());
            self.refuse(Problem::new(ErrorKind::UnknownInput { key, choices }));
        }
        let mut answers = Answers::default();
        for (key, input) in inputs {
            // A form sends empty text for a field that was left out.
            let is_answer = |text: &&str| !(input.optional && text.is_empty());
            let texts = given.get(key).into_iter().chain(&input.default);
            let text = texts.map(Written::expose).find(is_answer);
            let declaration = input.declaration();
            match check_answer(key, input, text) {
                Err(error) => self.refuse(Problem::new(error)),
                Ok(()) if input.optional || declaration.has_shape() => {
                    answers.declarations.insert(key, declaration);
                    answers.unanswered.extend(text.is_none().then_some(key.as_str()));
                }
                Ok(()) => {}
            }
            let text = text.unwrap_or("missing").to_owned();
            answers.texts.insert(key.clone(), Answer { text, secret: input.secret });
        }
        answers
    }

    /// Declares a template's variable as its inputs have it. Says whether it gets a value.
    pub(super) fn follow_inputs(
        &mut self,
        address: &Address,
        variable: &Variable,
        answers: &Answers<'_>,
    ) -> bool {
        let written = variable.value().map(Stored::written).unwrap_or_default();
        let (mut implied, mut has_value) = (Declaration::default(), true);
        for expression in expressions(&self.dialect.syntax, &written) {
            let Term::Input(input) = expression.term else { continue };
            let is_all = expression.source.text == written && expression.filters.text.is_empty();
            if let Some(declaration) = answers.declarations.get(input.text).filter(|_| is_all) {
                implied = declaration.clone();
            }
            // Where the answer is left behind, as in a fork, the filter is too.
            if let Some((description, pattern)) = self.last_output(&expression) {
                implied =
                    implied.description(description).pattern(format!("(?s).*(?:{pattern}).*"));
            }
            has_value &= !answers.unanswered.contains(input.text);
        }
        if !has_value {
            implied = implied.optional(true);
        }
        if !implied.is_empty() {
            let own = self.environment.own_declarations(address.service()).get(&address.key);
            let declaration = own.cloned().unwrap_or_default().over(&implied);
            // A fault in its own was refused with its service.
            let _ = self.declare(address, declaration);
        }
        has_value
    }

    fn last_output(&self, expression: &Expression<'_>) -> Option<(&'static str, &'static str)> {
        self.dialect.policy.filters.get(filters(expression).last()?.name.text)?.output()
    }
}

fn check_answer(key: &str, input: &Input, text: Option<&str>) -> Result<(), ChangeError> {
    let mut declaration = input.declaration();
    // A description alone goes no further than the prompt, so it is held to no limit.
    if !input.optional && !declaration.has_shape() {
        declaration.description = None;
    }
    let (key, description) = (Excerpt::from(key), input.description.as_deref().map(Excerpt::from));
    if let Err(ChangeError::InvalidDeclaration { reason }) = shape::check_declaration(&declaration)
    {
        return Err(ChangeError::InvalidDeclaration {
            reason: format!("{reason}, in the input {key}"),
        });
    }
    match text {
        None if input.optional => Ok(()),
        None => Err(ChangeError::MissingInput { key, description }),
        Some(text) => shape::check_value(&declaration, text)
            .map_err(|expected| ChangeError::WrongAnswer { key, description, expected }),
    }
}
