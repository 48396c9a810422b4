/// Where a line break may stand for a space, since YAML folds long text at its spaces: after the
/// pairs of bytes that come before a space in some pattern. Any other line break is left alone, so
/// that a log without escapes need not be searched twice.
pub(crate) struct Folds(Box<[u64]>);

impl Folds {
    pub(crate) fn of<'a>(patterns: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut folds = Self(vec![0; (1 << 16) / 64].into());
        for pattern in patterns {
            for space in memchr::memchr_iter(b' ', pattern) {
                match pattern.get(..space) {
                    Some(&[.., first, second]) => folds.add([first, second]),
                    Some(&[only]) => (0..=u8::MAX).for_each(|any| folds.add([any, only])),
                    _ => {}
                }
            }
        }
        folds
    }

    #[inline]
    pub(super) fn has(&self, pair: [u8; 2]) -> bool {
        let number = usize::from(u16::from_le_bytes(pair));
        self.0.get(number / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    fn add(&mut self, pair: [u8; 2]) {
        let number = usize::from(u16::from_le_bytes(pair));
        if let Some(word) = self.0.get_mut(number / 64) {
            *word |= 1 << (number % 64);
        }
    }
}
