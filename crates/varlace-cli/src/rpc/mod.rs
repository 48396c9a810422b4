//! `varlace rpc`: one JSON request a line, one answer a line, and no state between them.

mod answer;
mod request;

use std::io::{self, BufRead, Read, Write};

use varlace::{Dialect, Engine};

use self::answer::Answer;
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
    Ok(match request.op {
        Op::Resolve => {
            let service = required(request.service, "service")?;
            Answer::of(match &request.commit {
                Some(commit) => engine.resolve_at(environment, &service, commit),
                None => engine.resolve(environment, &service),
            })
        }
        Op::Apply => {
            let staged: Vec<&str> = request.staged.iter().map(String::as_str).collect();
            Answer::of(engine.apply_with_staged(
                environment,
                required(request.changes, "changes")?,
                &staged,
            ))
        }
    })
}
