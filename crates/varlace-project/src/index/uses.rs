use std::sync::Arc;

use smol_str::SmolStr;

use super::Holder;

const LONGEST_CHUNK: usize = 32;

/// Who uses one service: by the key that they want, and then by holder, each once.
///
/// They are kept in chunks that clones share, so one more reference to a variable that thousands
/// use copies only a chunk.
#[derive(Clone, Default)]
pub(super) struct Uses(Vec<Chunk>);

#[derive(Clone)]
struct Chunk {
    /// `None` is the service's host name or port.
    key: Option<SmolStr>,
    /// There is at least one.
    holders: Arc<[Holder]>,
}

impl Uses {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One may come twice.
    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|chunk| chunk.key.as_deref())
    }

    pub(super) fn of(&self, key: Option<&str>) -> impl Iterator<Item = &Holder> + use<'_> {
        self.chunks_of(key).1.iter().flat_map(|chunk| chunk.holders.iter())
    }

    /// Those who want any key.
    pub(super) fn of_keys(&self) -> impl Iterator<Item = &Holder> {
        self.0.iter().filter(|chunk| chunk.key.is_some()).flat_map(|chunk| chunk.holders.iter())
    }

    /// Adds a key that sorts last, with a holder for each of the sorted `items`.
    pub(super) fn push<T>(
        &mut self,
        key: Option<&str>,
        items: &[T],
        holder: impl Fn(&T) -> Holder,
    ) {
        for items in items.chunks(LONGEST_CHUNK) {
            self.0.push(Chunk {
                key: key.map(SmolStr::new),
                holders: items.iter().map(&holder).collect(),
            });
        }
    }

    pub(super) fn insert(&mut self, key: Option<&str>, holder: &Holder) {
        self.edit_chunk(key, holder, |holders| {
            if let Err(place) = holders.binary_search(holder) {
                holders.insert(place, holder.clone());
            }
        });
    }

    pub(super) fn remove(&mut self, key: Option<&str>, holder: &Holder) {
        self.edit_chunk(key, holder, |holders| holders.retain(|known| known != holder));
    }

    /// Replaces the chunk in which `holder` belongs by what `edit` makes of it: none, one or two.
    fn edit_chunk(
        &mut self,
        key: Option<&str>,
        holder: &Holder,
        edit: impl FnOnce(&mut Vec<Holder>),
    ) {
        let (first, chunks) = self.chunks_of(key);
        let offset =
            chunks.partition_point(|chunk| chunk.holders.first() <= Some(holder)).saturating_sub(1);
        let old = chunks.get(offset);
        let replaced = first + offset..first + offset + usize::from(old.is_some());
        let mut holders = old.map(|chunk| chunk.holders.to_vec()).unwrap_or_default();
        edit(&mut holders);
        let upper = holders.split_off(if holders.len() > LONGEST_CHUNK {
            LONGEST_CHUNK / 2
        } else {
            holders.len()
        });
        let new = [holders, upper].into_iter().filter(|holders| !holders.is_empty());
        self.0.splice(
            replaced,
            new.map(|holders| Chunk { key: key.map(SmolStr::new), holders: holders.into() }),
        );
    }

    /// The chunks of a key, and where they start or would.
    fn chunks_of(&self, key: Option<&str>) -> (usize, &[Chunk]) {
        let start = self.0.partition_point(|chunk| chunk.key.as_deref() < key);
        let end = self.0.partition_point(|chunk| chunk.key.as_deref() <= key);
        (start, self.0.get(start..end).unwrap_or_default())
    }

    fn iter(&self) -> impl Iterator<Item = (&Option<SmolStr>, &Holder)> {
        self.0.iter().flat_map(|chunk| chunk.holders.iter().map(|holder| (&chunk.key, holder)))
    }
}

/// Where the chunks end does not count.
impl PartialEq for Uses {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
