//! The requests that the engine answers.

use varlace::{Engine, Environment, Fork, Options, Plan, Snapshot};

use crate::answer::{Body, Outcome, Report};
use crate::failure::{Failure, required};
use crate::request::{Op, Request};
use crate::{editing, questions, releases};

/// The environment that a request is about.
pub(crate) enum Target {
    Given(Engine, Environment),
    Open(Snapshot),
}

pub(crate) fn carry_out(target: &Target, request: Request) -> Result<Body, Failure> {
    let (engine, environment) = target.parts();
    Ok(match request.op {
        Op::Resolve => releases::resolve(target, &request)?,
        Op::Redact => releases::redact(target, &request)?,
        Op::Needs => {
            let needs = engine.needs(environment, &required(request.service, "service")?)?;
            Report::Needs(needs.into_iter().cloned().collect()).into()
        }
        Op::RedeployFor => {
            let address = required(request.address, "address")?;
            Report::Redeploy(target.snapshot().redeploy_for(&address)).into()
        }
        Op::Apply | Op::Stage | Op::Commit => write(target, request)?,
        Op::Check | Op::Explain | Op::Dependents | Op::Graph | Op::View => match &request.access {
            Some(access) => questions::of_caller(&target.snapshot().for_caller(access), &request)?,
            None => questions::of_host(target, &request)?,
        },
        Op::Fork => Report::Environment(engine.fork(environment, fork(request)?)?).into(),
        Op::Highlight | Op::Problems | Op::Complete | Op::Target => {
            editing::answer(&target.snapshot().into(), &request)?.into()
        }
        // The server has taken those that change a handle.
        Op::Environment | Op::Open | Op::Advance | Op::Close => {
            Report::Environment(environment.clone()).into()
        }
    })
}

impl Target {
    pub(crate) fn parts(&self) -> (&Engine, &Environment) {
        match self {
            Self::Given(engine, environment) => (engine, environment),
            Self::Open(snapshot) => (snapshot.engine(), snapshot.environment()),
        }
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        match self {
            Self::Given(engine, environment) => engine.snapshot(environment.clone()),
            Self::Open(snapshot) => snapshot.clone(),
        }
    }

    /// What the host stores of an accepted change set.
    fn outcome(&self, plan: Plan) -> (Outcome, Plan) {
        match self {
            Self::Given(..) => (Outcome::Environment(plan.environment().clone()), plan),
            Self::Open(_) => (Outcome::Delta(plan.delta()), plan),
        }
    }
}

fn write(target: &Target, request: Request) -> Result<Body, Failure> {
    let staged: Vec<&str> = request.staged.iter().map(String::as_str).collect();
    let mut options = Options::default().staged(&staged);
    if let Some(access) = &request.access {
        options = options.access(access);
    }
    let changes = required(request.changes, "changes");
    let accepted = match (request.op, target) {
        (Op::Stage, _) => {
            let staged = target.snapshot().stage(changes?, options);
            staged.map(|(staged, plan)| (Outcome::ChangeSet(staged), plan))
        }
        (Op::Commit, _) => {
            let staged = required(request.change_set, "change_set")?;
            target.snapshot().commit(&staged, options).map(|plan| target.outcome(plan))
        }
        (_, Target::Given(engine, environment)) => {
            engine.apply_with(environment, changes?, options).map(|plan| target.outcome(plan))
        }
        (_, Target::Open(snapshot)) => {
            snapshot.apply_with(changes?, options).map(|plan| target.outcome(plan))
        }
    };
    let (outcome, plan) = accepted?;
    let caller = request.access.as_ref().map(|access| plan.summary_for(access).into());
    Ok(Body::Accepted { outcome: outcome.into(), plan: plan.into(), caller })
}

fn fork(request: Request) -> Result<Fork, Failure> {
    let mut fork = Fork::new(required(request.name, "name")?);
    if let Some(pattern) = request.host {
        fork = fork.host(pattern);
    }
    Ok(if request.copy_secrets { fork.copy_secrets() } else { fork })
}
