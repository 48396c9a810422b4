use std::io::{self, BufRead, Read, Write};

use varlace::redact::Redactor;
use varlace::{Dialect, Engine};
use varlace_ide::Context;

use crate::answer::{Answer, Body, Report};
use crate::dialect::DialectChoice;
use crate::editing::{self, EditorRequest};
use crate::failure::{Failure, required};
use crate::handles::{Handles, Open, State};
use crate::ops;
use crate::read::{self, LONGEST_REQUEST};
use crate::releases;
use crate::request::{Op, Request};
use crate::subject::Subject;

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
        let read = read::request(request);
        self.respond(request, read, |subject, request| ops::carry_out(&subject.target()?, request))
    }

    /// The same for a console: it opens and closes views, and answers an editor's requests about them.
    /// A program that calls only this leaves out a third of the engine's code.
    pub fn answer_editor(&self, request: &[u8]) -> String {
        let read = read::request::<EditorRequest>(request).map(Request::from);
        self.respond(request, read, |_, _| Err(Failure::only_a_view()))
    }

    /// What masks the release that a `redact` request names, for a log that is still being written.
    /// The request needs no `chunks`.
    ///
    /// # Errors
    ///
    /// The answer that refuses the request.
    pub fn redactor(&self, request: &[u8]) -> Result<Redactor, String> {
        let find = || {
            let mut request: Request = read::request(request)?;
            let target = self.subject(&mut request)?.target()?;
            Ok(releases::redactor(&target, &request)?.0)
        };
        find().map_err(|failure: Failure| Answer { id: None, body: failure.into() }.to_json())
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

    /// `others` answers what is neither about a handle nor for an editor.
    fn respond(
        &self,
        bytes: &[u8],
        read: Result<Request, Failure>,
        others: impl FnOnce(Subject, Request) -> Result<Body, Failure>,
    ) -> String {
        let answer = match read {
            Ok(mut request) => Answer {
                id: request.id.take(),
                body: self.carry_out(request, others).unwrap_or_else(Body::from),
            },
            Err(failure) => Answer { id: read::id(bytes), body: failure.into() },
        };
        answer.to_json()
    }

    fn carry_out(
        &self,
        mut request: Request,
        others: impl FnOnce(Subject, Request) -> Result<Body, Failure>,
    ) -> Result<Body, Failure> {
        if request.access.is_some() && request.op.is_for_the_host() {
            return Err(Failure::bad_request(
                "access: this `op` is for the host alone, and takes none",
            ));
        }
        match (request.op, self.subject(&mut request)?) {
            (Op::Open, subject) => return self.open(request.dialect, subject),
            (Op::Advance, Subject::Open(_, open)) => {
                open.advance(&required(request.delta, "delta")?)?;
            }
            (Op::Close, Subject::Open(handle, _)) => self.handles.close(&handle)?,
            (Op::Advance | Op::Close | Op::Environment, Subject::Given(..) | Subject::View(..)) => {
                return required(None, "handle");
            }
            (op, Subject::Open(_, open)) if op.is_for_an_editor() => {
                return Ok(editing::answer(&open.context(), &request)?.into());
            }
            (op, Subject::View(_, context)) if op.is_for_an_editor() => {
                return Ok(editing::answer(&context, &request)?.into());
            }
            (_, subject) => return others(subject, request),
        }
        Ok(Body::Clean { warnings: Vec::new() })
    }

    fn open(&self, dialect: Option<DialectChoice>, subject: Subject) -> Result<Body, Failure> {
        let (engine, state) = match subject {
            Subject::Given(engine, environment) => {
                let snapshot = engine.snapshot(environment);
                (engine, State::Environment(snapshot.into()))
            }
            Subject::View(engine, context) => (engine, State::View(context)),
            Subject::Open(..) => return required(None, "environment"),
        };
        Ok(Report::Handle(self.handles.open(Open { dialect, engine, state })?).into())
    }

    /// Takes from a request what it is about.
    fn subject(&self, request: &mut Request) -> Result<Subject, Failure> {
        let choice = request.dialect.as_ref();
        let named = self.engine(choice.and_then(DialectChoice::name))?;
        let engine = choice.map_or_else(|| Ok(named.clone()), |choice| choice.engine(named))?;
        match (request.environment.take(), request.view.take(), request.handle.take()) {
            (Some(environment), None, None) => Ok(Subject::Given(engine, environment)),
            (None, Some(view), None) => {
                let context = Context::of_view(&engine, &view);
                Ok(Subject::View(engine, context))
            }
            (None, None, Some(handle)) => {
                let open = self.handles.get(&handle)?;
                let is_the_same = choice.is_none()
                    || choice == open.dialect.as_ref()
                    || std::ptr::eq(engine.dialect(), open.engine.dialect());
                if !is_the_same {
                    let message = "dialect: a handle keeps the one that it was opened in";
                    return Err(Failure::bad_request(message));
                }
                Ok(Subject::Open(handle, open))
            }
            (None, None, None) => required(None, "environment` or `handle"),
            _ => Err(Failure::bad_request(
                "give one of `environment`, `view` and `handle`, and not two",
            )),
        }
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
