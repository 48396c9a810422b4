//! `varlace rpc`: one JSON request a line, one answer a line, and no state between them.

mod answer;
mod request;
#[cfg(test)]
mod schema;

use std::io::{self, BufRead, Read, Write};

use varlace::{Dialect, Engine, Fork, Release, Subject};

use self::answer::{Answer, Report};
use self::request::{BadRequest, Op, Request, required};

const LONGEST_LINE: u64 = 64 << 20;

pub(crate) fn serve(mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    loop {
        let mut line = Vec::new();
        let length = input.by_ref().take(LONGEST_LINE + 1).read_until(b'\n', &mut line)?;
        if length == 0 {
            return Ok(());
        }
        let request = if length as u64 > LONGEST_LINE && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            Err(BadRequest::new("the line is over 64 MiB"))
        } else {
            Request::read(&line)
        };
        serde_json::to_writer(&mut output, &request.and_then(answer).unwrap_or_else(Answer::from))?;
        output.write_all(b"\n")?;
        output.flush()?;
    }
}

fn answer(request: Request) -> Result<Answer, BadRequest> {
    let dialect = Dialect::preset(request.dialect.as_deref().unwrap_or("standard"));
    let unknown =
        || BadRequest::new(format!("dialect: expected one of {}", Dialect::PRESETS.join(", ")));
    let (engine, environment) = (Engine::new(dialect.ok_or_else(unknown)?), &request.environment);
    let release = || {
        let service = required(request.service.as_ref(), "service")?;
        Ok::<_, BadRequest>(match &request.commit {
            Some(commit) => engine.resolve_at(environment, service, commit),
            None => engine.resolve(environment, service),
        })
    };
    Ok(match request.op {
        Op::Resolve => Answer::of(release()?),
        Op::Redact => match (required(request.chunks.as_ref(), "chunks")?, release()?) {
            (chunks, Ok(release)) => redact(&release, chunks)?,
            (_, Err(problem)) => Answer::Refused(problem.into()),
        },
        Op::Apply => {
            let staged: Vec<&str> = request.staged.iter().map(String::as_str).collect();
            Answer::of(engine.apply_with_staged(
                environment,
                required(request.changes, "changes")?,
                &staged,
            ))
        }
        Op::Check => Answer::from(engine.check(environment)),
        Op::Explain => {
            let (service, key) =
                (required(request.service, "service")?, required(request.key, "key")?);
            Answer::of(engine.explain(environment, &service, &key).map(Report::Explanation))
        }
        Op::Dependents => {
            let subject = match (&request.service, &request.key) {
                (Some(service), Some(key)) => Subject::Variable(service, key),
                (Some(service), None) => Subject::Service(service),
                (None, key) => Subject::Shared(required(key.as_ref(), "service` or `key")?),
            };
            Answer::of(engine.dependents(environment, subject).map(Report::Dependents))
        }
        Op::Graph => Report::Graph(engine.graph(environment)).into(),
        Op::View => Report::View(engine.view(environment)).into(),
        Op::Fork => {
            let fork = request
                .host
                .into_iter()
                .fold(Fork::new(required(request.name, "name")?), Fork::host);
            let fork = if request.copy_secrets { fork.copy_secrets() } else { fork };
            Answer::of(engine.fork(environment, fork).map(Report::Environment))
        }
    })
}

fn redact(release: &Release<'_>, chunks: &[String]) -> Result<Answer, BadRequest> {
    let redactor = release.redactor().map_err(|error| BadRequest::new(error.to_string()))?;
    let (mut stream, mut text) = (redactor.stream(), Vec::new());
    chunks.iter().for_each(|chunk| stream.push(chunk.as_bytes(), &mut text));
    stream.finish(&mut text);
    Ok(Answer::Report {
        report: Report::Text(String::from_utf8_lossy(&text).into()),
        warnings: release.warnings().to_vec(),
    })
}
