//! `check`, `explain`, `dependents`, `graph` and `view`.

use varlace::{Caller, Subject};

use crate::answer::{Body, Report};
use crate::failure::{Failure, required};
use crate::ops::Target;
use crate::request::{Op, Request};

pub(crate) fn of_host(target: &Target, request: &Request) -> Result<Body, Failure> {
    let (engine, environment) = target.parts();
    Ok(match (request.op, target) {
        (Op::Explain, _) => {
            let (service, key) = variable(request)?;
            Report::Explanation(engine.explain(environment, service, key)?).into()
        }
        (Op::Dependents, Target::Given(..)) => {
            Report::Dependents(engine.dependents(environment, subject(request)?)?).into()
        }
        (Op::Dependents, Target::Open(snapshot)) => {
            Report::Dependents(snapshot.dependents(subject(request)?)?).into()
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
            Report::Explanation(caller.explain(service, key)?).into()
        }
        Op::Dependents => Report::Dependents(caller.dependents(subject(request)?)?).into(),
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
