use std::borrow::Cow;
use std::fmt;

use varlace_ast::{MASK, Span};

/// An expanded value, which knows which of its bytes are secret.
///
/// It has no `Display`, and `Debug` prints none of its text: choose [`masked`](Self::masked) or
/// [`expose`](Self::expose).
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Resolved<'a> {
    pub(crate) text: &'a str,
    pub(crate) masks: &'a [Span],
}

impl<'a> Resolved<'a> {
    /// The true value, secrets and all. Give it to the service, and to nothing else.
    #[inline]
    pub fn expose(&self) -> &'a str {
        self.text
    }

    /// The value with `***` in place of each secret stretch. An empty secret shows as empty.
    pub fn masked(&self) -> Cow<'a, str> {
        if self.masks.is_empty() {
            return Cow::Borrowed(self.text);
        }
        let mut masked = String::new();
        let mut shown_from = 0;
        for mask in self.masks.iter().filter(|mask| mask.start < mask.end) {
            masked.extend([Span::new(shown_from, mask.start).of(self.text), MASK]);
            shown_from = mask.end;
        }
        masked.push_str(Span::new(shown_from, self.text.len()).of(self.text));
        Cow::Owned(masked)
    }

    /// Whether any of it is secret.
    #[inline]
    pub fn holds_secret(&self) -> bool {
        !self.masks.is_empty()
    }
}

impl fmt::Debug for Resolved<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resolved")
            .field("holds_secret", &self.holds_secret())
            .finish_non_exhaustive()
    }
}
