//! The depth-first walk. Its stack is on the heap, so no depth limit can overflow the thread's.

use varlace_ast::{Error, ErrorKind, MAX_ERRORS, OnFault, Segment, Span};
use varlace_grammar::{Segments, find_opener};

use super::Resolver;
use super::meaning::Meaning;
use crate::memo::{Id, State};
use crate::{Resolved, Source, Value};

/// A variable whose value is being built at the end of the resolver's `open` buffer.
pub(super) struct Frame<'a> {
    pub(super) id: Id,
    /// The expression that it has come to.
    pub(super) span: Span,
    /// What to go back to if the expansion fails.
    pub(super) before: State,
    segments: Segments<'a, 'a>,
    secret: bool,
    height: usize,
    text_start: usize,
    masks_start: usize,
    steps_start: usize,
}

impl<'a, S: Source<'a>> Resolver<'a, S> {
    /// Finishes the variable `id`, and all that it references.
    #[inline]
    pub(super) fn expand(&mut self, id: Id) -> Result<(), Error> {
        let outcome = match self.enter(id) {
            Ok(true) => return Ok(()),
            Ok(false) => self.walk(),
            Err(error) => Err(error),
        };
        outcome.inspect_err(|error| self.unwind(error))
    }

    fn walk(&mut self) -> Result<(), Error> {
        while let Some(frame) = self.stack.last_mut() {
            let piece = match frame.segments.next() {
                // Text has no filters and no masks, and is most of what there is.
                Some(Segment::Text(text)) if !matches!(frame.before, State::Expanded { .. }) => {
                    let length = self.open.text.len() - frame.text_start;
                    self.budget =
                        self.spend(length, text.text.len()).map_err(|kind| self.too_large(kind))?;
                    self.open.text.push_str(text.text);
                    continue;
                }
                None => self.finish(),
                Some(segment) => {
                    frame.span = segment.source().span();
                    let (owner, secret) = (self.memo[frame.id].service, frame.secret);
                    let meaning = self.meaning(Some(owner), secret, &segment);
                    if !self.faults.is_empty() {
                        self.settle_faults()?;
                    }
                    match meaning {
                        Meaning::Variable(id) if !self.enter(id)? => None,
                        meaning => Some(meaning),
                    }
                }
            };
            if let Some(piece) = piece {
                self.append(piece).map_err(|kind| self.too_large(kind))?;
            }
        }
        Ok(())
    }

    /// Comes to a variable. Says whether it is finished; if it is not, it is now on the stack.
    #[inline(always)]
    fn enter(&mut self, id: Id) -> Result<bool, Error> {
        let (depth, limits) = (self.stack.len(), self.policy.limits);
        match self.memo[id].state {
            _ if self.is_unset(id) => return Err(self.error_in(id, ErrorKind::Unset)),
            State::Open => return Err(self.cycle(id)),
            _ if depth > limits.depth => return Err(self.too_deep(id)),
            State::Plain { .. } => return Ok(true),
            State::Expanded { height, .. } if depth + height <= limits.depth => return Ok(true),
            // A finished value that is too deep from here is walked again, to find the chain.
            State::Expanded { .. } | State::Waiting if self.failures.is_empty() => {}
            State::Expanded { .. } | State::Waiting => self.known_failure(id)?,
        }
        let node = &self.memo[id];
        let length = node.value.text().len();
        if length > limits.stored {
            return Err(self.error_in(id, ErrorKind::ValueTooLarge { limit: limits.stored }));
        }
        let secret = match node.value {
            Value::Stored { secret, .. } | Value::Plain { secret, .. } => {
                secret || self.policy.all_secret
            }
            Value::Injected(_) => false,
            Value::Unset => true,
        };
        if let Value::Stored { text, .. } = node.value
            && find_opener(text).is_some()
        {
            self.open.text.reserve(256);
            self.stack.push(Frame {
                id,
                span: Span::default(),
                before: std::mem::replace(&mut self.memo[id].state, State::Open),
                segments: self.syntax.parse(text),
                secret,
                height: 0,
                text_start: self.open.text.len(),
                masks_start: self.open.masks.len(),
                steps_start: self.steps.len(),
            });
            return Ok(false);
        }
        self.budget = self.spend(0, length).map_err(|kind| self.error_in(id, kind))?;
        self.size = self.size.saturating_add(length);
        let mask = secret.then(|| self.memo.finished.add_masks(&[Span::new(0, length)]).start);
        self.memo[id].state = State::Plain { mask };
        Ok(true)
    }

    /// The budget that is left after `more` bytes join a value of `length`.
    #[inline]
    fn spend(&self, length: usize, more: usize) -> Result<usize, ErrorKind> {
        let limits = self.policy.limits;
        if length + more > limits.expanded {
            return Err(ErrorKind::ExpandedTooLarge { limit: limits.expanded });
        }
        match self.budget.checked_sub(more) {
            Some(left) => Ok(left),
            None => Err(ErrorKind::TotalTooLarge { limit: limits.total }),
        }
    }

    /// Puts text or a finished variable through the waiting filters, and onto the open value.
    #[inline(always)]
    fn append(&mut self, piece: Meaning<'a>) -> Result<(), ErrorKind> {
        let Some(frame) = self.stack.last_mut() else { return Ok(()) };
        // A second walk only looks for the chain that is too long. Its bytes were counted before.
        if let State::Expanded { .. } = frame.before {
            self.steps.truncate(frame.steps_start);
            return Ok(());
        }
        let mut value = match &piece {
            Meaning::Text(text) => Resolved { text, masks: &[] },
            Meaning::Variable(id) => {
                frame.height = frame.height.max(self.memo[*id].state.height() + 1);
                self.memo.resolved(*id)
            }
        };
        let Frame { text_start, masks_start, steps_start, .. } = *frame;

        let whole;
        if self.steps.len() > steps_start {
            let [input, output] = &mut self.scratch;
            let limit = self.policy.limits.expanded;
            for (position, step) in self.steps.drain(steps_start..).enumerate() {
                step.run(if position == 0 { value.text } else { input }, output);
                if output.len() > limit {
                    return Err(ErrorKind::ExpandedTooLarge { limit });
                }
                std::mem::swap(input, output);
            }
            let [text, _] = &self.scratch;
            whole = value.holds_secret().then_some(Span::new(0, text.len()));
            value = Resolved { text, masks: whole.as_slice() };
        }

        let offset = self.open.text.len() - text_start;
        self.budget = self.spend(offset, value.text.len())?;
        self.open.text.push_str(value.text);
        for mask in value.masks {
            let mask = Span::new(offset + mask.start, offset + mask.end);
            match self.open.masks.get_mut(masks_start..).and_then(<[Span]>::last_mut) {
                Some(last) if last.end == mask.start => last.end = mask.end,
                _ => self.open.masks.push(mask),
            }
        }
        Ok(())
    }

    /// Moves the innermost open value to the memo.
    #[inline]
    fn finish(&mut self) -> Option<Meaning<'a>> {
        let Frame { id, secret, height, text_start, masks_start, .. } = self.stack.pop()?;
        let (open, finished) = (&mut self.open, &mut self.memo.finished);
        let length = open.text.len() - text_start;
        let text = Span::new(finished.text.len(), finished.text.len() + length);
        finished.text.push_str(Span::new(text_start, open.text.len()).of(&open.text));
        let own_masks = open.masks.get(masks_start..).unwrap_or_default();
        let masks = match secret {
            true => finished.add_masks(&[Span::new(0, length)]),
            false => finished.add_masks(own_masks),
        };
        open.text.truncate(text_start);
        open.masks.truncate(masks_start);
        self.size = self.size.saturating_add(length);
        self.memo[id].state = State::Expanded { text, masks, height };
        Some(Meaning::Variable(id))
    }

    /// Fails on the first fault that blocks a release, and keeps those to warn of.
    #[cold]
    fn settle_faults(&mut self) -> Result<(), Error> {
        for fault in std::mem::take(&mut self.faults) {
            match fault.outcome {
                OnFault::Fail => return Err(fault.error.through(self.chain(None))),
                OnFault::Warn if self.warnings.len() < MAX_ERRORS => {
                    self.warnings.push(fault.error.through(self.chain(None)));
                }
                OnFault::Warn | OnFault::Ignore => {}
            }
        }
        Ok(())
    }
}
