use std::collections::{HashMap, VecDeque};

use varlace_ast::{
    Call, Choices, DEFAULT_VALUE_LIMIT, Error, ErrorKind, Excerpt, Expression, MAX_ERRORS, OnFault,
    Origin, Part, Produced, Segment, Span, Stored, Term, Token,
};
use varlace_grammar::{Syntax, arguments, find_opener};

use crate::function::{Given, Mistake};
use crate::{Draws, Evaluated, Function, Place, Refused, Rejection, Rules, Write, assemble};

/// Gives the host name of a service, or `None` if there is no such service.
type Hosts<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Evaluates written values in one dialect.
#[derive(Clone, Copy, Debug)]
pub struct Evaluator<'a> {
    syntax: &'a Syntax,
    rules: &'a Rules,
    limit: usize,
}

/// What one segment of a written value becomes.
enum Outcome {
    Kept,
    Produced { origin: Origin, result: String, secret: bool },
    Fault(OnFault, Error),
}

impl<'a> Evaluator<'a> {
    /// An evaluator with the default size limit.
    pub fn new(syntax: &'a Syntax, rules: &'a Rules) -> Self {
        Self { syntax, rules, limit: DEFAULT_VALUE_LIMIT }
    }

    /// Sets the most bytes of a value, as written and as stored, if the rules check size.
    #[must_use]
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Evaluates one value. `hosts` gives a service's host name, or `None` for no such service.
    pub fn evaluate(
        &self,
        write: Write<'_>,
        draws: &mut Draws,
        hosts: Hosts<'_>,
    ) -> Result<Evaluated, Refused> {
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        let stored = if let Err(error) = self.check_size(write.text) {
            Err(error)
        } else if find_opener(write.text).is_none() {
            Ok(Stored::from_text(write.text))
        } else if write.literal {
            assemble::literal(self.syntax, write.text)
        } else {
            let parts = self.parts(write, draws, hosts, |on_fault, error| match on_fault {
                OnFault::Fail if errors.len() < MAX_ERRORS => errors.push(error),
                OnFault::Warn if warnings.len() < MAX_ERRORS => warnings.push(error),
                _ => {}
            });
            assemble::assemble(self.syntax, parts)
        };
        let checked = stored.and_then(|stored| self.check_size(stored.text()).map(|()| stored));
        let stored = checked.map_err(|error| errors.push(error)).unwrap_or_default();
        errors.extend(find_nul(write, &stored));
        if errors.is_empty() {
            return Ok(Evaluated { stored, warnings });
        }
        errors.sort_by_key(Error::span);
        errors.truncate(MAX_ERRORS);
        Err(Refused { errors, draft: stored })
    }

    /// Makes a value from edited parts. Each result is quoted anew, and the size is checked.
    pub fn assemble(&self, parts: Vec<Part>) -> Result<Stored, Error> {
        let stored = assemble::assemble(self.syntax, parts)?;
        self.check_size(stored.text())?;
        Ok(stored)
    }

    /// Makes a draw again, by the call that made it. Other results stay as they are.
    pub fn draw_again(&self, produced: &mut Produced, draws: &mut Draws) -> Result<(), Error> {
        if produced.is_salt() {
            produced.result = draws.salt();
            return Ok(());
        }
        let Origin::Draw(call) = &produced.origin else { return Ok(()) };
        let (name, rest) = call.split_once('(').unwrap_or((call, ""));
        let token = |text| Token { text, start: 0 };
        let call =
            Call { name: token(name), arguments: token(rest.strip_suffix(')').unwrap_or(rest)) };
        let function = self.function(name, true).map_err(Error::new)?;
        if let Outcome::Produced { result, .. } =
            self.call(function, call, true, draws, &|_| None).map_err(Error::new)?
        {
            produced.result = result;
        }
        Ok(())
    }

    /// What is wrong with the call that a segment is, if its function [refuses](Function::refusing) it.
    #[doc(hidden)]
    pub fn mistake(&self, segment: &Segment<'_>, hidden: bool) -> Option<Error> {
        let Segment::Expression(Expression { term: Term::Call(call), source, .. }) = segment else {
            return None;
        };
        let Mistake { is_in, fault, fix } = self.rules.functions.get(call.name.text)?.mistake?;
        if !is_in(&arguments(call)?) {
            return None;
        }
        let (name, arguments) =
            (call.name.text.to_owned(), Excerpt::new(call.arguments.text, hidden));
        Some(
            Error::new(ErrorKind::MisleadingArguments { name, arguments, fault, fix })
                .at(source.span()),
        )
    }

