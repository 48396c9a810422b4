//! `check`, `explain`, `dependents`, `graph` and `view`.

use varlace::{Caller, Subject};

use crate::answer::{Body, Report};
use crate::failure::{Failure, required};
use crate::ops::Target;
use crate::request::{Op, Request};

pub(crate) fn of_host(target: &Target<'_>, request: &Request) -> Result<Body, Failure> {
    let (engine, environment) = target.parts();
    Ok(match (request.op, target) {
        (Op::Explain, _) => {
            let (service, key) = variable(request)?;
            Body::of(engine.explain(environment, service, key).map(Report::Explanation))
        }
        (Op::Dependents, Target::Given(..)) => {
            Body::of(engine.dependents(environment, subject(request)?).map(Report::Dependents))
        }
        (Op::Dependents, Target::Open(snapshot)) => {
            Body::of(snapshot.dependents(subject(request)?).map(Report::Dependents))
        }
        (Op::Graph, Target::Given(..)) => Report::Graph(engine.graph(environment)).into(),
        (Op::Graph, Target::Open(snapshot)) => Report::Graph(snapshot.graph()).into(),
        (Op::View, _) => Report::View(engine.view(environment)).into(),
        _ => engine.check(environment).into(),
    })
}

pub(crate) fn of_caller(caller: &Caller<'_>, request: &Request) -> Result<Body, Failure> {
    Ok(match request.op {
        Op::Explain => {
            let (service, key) = variable(request)?;
            Body::of(caller.explain(service, key).map(Report::Explanation))
        }
        Op::Dependents => Body::of(caller.dependents(subject(request)?).map(Report::Dependents)),
        Op::Graph => Report::Graph(caller.graph()).into(),
        Op::View => Report::View(caller.view()).into(),
        _ => caller.check().into(),
    })
}

fn variable(request: &Request) -> Result<(&str, &str), Failure> {
    Ok((required(request.service.as_deref(), "service")?, required(request.key.as_deref(), "key")?))
}

fn subject(request: &Request) -> Result<Subject<'_>, Failure> {
    Ok(match (&request.service, &request.key) {
        (Some(service), Some(key)) => Subject::Variable(service, key),
        (Some(service), None) => Subject::Service(service),
        (None, key) => Subject::Shared(required(key.as_ref(), "service` or `key")?),
    })
}
