//! The requests that the engine answers.

use varlace::{Change, Engine, Environment, Fork, Options, Problem, Release, Snapshot, Subject};

use crate::answer::{Body, Report};
use crate::failure::{Failure, required};
use crate::request::{Op, Request};

/// The environment that a request is about.
pub(crate) enum Target<'a> {
    Given(&'a Engine, &'a Environment),
    Open(Snapshot),
}

pub(crate) fn carry_out(target: &Target<'_>, request: Request) -> Result<Body, Failure> {
    let (engine, environment) = target.parts();
    Ok(match request.op {
        Op::Resolve => Body::of(target.release(&request)?),
        Op::Redact => {
            match (required(request.chunks.as_ref(), "chunks")?, target.release(&request)?) {
                (chunks, Ok(release)) => redact(&release, chunks)?,
                (_, Err(problem)) => Body::Refused(problem.into()),
            }
        }
        Op::Apply => target.apply(required(request.changes, "changes")?, &request.staged),
        Op::Check => engine.check(environment).into(),
        Op::Explain => {
            let (service, key) =
                (required(request.service, "service")?, required(request.key, "key")?);
            Body::of(engine.explain(environment, &service, &key).map(Report::Explanation))
        }
        Op::Dependents => {
            let subject = subject(&request)?;
            let dependents = match target {
                Target::Given(..) => engine.dependents(environment, subject),
                Target::Open(snapshot) => snapshot.dependents(subject),
            };
            Body::of(dependents.map(Report::Dependents))
        }
        Op::Graph => match target {
            Target::Given(..) => Report::Graph(engine.graph(environment)).into(),
            Target::Open(snapshot) => Report::Graph(snapshot.graph()).into(),
        },
        Op::View => Report::View(engine.view(environment)).into(),
        Op::Fork => Body::of(engine.fork(environment, fork(request)?).map(Report::Environment)),
        // The server has taken those that change a handle.
        Op::Environment | Op::Open | Op::Advance | Op::Close => {
            Report::Environment(environment.clone()).into()
        }
    })
}

impl Target<'_> {
    fn parts(&self) -> (&Engine, &Environment) {
        match self {
            Self::Given(engine, environment) => (engine, environment),
            Self::Open(snapshot) => (snapshot.engine(), snapshot.environment()),
        }
    }

    fn release<'a>(
        &'a self,
        request: &'a Request,
    ) -> Result<Result<Release<'a>, Problem>, Failure> {
        let (engine, environment) = self.parts();
        let service = required(request.service.as_ref(), "service")?;
        Ok(match &request.commit {
            Some(commit) => engine.resolve_at(environment, service, commit),
            None => engine.resolve(environment, service),
        })
    }

    fn apply(&self, changes: Vec<Change>, staged: &[String]) -> Body {
        let staged: Vec<&str> = staged.iter().map(String::as_str).collect();
        let options = Options::default().staged(&staged);
        Body::of(match self {
            Self::Given(engine, environment) => engine
                .apply_with(environment, changes, options)
                .map(|plan| Body::Applied { environment: plan.environment().clone(), plan }),
            Self::Open(snapshot) => snapshot
                .apply_with(changes, options)
                .map(|plan| Body::Planned { delta: plan.delta(), plan }),
        })
    }
}

fn subject(request: &Request) -> Result<Subject<'_>, Failure> {
    Ok(match (&request.service, &request.key) {
        (Some(service), Some(key)) => Subject::Variable(service, key),
        (Some(service), None) => Subject::Service(service),
        (None, key) => Subject::Shared(required(key.as_ref(), "service` or `key")?),
    })
}

fn fork(request: Request) -> Result<Fork, Failure> {
    let mut fork = Fork::new(required(request.name, "name")?);
    if let Some(pattern) = request.host {
        fork = fork.host(pattern);
    }
    Ok(if request.copy_secrets { fork.copy_secrets() } else { fork })
}

fn redact(release: &Release<'_>, chunks: &[String]) -> Result<Body, Failure> {
    let redactor = release.redactor().map_err(|error| Failure::bad_request(error.to_string()))?;
    let (mut stream, mut text) = (redactor.stream(), Vec::new());
    for chunk in chunks {
        stream.push(chunk.as_bytes(), &mut text);
    }
    stream.finish(&mut text);
    let report = Report::Text(String::from_utf8_lossy(&text).into());
    Ok(Body::Report { report, warnings: release.warnings().to_vec() })
}