    fn function(&self, name: &str, hidden: bool) -> Result<&'a Function, ErrorKind> {
        let functions = &self.rules.functions;
        let unknown = || ErrorKind::UnknownFunction {
            name: Excerpt::new(name, hidden),
            choices: functions.keys().collect(),
        };
        functions.get(name).ok_or_else(unknown)
    }

    fn check_size(&self, text: &str) -> Result<(), Error> {
        if self.rules.checks_size && text.len() > self.limit {
            return Err(Error::new(ErrorKind::ValueTooLarge { limit: self.limit }));
        }
        Ok(())
    }

    fn parts(
        &self,
        write: Write<'_>,
        draws: &mut Draws,
        hosts: Hosts<'_>,
        mut report: impl FnMut(OnFault, Error),
    ) -> Vec<Part> {
        let mut kept = kept_draws(write.place);
        let mut parts = Vec::new();
        let mut produced_bytes = 0;
        for segment in self.syntax.parse(write.text) {
            let written = segment.source().text;
            let outcome = match segment {
                Segment::Text(_) => Outcome::Kept,
                Segment::Malformed(malformed) => {
                    Outcome::Fault(self.rules.malformed, malformed.error(write.secret))
                }
                Segment::Expression(expression) => self.expression(expression, write, draws, hosts),
            };
            match outcome {
                Outcome::Produced { origin, result, secret } => {
                    if let Some(mistake) = self.mistake(&segment, write.secret) {
                        let was_drawn = kept.contains_key(&origin)
                            || matches!(&origin, Origin::Draw(call) if (write.was_drawn)(call));
                        report(
                            if was_drawn { OnFault::Warn } else { self.rules.malformed },
                            mistake,
                        );
                    }
                    let before = kept.get_mut(&origin).and_then(VecDeque::pop_front);
                    let result = before.map_or(result, str::to_owned);
                    produced_bytes += result.len();
                    let (written, stored) = (written.to_owned(), String::new());
                    parts.push(Part::Produced(Produced {
                        written,
                        origin,
                        result,
                        stored,
                        secret,
                    }));
                    // One large answer, used many times, must not be copied many times.
                    if self.rules.checks_size && produced_bytes > self.limit {
                        break;
                    }
                    continue;
                }
                Outcome::Fault(on_fault, error) => report(on_fault, error),
                Outcome::Kept => {}
            }
            match parts.last_mut() {
                Some(Part::Written(text)) => text.push_str(written),
                _ => parts.push(Part::Written(written.to_owned())),
            }
        }
        parts
    }

    fn expression(
        &self,
        expression: Expression<'_>,
        write: Write<'_>,
        draws: &mut Draws,
        hosts: Hosts<'_>,
    ) -> Outcome {
        let fault = |on_fault: OnFault, kind: ErrorKind| {
            Outcome::Fault(on_fault, Error::new(kind).at(expression.source.span()))
        };
        let quoted = |text: &str| Excerpt::new(text, write.secret);
        match (expression.term, write.place) {
            (Term::Reference(_) | Term::String(_), _) => Outcome::Kept,
            (Term::Input(key), Place::Template(answers)) => match answers.get(key.text) {
                Some(answer) => Outcome::Produced {
                    origin: Origin::Answer(key.text.to_owned()),
                    result: answer.text.clone(),
                    secret: answer.secret,
                },
                None => {
                    let (key, choices) = (quoted(key.text), answers.keys().collect());
                    fault(OnFault::Fail, ErrorKind::UnknownInput { key, choices })
                }
            },
            (Term::Input(key), place) => {
                let in_file = matches!(place, Place::File);
                let on_fault = if in_file { self.rules.calls_in_files } else { OnFault::Fail };
                fault(on_fault, ErrorKind::InputOutsideTemplate { key: quoted(key.text) })
            }
            (Term::Call(call), place) => {
                let name = quoted(call.name.text);
                match self.function(call.name.text, write.secret) {
                    Err(unknown) => fault(self.rules.malformed, unknown),
                    Ok(_) if matches!(place, Place::File) => {
                        fault(self.rules.calls_in_files, ErrorKind::UnevaluatedCall { name })
                    }
                    Ok(function) => self
                        .call(function, call, write.secret, draws, hosts)
                        .unwrap_or_else(|kind| fault(OnFault::Fail, kind)),
                }
            }
        }
    }

    fn call(
        &self,
        function: &Function,
        call: Call<'_>,
        hidden: bool,
        draws: &mut Draws,
        hosts: Hosts<'_>,
    ) -> Result<Outcome, ErrorKind> {
        let rejected = |rejection: Rejection| {
            let (name, usage) = (call.name.text.to_owned(), function.usage.clone());
            let arguments = Excerpt::new(call.arguments.text, hidden);
            match rejection {
                Rejection::BadArguments => ErrorKind::BadArguments { name, arguments, usage },
                Rejection::OutOfRange => ErrorKind::OutOfRange { name, arguments, usage },
            }
        };
        let given = arguments(&call).ok_or_else(|| rejected(Rejection::BadArguments))?;
        match (function.body)(&given, draws).map_err(rejected)?.0 {
            Given::Draw { text, secret, arguments } => {
                let arguments = arguments.as_deref().unwrap_or(call.arguments.text);
                let origin = Origin::Draw(format!("{}({arguments})", call.name.text));
                Ok(Outcome::Produced { origin, result: text, secret })
            }
            Given::Host { service } if !self.syntax.service.accepts(&service) => {
                Err(rejected(Rejection::BadArguments))
            }
            Given::Host { service } => match hosts(&service) {
                Some(result) => {
                    Ok(Outcome::Produced { origin: Origin::Host(service), result, secret: false })
                }
                None => Err(ErrorKind::UnknownHost {
                    service: Excerpt::new(&service, hidden),
                    choices: Choices::default(),
                }),
            },
        }
    }
}

/// The first NUL byte that was written, or that a call or an answer gave.
fn find_nul(write: Write<'_>, stored: &Stored) -> Option<Error> {
    let find = |text: &str| text.find('\0').map(|at| Span::new(at, at + 1));
    let span = find(write.text).or_else(|| Some(stored.written_span(find(stored.text())?)))?;
    Some(Error::new(ErrorKind::NulByte).at(span))
}

/// The results that a config's previous value drew, by call and in order.
fn kept_draws(place: Place<'_>) -> HashMap<Origin, VecDeque<&str>> {
    let mut kept: HashMap<Origin, VecDeque<&str>> = HashMap::new();
    if let Place::Config(Some(previous)) = place {
        for produced in previous.produced().filter(|p| matches!(p.origin, Origin::Draw(_))) {
            kept.entry(produced.origin.clone()).or_default().push_back(&produced.result);
        }
    }
    kept
}
