//! Where a resolver keeps the text that it makes: end to end, so that no value needs an
//! allocation of its own.

use smallvec::SmallVec;
use varlace_ast::Span;

use crate::Resolved;

/// A value without its bytes, which stay in the source or in an [`Arena`].
///
/// It is plain words. An enum would be moved in overlapping parts, which is measurably slower.
#[derive(Clone, Copy)]
pub(crate) struct Handle<'a> {
    /// The text, unless it is in the arena at `start`.
    borrowed: Option<&'a str>,
    start: usize,
    length: usize,
    /// Which of the arena's masks are its own.
    masks: Span,
}

impl<'a> Handle<'a> {
    /// Text that is no secret.
    #[inline]
    pub(crate) fn borrowed(text: &'a str) -> Self {
        Self { borrowed: Some(text), start: 0, length: text.len(), masks: Span::default() }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.length
    }
}

/// The end of an [`Arena`] at some moment, and so the start of the value that came next.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    text: usize,
    masks: usize,
}

#[derive(Default)]
pub(crate) struct Arena {
    text: String,
    /// Each counts from the start of its own value.
    masks: SmallVec<[Span; 4]>,
}

impl Arena {
    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.text.len()
    }

    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        Mark { text: self.text.len(), masks: self.masks.len() }
    }

    #[inline]
    pub(crate) fn length_since(&self, mark: Mark) -> usize {
        self.text.len() - mark.text
    }

    #[inline(always)]
    pub(crate) fn resolved<'s>(&'s self, handle: &Handle<'s>) -> Resolved<'s> {
        let own = || Span::new(handle.start, handle.start + handle.length).of(&self.text);
        let Span { start, end } = handle.masks;
        let masks = if start < end { self.masks.get(start..end) } else { None };
        Resolved { text: handle.borrowed.unwrap_or_else(own), masks: masks.unwrap_or_default() }
    }

    /// Keeps a copy of `text`, which is no secret.
    pub(crate) fn copy<'a>(&mut self, text: &str) -> Handle<'a> {
        let mark = self.mark();
        self.make_room();
        self.text.push_str(text);
        self.since(mark)
    }

    /// Makes all of a value secret.
    #[inline(always)]
    pub(crate) fn conceal(&mut self, handle: &mut Handle<'_>) {
        handle.masks = Span::new(self.masks.len(), self.masks.len() + 1);
        self.masks.push(Span::new(0, handle.length));
    }

    /// Adds `more` to the value that starts at `mark`. Masks that touch become one.
    #[inline(always)]
    pub(crate) fn append(&mut self, mark: Mark, more: Resolved<'_>) {
        let offset = self.length_since(mark);
        self.make_room();
        self.text.push_str(more.text);
        for mask in more.masks {
            let mask = Span::new(offset + mask.start, offset + mask.end);
            match self.masks.get_mut(mark.masks..).and_then(<[Span]>::last_mut) {
                Some(last) if last.end == mask.start => last.end = mask.end,
                _ => self.masks.push(mask),
            }
        }
    }

    /// Moves the value that starts at `mark` out of `other`.
    #[inline(always)]
    pub(crate) fn take<'a>(&mut self, other: &mut Self, mark: Mark) -> Handle<'a> {
        let start = self.mark();
        if start.text == 0 && mark.text == 0 {
            std::mem::swap(&mut self.text, &mut other.text);
        } else {
            self.make_room();
            self.text.push_str(other.text.get(mark.text..).unwrap_or_default());
            other.text.truncate(mark.text);
        }
        for &mask in other.masks.get(mark.masks..).unwrap_or_default() {
            self.masks.push(mask);
        }
        other.masks.truncate(mark.masks);
        self.since(start)
    }

    #[inline]
    fn since<'a>(&self, mark: Mark) -> Handle<'a> {
        let masks = Span::new(mark.masks, self.masks.len());
        Handle { borrowed: None, start: mark.text, length: self.length_since(mark), masks }
    }

    #[inline(always)]
    fn make_room(&mut self) {
        // Most releases fit in this one allocation.
        if self.text.capacity() == 0 {
            self.text = String::with_capacity(1000);
        }
    }
}
