use std::collections::BTreeMap;

use serde::Serialize;
use varlace::{Dependent, Environment, Explanation, Graph, Plan, Problem, Problems, Release, View};

use super::request::BadRequest;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(super) enum Answer {
    Release {
        variables: BTreeMap<String, String>,
        masked: BTreeMap<String, String>,
        warnings: Vec<Problem>,
    },
    Plan(Plan),
    Report {
        #[serde(flatten)]
        report: Report,
        warnings: Vec<Problem>,
    },
    Clean {
        warnings: Vec<Problem>,
    },
    Refused(Problems),
    Unreadable {
        errors: [BadRequest; 1],
        warnings: [Problem; 0],
    },
}

/// An answer of one field.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(super) enum Report {
    Explanation(Explanation),
    Dependents(Vec<Dependent>),
    Graph(Graph),
    View(View),
    Text(String),
    Environment(Environment),
}

impl From<Report> for Answer {
    fn from(report: Report) -> Self {
        Self::Report { report, warnings: Vec::new() }
    }
}

impl From<Problems> for Answer {
    fn from(problems: Problems) -> Self {
        if problems.errors.is_empty() {
            Self::Clean { warnings: problems.warnings }
        } else {
            Self::Refused(problems)
        }
    }
}

impl Answer {
    pub(super) fn of(outcome: Result<impl Into<Self>, impl Into<Problems>>) -> Self {
        outcome.map_or_else(|problems| Self::Refused(problems.into()), Into::into)
    }
}

impl From<Release<'_>> for Answer {
    fn from(release: Release<'_>) -> Self {
        let secret = release.iter().filter(|(_, value)| value.holds_secret());
        Self::Release {
            variables: release
                .iter()
                .map(|(key, value)| (key.into(), value.expose().into()))
                .collect(),
            masked: secret.map(|(key, value)| (key.into(), value.masked().into())).collect(),
            warnings: release.warnings().to_vec(),
        }
    }
}

impl From<Plan> for Answer {
    fn from(plan: Plan) -> Self {
        Self::Plan(plan)
    }
}

impl From<BadRequest> for Answer {
    fn from(error: BadRequest) -> Self {
        Self::Unreadable { errors: [error], warnings: [] }
    }
}
