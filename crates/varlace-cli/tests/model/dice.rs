use varlace::eval::Draws;

pub(crate) struct Dice(Draws);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Draws::from_seed(seed))
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        usize::from(u16::from_le_bytes(self.0.bytes())) % bound
    }

    pub(crate) fn one_in(&mut self, bound: usize) -> bool {
        self.below(bound) == 0
    }

    /// One of `items`, or `None` if there are none.
    pub(crate) fn any<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items = Vec::from_iter(items);
        let index = self.below(items.len().max(1));
        items.into_iter().nth(index)
    }

    pub(crate) fn pick<'a>(&mut self, items: &[&'a str]) -> &'a str {
        items[self.below(items.len())]
    }

    /// Text that no other value has.
    pub(crate) fn token(&mut self) -> String {
        format!("tok-{}", self.0.text(16, "ABCDEFGHjklmnpq23456789"))
    }
}
