//! The depth-first walk. Its stack is on the heap, so no depth limit can overflow the thread's.

use varlace_ast::{Error, MAX_ERRORS, OnFault, Span};

use super::Resolver;
use super::failure::Stop;
use super::frame::Frame;
use super::meaning::Meaning;
use super::meter::Over;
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
        loop {
            if let Some(text) = frame.segments.next_text() {
                frame.append(
                    &mut self.open,
                    &mut self.meter,
                    Resolved { text: text.text, masks: &[] },
                )?;
            }
            let target = if let Some((source, reference)) = frame.segments.next_reference() {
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
                let id = self.finish(frame);
                let Some(outer) = self.stack.pop() else { return Ok(()) };
                *frame = outer;
                id
            } else {
                let Some(id) = self.any_expression(frame)? else { continue };
                id
            };
            if !self.enter(target, self.stack.len() + 1)? {
                let inner = self.open(target);
                self.stack.push(std::mem::replace(frame, inner));
                continue;
            }
            frame.height = frame.height.max(self.memo[target].height + 1);
            if self.steps.len() > frame.steps_start {
                self.append_filtered(frame, &Meaning::Variable(target))?;
            } else if frame.span.start == 0 && frame.segments.is_done() {
                self.meter.spend(0, self.memo[target].value.len())?;
                frame.alias = Some(target);
            } else {
                frame.append(&mut self.open, &mut self.meter, self.memo.resolved(target))?;
            }
        }
    }

    /// Takes a string, a fault, or anything with filters. Gives its target, if it has one.
    #[inline(never)]
    fn any_expression(&mut self, frame: &mut Frame<'a>) -> Result<Option<Id>, Stop> {
        let Some(segment) = frame.segments.next() else { return Ok(None) };
        frame.span = segment.source().span();
        let meaning = self.meaning(Some(frame.service), self.secrecy(frame.id), &segment);
        self.settle_faults(frame.id)?;
        match meaning {
            Meaning::Variable(id) => Ok(Some(id)),
            Meaning::Text(_) => self.append_filtered(frame, &meaning).map(|()| None),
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
        self.may_walk(id, depth).map(|()| false)
    }

    #[inline(never)]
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
            is_second_walk: std::mem::replace(&mut node.state, State::Open) == State::Finished,
        }
    }

    /// Puts text or a finished variable through the filters that wait for it, and appends that.
    #[inline(never)]
    fn append_filtered(&mut self, frame: &Frame<'a>, input: &Meaning<'a>) -> Result<(), Stop> {
        let input = match input {
            Meaning::Text(text) => Resolved { text, masks: &[] },
            Meaning::Variable(id) => self.memo.resolved(*id),
        };
        let [text, output] = &mut self.scratch;
        let mut is_filtered = false;
        let mut is_secret = input.holds_secret();
        for step in self.steps.drain(frame.steps_start..).filter(|_| !frame.is_second_walk) {
            step.run(if is_filtered { text } else { input.text }, output);
            if output.len() > self.meter.limits.expanded {
                return Err(Over::Expanded.into());
            }
            std::mem::swap(text, output);
            is_filtered = true;
            is_secret |= step.gives_a_secret();
        }
        let whole = is_secret.then_some(Span::new(0, text.len()));
        let output = if is_filtered { Resolved { text, masks: whole.as_slice() } } else { input };
        frame.append(&mut self.open, &mut self.meter, output)
    }

    /// Moves a built value to the memo.
    #[inline(always)]
    fn finish(&mut self, frame: &Frame<'a>) -> Id {
        let mut value = match frame.alias {
            Some(target) => self.memo[target].value,
            None => self.memo.arena.take(&mut self.open, frame.start),
        };
        if self.memo[frame.id].secret {
            self.memo.arena.conceal(&mut value);
        }
        self.meter.finished(value.len());
        let node = &mut self.memo[frame.id];
        (node.value, node.height, node.state) = (value, frame.height, State::Finished);
        frame.id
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
