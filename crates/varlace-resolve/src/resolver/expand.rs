//! The depth-first walk. Its stack is on the heap, so no depth limit can overflow the thread's.

use varlace_ast::{Error, ErrorKind, Excerpt, MAX_ERRORS, OnFault, Span};

use super::Resolver;
use super::failure::{Failure, Stop};
use super::frame::Frame;
use super::meaning::Meaning;
use super::meter::Over;
use crate::arena::Handle;
use crate::memo::Id;
use crate::node::State;
use crate::{Resolved, Source};

impl<'a, S: Source<'a>> Resolver<'a, S> {
    /// Finishes the variable `id`, and all that it references.
    #[inline(always)]
    pub(super) fn expand(&mut self, id: Id) -> Result<(), Error> {
        match self.enter(id, 0) {
            Ok(true) => Ok(()),
            Ok(false) => self.walk_from(id),
            Err(stop) => Err(self.fail(stop)),
        }
    }

    #[inline(never)]
    fn walk_from(&mut self, id: Id) -> Result<(), Error> {
        let mut frame = self.open(id);
        let Err(stop) = self.walk(&mut frame) else { return Ok(()) };
        self.stack.push(frame);
        Err(self.fail(stop))
    }

    /// The innermost `frame` is kept off the stack, so a value of plain references needs none.
    #[inline(always)]
    fn walk(&mut self, frame: &mut Frame<'a>) -> Result<(), Stop> {
        'segments: loop {
            if let Some(text) = frame.segments.next_text() {
                frame.append(
                    &mut self.open,
                    &mut self.meter,
                    Resolved { text: text.text, masks: &[] },
                )?;
            }
            let mut target = if let Some((source, reference)) = frame.segments.next_reference() {
                frame.span = source.span();
                let service = reference.service.map_or(frame.service, |service| service.text);
                match self.memo.find(&self.source, service, reference.key.text) {
                    Ok(id) => id,
                    Err(missing) => {
                        self.miss(missing, service, reference, self.secrecy(frame.id), frame.span);
                        self.settle_faults(frame.id)?;
                        continue;
                    }
                }
            } else if frame.segments.is_done() {
                let id = self.finish(frame)?;
                let Some(outer) = self.stack.pop() else { return Ok(()) };
                *frame = outer;
                id
            } else {
                let Some(id) = self.any_expression(frame)? else { continue };
                id
            };
            // An expression with filters may have more references than one.
            loop {
                if !self.enter(target, self.stack.len() + 1)? {
                    let inner = self.open(target);
                    self.stack.push(std::mem::replace(frame, inner));
                    continue 'segments;
                }
                frame.height = frame.height.max(self.memo[target].height + 1);
                if self.steps.len() == frame.steps_start {
                    break;
                }
                let Some(argument) = self.go_on_filtering(frame)? else { continue 'segments };
                target = argument;
            }
            frame.is_unknown |= self.memo[target].is_unknown;
            if frame.span.start == 0 && frame.segments.is_done() {
                self.meter.spend(0, self.memo[target].value.len())?;
                frame.alias = Some(target);
            } else {
                frame.append(&mut self.open, &mut self.meter, self.memo.resolved(target))?;
            }
        }
    }

    /// Takes a string, a fault, or anything with filters. Gives the variable that it needs next, if any.
    #[inline(never)]
    fn any_expression(&mut self, frame: &mut Frame<'a>) -> Result<Option<Id>, Stop> {
        let Some(segment) = frame.segments.next() else { return Ok(None) };
        frame.span = segment.source().span();
        let meaning = self.meaning(Some(frame.service), self.secrecy(frame.id), &segment);
        self.settle_faults(frame.id)?;
        let has_filters = self.steps.len() > frame.steps_start;
        match meaning {
            Meaning::Variable(id) => {
                self.inputs.extend(has_filters.then_some(meaning));
                Ok(Some(id))
            }
            Meaning::Text(_) if has_filters => {
                self.inputs.push(meaning);
                self.go_on_filtering(frame)
            }
            Meaning::Text(text) => {
                let text = Resolved { text: &text, masks: &[] };
                frame.append(&mut self.open, &mut self.meter, text).map(|()| None)
            }
        }
    }

    /// Comes to a variable through `depth` references. Says whether it is finished, or must be walked.
    #[inline(always)]
    fn enter(&mut self, id: Id, depth: usize) -> Result<bool, Stop> {
        let (node, deepest) = (&self.memo[id], self.meter.limits.depth);
        if self.is_unset(id) {
            return Err(Stop::Unset(id));
        }
        if node.state == State::Plain && depth <= deepest {
            self.meter.plain(node.value.len()).map_err(|over| Stop::TooLarge(over, Some(id)))?;
            self.memo[id].state = State::Finished;
            return Ok(true);
        }
        if node.state == State::Finished && depth + node.height <= deepest {
            return Ok(true);
        }
        // A finished value that is too deep from here is walked again, to find the chain.
        self.enter_slowly(id, depth)
    }

    #[inline(never)]
    fn enter_slowly(&mut self, id: Id, depth: usize) -> Result<bool, Stop> {
        self.may_walk(id, depth)?;
        if self.memo[id].state != State::Unchecked {
            return Ok(false);
        }
        let length = self.memo[id].value.len();
        self.meter.plain(length).map_err(|over| Stop::TooLarge(over, Some(id)))?;
        self.count_check(id, self.memo[id].value).map_err(|over| Stop::TooLarge(over, Some(id)))?;
        if let Err(error) = self.check_shape(id, self.memo.resolved(id)) {
            self.failures.insert(id, Failure::Always(error.clone()));
            return Err(Stop::Error(error));
        }
        self.memo[id].state = State::Finished;
        Ok(true)
    }

    #[inline(never)]
    fn count_check(&mut self, id: Id, value: Handle<'a>) -> Result<(), Over> {
        let (service, key) = self.memo.name(id);
        match self.source.work_of_check(service, key, self.memo.arena.resolved(&value).text) {
            0 => Ok(()),
            bytes => self.meter.drop_bytes(bytes),
        }
    }

    #[inline(never)]
    fn check_shape(&self, id: Id, value: Resolved<'_>) -> Result<(), Error> {
        let (service, key) = self.memo.name(id);
        self.source.check(service, key, value.text).map_err(|expected| {
            let value = Excerpt::new(value.text, value.holds_secret());
            Error::new(ErrorKind::WrongShape { value, expected }).through(self.chain(Some(id)))
        })
    }

    #[inline(always)]
    fn may_walk(&self, id: Id, depth: usize) -> Result<(), Stop> {
        let (node, limits) = (&self.memo[id], &self.meter.limits);
        match node.state {
            State::Unreadable(pending) => Err(Stop::Pending(pending, id)),
            State::Open => Err(Stop::Cycle(id)),
            _ if depth > limits.depth => Err(Stop::TooDeep(id)),
            _ if node.stored.len() > limits.stored => Err(Stop::TooLarge(Over::Stored, Some(id))),
            _ => self.known_failure(id, depth).map_or(Ok(()), Err),
        }
    }

    #[inline(always)]
    fn open(&mut self, id: Id) -> Frame<'a> {
        let node = &mut self.memo[id];
        Frame {
            id,
            service: node.service,
            segments: self.syntax.parse(node.stored),
            span: Span::default(),
            start: self.open.mark(),
            steps_start: self.steps.len(),
            alias: None,
            height: 0,
            is_unknown: node.is_unknown,
            salts_used: 0,
            is_second_walk: std::mem::replace(&mut node.state, State::Open) == State::Finished,
        }
    }

    /// Moves a built value to the memo.
    #[inline(always)]
    fn finish(&mut self, frame: &Frame<'a>) -> Result<Id, Stop> {
        let mut value = match frame.alias {
            Some(target) => self.memo[target].value,
            None => self.memo.arena.take(&mut self.open, frame.start),
        };
        if self.memo[frame.id].secret {
            self.memo.arena.conceal(&mut value);
        }
        if self.memo[frame.id].is_declared && !frame.is_unknown {
            self.count_check(frame.id, value)?;
            self.check_shape(frame.id, self.memo.arena.resolved(&value)).map_err(Stop::Error)?;
        }
        self.meter.finished(value.len());
        let node = &mut self.memo[frame.id];
        (node.value, node.height, node.state) = (value, frame.height, State::Finished);
        node.is_unknown = frame.is_unknown;
        Ok(frame.id)
    }

    /// Stops at the first fault in `id` that blocks a release, and keeps those to warn of.
    #[cold]
    fn settle_faults(&mut self, id: Id) -> Result<(), Stop> {
        for fault in std::mem::take(&mut self.faults) {
            match fault.outcome {
                OnFault::Fail => {
                    return Err(Stop::Error(fault.error.through(self.chain(Some(id)))));
                }
                OnFault::Warn if self.warnings.len() < MAX_ERRORS => {
                    self.warnings.push(fault.error.through(self.chain(Some(id))));
                }
                OnFault::Warn | OnFault::Ignore => {}
            }
        }
        Ok(())
    }
}
