//! Runs the filters of one expression.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use varlace_ast::{Error, ErrorKind, Excerpt, Span};

use super::Resolver;
use super::failure::Stop;
use super::frame::Frame;
use super::meaning::Meaning;
use super::meter::{Meter, Over};
use crate::filters::OutputSecrecy;
use crate::memo::{Id, Memo};
use crate::steps::{Operand, Step};
use crate::{Filter, FilterInput, Filtered, Resolved, Source};

/// What is known of a text on its way through the filters.
#[derive(Clone, Copy, Default)]
struct Taint {
    is_secret: bool,
    /// An empty secret has nothing to hide, and its `""` would be masked in every line of JSON.
    hides_text: bool,
    /// A stand-in has gone into it.
    is_unknown: bool,
}

/// Why a step gives nothing.
enum Halt {
    Over(Over),
    Fault(ErrorKind),
}

impl<'a, S: Source<'a>> Resolver<'a, S> {
    /// Gives the next argument to expand. With none left, it runs the filters and appends their output.
    #[inline(never)]
    pub(super) fn go_on_filtering(&mut self, frame: &mut Frame<'a>) -> Result<Option<Id>, Stop> {
        let waiting = self.steps.iter_mut().skip(frame.steps_start);
        for operand in waiting.flat_map(|step| &mut step.operands) {
            if let Operand::Unreached(id) = *operand {
                *operand = Operand::Reached(id);
                return Ok(Some(id));
            }
        }
        if let Some(input) = self.inputs.pop().filter(|_| !frame.is_second_walk) {
            self.append_filtered(frame, &input).map_err(|halt| match halt {
                Halt::Over(over) => over.into(),
                Halt::Fault(kind) => {
                    Stop::Error(Error::new(kind).at(frame.span).through(self.chain(Some(frame.id))))
                }
            })?;
        }
        self.steps.truncate(frame.steps_start);
        Ok(None)
    }

    fn append_filtered(&mut self, frame: &mut Frame<'a>, input: &Meaning<'a>) -> Result<(), Halt> {
        let (memo, is_rehearsal) = (&self.memo, self.source.is_rehearsal());
        let node = &memo[frame.id];
        let mut taint = Taint::default();
        let first_input = match input {
            Meaning::Text(text) => {
                // In an outline, a string may stand for a draw.
                taint.is_unknown = node.is_unknown;
                text
            }
            Meaning::Variable(id) => read(memo, *id, &mut taint),
        };
        let mut is_of_own_string =
            node.secret && matches!(input, Meaning::Text(text) if !text.is_empty());

        let [text, output] = &mut self.scratch;
        for (position, step) in self.steps.iter().skip(frame.steps_start).enumerate() {
            let mut salt = "";
            if step.filter.is_salted {
                let drawn = self.source.salt(node.service, node.key, frame.salts_used);
                let name = Excerpt::from(step.name);
                salt = drawn.ok_or(Halt::Fault(ErrorKind::UnevaluatedCall { name }))?;
                frame.salts_used += 1;
            }
            let input = if position == 0 { first_input } else { text.as_str() };
            let mut run = Run { step, memo, meter: &mut self.meter, is_rehearsal };
            let hid_text = taint.hides_text;
            taint = run.give(input, taint, salt, output)?;

            is_of_own_string &= step.filter.secrecy != OutputSecrecy::Public;
            let is_known_secret = hid_text && output == input;
            if (taint.hides_text || is_of_own_string) && !is_known_secret && !is_rehearsal {
                self.filtered.push(Filtered {
                    variable: (node.service, node.key),
                    expression: frame.span.of(node.stored),
                    is_secret: taint.hides_text,
                    text: output.clone(),
                });
            }
            std::mem::swap(text, output);
        }

        frame.is_unknown |= taint.is_unknown;
        let whole = taint.is_secret.then_some(Span::new(0, text.len()));
        let output = Resolved { text, masks: whole.as_slice() };
        self.meter.spend(self.open.length_since(frame.start), text.len()).map_err(Halt::Over)?;
        self.open.append(frame.start, output);
        Ok(())
    }
}

/// The value of a finished variable, which adds to `taint`.
fn read<'m>(memo: &'m Memo<'_>, id: Id, taint: &mut Taint) -> &'m str {
    let value = memo.resolved(id);
    taint.is_secret |= value.holds_secret();
    taint.hides_text |= value.holds_secret() && !value.text.is_empty();
    taint.is_unknown |= memo[id].is_unknown;
    value.text
}

/// One step, whose arguments are all expanded.
struct Run<'r, 'a> {
    step: &'r Step<'a>,
    memo: &'r Memo<'a>,
    meter: &'r mut Meter,
    is_rehearsal: bool,
}

impl Run<'_, '_> {
    /// Replaces `output` by what the filter makes of `text`, and says what is known of that.
    fn give(
        &mut self,
        text: &str,
        mut taint: Taint,
        salt: &str,
        output: &mut String,
    ) -> Result<Taint, Halt> {
        let Step { name, filter, operands } = self.step;
        let failed = |reason| Halt::Fault(ErrorKind::FilterFailed { name: (*name).into(), reason });
        let checked = filter.check.map_or(Ok(()), |check| check(text));
        if !taint.is_unknown {
            checked.map_err(failed)?;
        }
        let arguments = Vec::from_iter(operands.iter().map(|operand| match operand {
            Operand::Text(text) => Cow::Borrowed(&**text),
            Operand::Reached(id) => Cow::Borrowed(read(self.memo, *id, &mut taint)),
            Operand::Reference(_) | Operand::Unreached(_) => Cow::Borrowed(""),
        }));
        let input = FilterInput { text, arguments: &arguments, salt };
        if filter.slow_output.is_some() {
            self.meter.run_slowly().map_err(Halt::Over)?;
        }

        output.clear();
        let is_skipped = checked.is_err() || self.is_rehearsal && filter.slow_output.is_some();
        let outcome = (!is_skipped).then(|| (filter.body)(input, output));
        match outcome {
            Some(Ok(())) if output.contains('\0') && !taint.is_unknown => {
                return Err(failed("its output holds a NUL byte, which no environment can"));
            }
            Some(Ok(())) => {}
            Some(Err(reason)) if !taint.is_unknown => return Err(failed(reason)),
            Some(Err(_)) | None => {
                *output = stand_in(name, filter, input);
                (taint.is_secret, taint.is_unknown) = (true, true);
            }
        }
        if output.len() > self.meter.limits.expanded {
            return Err(Halt::Over(Over::Expanded));
        }
        let bytes_read = text.len() + arguments.iter().map(|text| text.len()).sum::<usize>();
        if bytes_read > output.len() {
            self.meter.drop_bytes(bytes_read - output.len()).map_err(Halt::Over)?;
        }
        match filter.secrecy {
            OutputSecrecy::Secret => (taint.is_secret, taint.hides_text) = (true, true),
            // What is made of a stand-in must not be shown as if it were the value.
            OutputSecrecy::Public if !taint.is_unknown => taint = Taint::default(),
            OutputSecrecy::Public | OutputSecrecy::AsInput => {}
        }
        Ok(taint)
    }
}

/// Text in place of a filter's output, which differs when that would.
fn stand_in(name: &str, filter: &Filter, input: FilterInput<'_>) -> String {
    let mut hasher = DefaultHasher::new();
    (name, input).hash(&mut hasher);
    let hash = format!("{:016x}", hasher.finish());
    let padding = filter.slow_output.unwrap_or(0).saturating_sub(hash.len());
    hash + &"0".repeat(padding)
}
