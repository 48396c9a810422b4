use varlace::eval::Draws;

pub(crate) struct Dice(Draws);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Draws::from_seed(seed))
    }

    pub(crate) fn below(&mut self, end: usize) -> usize {
        self.0.number(0..=end as i64 - 1).unwrap() as usize
    }

    pub(crate) fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub(crate) fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    pub(crate) fn any<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }
}
