//! Which names fit what is typed, and how well.

use varlace::ast::Choices;

use super::names::Candidate;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    Start,
    StartInOtherCase,
    Part,
    Misspelt,
}

/// Those that fit, the best first. `typed` is the part of the name `whole` that is before the caret.
pub(super) fn ranked(candidates: Vec<Candidate>, typed: &str, whole: &str) -> Vec<Candidate> {
    let choices: Choices = candidates.iter().map(|candidate| candidate.name.as_str()).collect();
    let (nearest, lower) = (choices.nearest(whole), typed.to_lowercase());
    let fit = |name: &str| match name.to_lowercase() {
        _ if name == whole => Some(Fit::Whole),
        _ if name.starts_with(typed) => Some(Fit::Start),
        name if name.starts_with(&lower) => Some(Fit::StartInOtherCase),
        name if name.contains(&lower) => Some(Fit::Part),
        _ => (nearest == Some(name)).then_some(Fit::Misspelt),
    };
    let mut fitting = Vec::new();
    for candidate in candidates {
        fitting.extend(fit(&candidate.name).map(|fit| (fit, candidate)));
    }
    // With the caret inside a name, the one that it is nearly spelt as leads its equals.
    fitting.sort_by_key(|(fit, candidate)| (*fit, nearest != Some(&candidate.name)));
    fitting.into_iter().map(|(_, candidate)| candidate).collect()
}
