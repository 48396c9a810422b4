use std::io::{self, BufRead, Read, Write};

use varlace::{Dialect, Engine};

use crate::answer::{Answer, Body, Report};
use crate::failure::{Failure, required};
use crate::handles::Handles;
use crate::ops::{self, Target};
use crate::read::{self, LONGEST_REQUEST};
use crate::request::{Op, Request};

const MOST_HANDLES: usize = 10_000;

/// Answers requests. It keeps only the environments that they open, and is `Send + Sync`.
#[derive(Debug)]
pub struct Server {
    default: Engine,
    /// The engines that a request's `dialect` can choose.
    named: Vec<(String, Engine)>,
    handles: Handles,
}

impl Server {
    /// A server that answers with `engine`.
    pub fn new(engine: Engine) -> Self {
        Self { default: engine, named: Vec::new(), handles: Handles::new(MOST_HANDLES) }
    }

    /// The server of `varlace rpc`, which has each preset under its name. `standard` is its default.
    pub fn with_presets() -> Self {
        let mut named = Vec::new();
        for name in Dialect::PRESETS {
            named.extend(
                Dialect::preset(name).map(|dialect| (name.to_owned(), Engine::new(dialect))),
            );
        }
        let standard = named.first().map(|(_, engine)| engine.clone()).unwrap_or_default();
        Self { named, ..Self::new(standard) }
    }

    /// Adds an engine for the requests whose `dialect` is `name`, or replaces it.
    #[must_use]
    pub fn with_dialect(mut self, name: impl Into<String>, engine: Engine) -> Self {
        let name = name.into();
        self.named.retain(|(known, _)| *known != name);
        self.named.push((name, engine));
        self
    }

    /// Sets how many environments may be open at once. It is 10,000 by default.
    #[must_use]
    pub fn with_most_handles(mut self, limit: usize) -> Self {
        self.handles.limit = limit;
        self
    }

    /// The answer to one request. One that cannot be read has an answer too, which says why.
    pub fn answer(&self, request: &[u8]) -> String {
        let answer = match read::request(request) {
            Ok(mut request) => Answer {
                id: request.id.take(),
                body: self.carry_out(request).unwrap_or_else(Body::from),
            },
            Err(failure) => Answer { id: read::id(request), body: failure.into() },
        };
        // It has only strings for keys, so it always has a JSON form.
        serde_json::to_string(&answer).unwrap_or_default()
    }

    /// Reads one request a line, and writes and flushes one answer a line, until the input ends.
    ///
    /// # Errors
    ///
    /// If reading or writing fails.
    pub fn serve(&self, mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
        loop {
            let mut line = Vec::new();
            if input.by_ref().take(LONGEST_REQUEST as u64 + 1).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
            if line.pop_if(|last| *last == b'\n').is_none() && line.len() > LONGEST_REQUEST {
                input.skip_until(b'\n')?;
            }
            writeln!(output, "{}", self.answer(&line))?;
            output.flush()?;
        }
    }

    fn carry_out(&self, mut request: Request) -> Result<Body, Failure> {
        if request.access.is_some() && request.op.is_for_the_host() {
            return Err(Failure::bad_request(
                "access: this `op` is for the host alone, and takes none",
            ));
        }
        let engine = self.engine(request.dialect.as_deref())?;
        let handle = match (request.environment.take(), request.handle.take(), &request.op) {
            (Some(_), Some(_), _) => {
                return Err(Failure::bad_request("give `environment` or `handle`, and not both"));
            }
            (environment, _, Op::Open) => {
                let snapshot = engine.snapshot(required(environment, "environment")?);
                return Ok(Report::Handle(self.handles.open(snapshot)?).into());
            }
            (_, handle, Op::Advance | Op::Close | Op::Environment) => required(handle, "handle")?,
            (Some(environment), None, _) => {
                return ops::carry_out(&Target::Given(engine, &environment), request);
            }
            (None, handle, _) => required(handle, "environment` or `handle")?,
        };
        let open = self.handles.get(&handle)?;
        if request.dialect.is_some()
            && !std::ptr::eq(engine.dialect(), open.snapshot().engine().dialect())
        {
            return Err(Failure::bad_request(
                "dialect: a handle keeps the one that it was opened in",
            ));
        }
        match request.op {
            Op::Advance => open.advance(&required(request.delta, "delta")?)?,
            Op::Close => self.handles.close(&handle)?,
            _ => return ops::carry_out(&Target::Open(open.snapshot()), request),
        }
        Ok(Body::Clean { warnings: Vec::new() })
    }

    fn engine(&self, dialect: Option<&str>) -> Result<&Engine, Failure> {
        let Some(dialect) = dialect else { return Ok(&self.default) };
        let found = self.named.iter().find(|(name, _)| name == dialect);
        found.map(|(_, engine)| engine).ok_or_else(|| {
            let names: Vec<&str> = self.named.iter().map(|(name, _)| name.as_str()).collect();
            Failure::bad_request(match names.as_slice() {
                [] => "dialect: this server has only its own, so name none".to_owned(),
                _ => format!("dialect: expected one of {}", names.join(", ")),
            })
        })
    }
}
