use varlace_ast::Span;
use varlace_grammar::Segments;

use super::failure::Stop;
use super::meter::Meter;
use crate::Resolved;
use crate::arena::{Arena, Mark};
use crate::memo::Id;

/// A variable whose value is being built at the end of the resolver's `open` arena.
pub(super) struct Frame<'a> {
    pub(super) id: Id,
    pub(super) service: &'a str,
    pub(super) segments: Segments<'a, 'a>,
    /// The expression that it has come to.
    pub(super) span: Span,
    pub(super) start: Mark,
    pub(super) steps_start: usize,
    /// The target of its reference, if it is that and no more. The two then share one value.
    pub(super) alias: Option<Id>,
    pub(super) height: usize,
    /// Whether a stand-in has gone into it.
    pub(super) is_unknown: bool,
    /// How many of its salts its filters have used.
    pub(super) salts_used: usize,
    /// A second walk only looks for the chain that is too long. Its bytes were counted before.
    pub(super) is_second_walk: bool,
}

impl Frame<'_> {
    #[inline(always)]
    pub(super) fn append(
        &self,
        open: &mut Arena,
        meter: &mut Meter,
        more: Resolved<'_>,
    ) -> Result<(), Stop> {
        if !self.is_second_walk {
            meter.spend(open.length_since(self.start), more.text.len())?;
            open.append(self.start, more);
        }
        Ok(())
    }
}
