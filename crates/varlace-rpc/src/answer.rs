use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::RawValue;
use varlace::{
    Delta, Dependent, Environment, Explanation, Graph, OutsideAddress, Plan, Problem, Problems,
    Staged, Summary, View,
};
use varlace_ide::{Diagnostic, Offer, Target, Token};

use crate::failure::{Failure, ProtocolError};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Answer {
    /// That of the request, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<Box<RawValue>>,
    #[serde(flatten)]
    pub(crate) body: Body,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(crate) enum Body {
    Release {
        variables: BTreeMap<String, String>,
        masked: BTreeMap<String, String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        fingerprint: Option<String>,
        warnings: Vec<Problem>,
    },
    Accepted {
        #[serde(flatten)]
        outcome: Box<Outcome>,
        #[serde(flatten)]
        plan: Box<Plan>,
        /// Under `access`: the caller's copy of the plan.
        #[serde(skip_serializing_if = "Option::is_none")]
        caller: Option<Box<Summary>>,
    },
    Report {
        #[serde(flatten)]
        report: Report,
        warnings: Vec<Problem>,
    },
    Clean {
        warnings: Vec<Problem>,
    },
    Refused(Problems),
    Failed {
        errors: [ProtocolError; 1],
        warnings: [Problem; 0],
    },
}

/// What the host stores of an accepted change set.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Environment(Environment),
    Delta(Delta),
    ChangeSet(Staged),
}

/// An answer of one field.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Report {
    Explanation(Explanation),
    Dependents(Vec<Dependent>),
    Graph(Graph),
    View(View),
    Text(String),
    Environment(Environment),
    Handle(String),
    Needs(Vec<OutsideAddress>),
    Redeploy(Vec<Vec<String>>),
    Tokens(Vec<Token>),
    Problems(Vec<Diagnostic>),
    Offers(Vec<Offer>),
    Target(Option<Target>),
}

impl From<Report> for Body {
    fn from(report: Report) -> Self {
        Self::Report { report, warnings: Vec::new() }
    }
}

impl From<Problems> for Body {
    fn from(problems: Problems) -> Self {
        if problems.errors.is_empty() {
            Self::Clean { warnings: problems.warnings }
        } else {
            Self::Refused(problems)
        }
    }
}

impl From<Failure> for Body {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Protocol(error) => Self::Failed { errors: [error], warnings: [] },
            Failure::Engine(problems) => Self::Refused(problems),
        }
    }
}

impl Answer {
    pub(crate) fn to_json(&self) -> String {
        // It has only strings for keys, so it always has a JSON form.
        serde_json::to_string(self).unwrap_or_default()
    }
}
