//! Merges two lists that are sorted by key. Where both have a key, the upper one wins.
//!
//! The upper list is the long one, so a step along it costs next to nothing.

use std::cmp::Ordering;

pub(crate) struct Overlay<'a, T, Upper, Lower> {
    upper: Upper,
    /// What was taken from `upper` and must wait its turn.
    held: Option<(&'a str, T)>,
    lower: Lower,
    first_of_lower: Option<(&'a str, T)>,
}

#[inline(always)]
pub(crate) fn overlay<'a, T, Upper, Lower>(
    upper: Upper,
    mut lower: Lower,
) -> Overlay<'a, T, Upper, Lower>
where
    Lower: Iterator<Item = (&'a str, T)>,
{
    Overlay { upper, held: None, first_of_lower: lower.next(), lower }
}

impl<'a, T, Upper, Lower> Iterator for Overlay<'a, T, Upper, Lower>
where
    Upper: Iterator<Item = (&'a str, T)>,
    Lower: Iterator<Item = (&'a str, T)>,
{
    type Item = (&'a str, T);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let upper = self.held.take().or_else(|| self.upper.next());
        let order = match (&upper, &self.first_of_lower) {
            (_, None) => return upper,
            (None, _) => Ordering::Greater,
            (Some((upper, _)), Some((lower, _))) => upper.cmp(lower),
        };
        if order.is_lt() {
            return upper;
        }
        let lower = std::mem::replace(&mut self.first_of_lower, self.lower.next());
        if order.is_eq() {
            return upper;
        }
        self.held = upper;
        lower
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut sum: B, mut add: F) -> B {
        while (self.held.is_some() || self.first_of_lower.is_some())
            && let Some(item) = self.next()
        {
            sum = add(sum, item);
        }
        for item in self.upper {
            sum = add(sum, item);
        }
        sum
    }
}
