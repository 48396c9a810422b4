//! Skips the stretches of a log in which no pattern can start, which is nearly all of it.
//!
//! A sieve knows the windows of up to 8 bytes at each pattern's first few offsets. So it needs to
//! look at only one window of the log every few bytes.

use crate::patterns::Pattern;

/// Patterns below this length get a sieve of their own, so that they don't slow the search for the rest.
const SHORTEST_LONG: usize = 15;
const LONGEST_STRIDE: usize = 16;
const MOST_WORDS: usize = 1 << 19;

pub(crate) struct Sieve {
    /// A Bloom filter, with two bits of one word for each window.
    words: Box<[u64]>,
    /// The bytes of a window that count.
    window: u64,
    pub(crate) stride: usize,
}

impl Sieve {
    /// One sieve for the short patterns, and one for the long, where there are any.
    pub(crate) fn all(patterns: &[Pattern]) -> Vec<Self> {
        let texts = patterns.iter().map(|pattern| pattern.text.as_slice());
        let (short, long) = texts.partition(|text| text.len() < SHORTEST_LONG);
        [short, long].into_iter().filter_map(Self::new).collect()
    }

    fn new(patterns: Vec<&[u8]>) -> Option<Self> {
        let shortest = patterns.iter().map(|pattern| pattern.len()).min()?;
        // Half of a short pattern goes to the stride.
        let width = shortest.div_ceil(2).min(8);
        let stride =
            (shortest - width + 1).min(LONGEST_STRIDE).min(4 * MOST_WORDS / patterns.len()).max(1);
        let words = (patterns.len() * stride / 2).next_power_of_two().clamp(1 << 9, MOST_WORDS);
        let mut sieve =
            Self { words: vec![0; words].into(), window: u64::MAX >> (64 - 8 * width), stride };
        for window in patterns.iter().flat_map(|pattern| pattern.windows(width).take(stride)) {
            let (word, bits) =
                sieve.place(window.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte)));
            *sieve.words.get_mut(word)? |= bits;
        }
        Some(sieve)
    }

    #[inline]
    fn place(&self, window: u64) -> (usize, u64) {
        let product = u128::from(window & self.window) * 0x9E37_79B9_7F4A_7C15;
        let hash = (product >> 64) as u64 ^ product as u64;
        ((hash >> 32) as usize & (self.words.len() - 1), 1 << (hash & 63) | 1 << (hash >> 6 & 63))
    }

    /// The first position, from `from` on, at which a pattern may start. So may one at any of the
    /// next `stride - 1`. Near the end of `text`, where no window fits, one always may.
    #[inline]
    pub(crate) fn next_start(&self, text: &[u8], from: usize) -> usize {
        let mut start = from;
        while let Some(window) = text.get(start + self.stride - 1..).and_then(<[u8]>::first_chunk) {
            let (word, bits) = self.place(u64::from_le_bytes(*window));
            if self.words.get(word).is_none_or(|word| word & bits == bits) {
                break;
            }
            start += self.stride;
        }
        start
    }
}
