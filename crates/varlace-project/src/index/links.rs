use std::sync::Arc;

use super::Link;

/// A chunk is split in two when it has more links than this.
const LONGEST_CHUNK: usize = 128;

/// The links to one service, sorted and each once.
///
/// They are kept in chunks that clones share, so one more reference to a service that thousands
/// use copies only a chunk. No chunk is empty.
#[derive(Clone, Default)]
pub(super) struct Links(Vec<Arc<Vec<Link>>>);

impl Links {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Link> {
        self.0.iter().flat_map(|chunk| chunk.iter())
    }

    /// Those that reference `key`.
    pub(super) fn wanting<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Link> {
        let is_before = move |link: &Link| link.wanted_key() < Some(key);
        let chunks = self.0.iter().skip(self.first_chunk_past(is_before));
        let from_key =
            chunks.flat_map(move |chunk| chunk.iter().skip(chunk.partition_point(is_before)));
        from_key.take_while(move |link| link.wanted_key() == Some(key))
    }

    pub(super) fn insert(&mut self, link: Link) {
        let last = self.0.len().saturating_sub(1);
        let position = self.first_chunk_past(|known| *known < link).min(last);
        let Some(chunk) = self.0.get_mut(position) else { return self.0.push(vec![link].into()) };
        let Err(place) = chunk.binary_search(&link) else { return };
        let chunk = Arc::make_mut(chunk);
        chunk.insert(place, link);
        if chunk.len() > LONGEST_CHUNK {
            let upper = chunk.split_off(LONGEST_CHUNK / 2);
            self.0.insert(position + 1, upper.into());
        }
    }

    pub(super) fn remove(&mut self, link: &Link) {
        let position = self.first_chunk_past(|known| known < link);
        let Some(chunk) = self.0.get_mut(position) else { return };
        let Ok(place) = chunk.binary_search(link) else { return };
        Arc::make_mut(chunk).remove(place);
        if chunk.is_empty() {
            self.0.remove(position);
        }
    }

    /// The position of the first chunk in which not every link `is_before`.
    fn first_chunk_past(&self, is_before: impl Fn(&Link) -> bool) -> usize {
        self.0.partition_point(|chunk| chunk.last().is_some_and(&is_before))
    }
}

impl From<Vec<Link>> for Links {
    fn from(mut links: Vec<Link>) -> Self {
        links.sort();
        links.dedup();
        let mut chunks = Vec::new();
        while links.len() > LONGEST_CHUNK {
            chunks.push(Arc::new(links.split_off(links.len() - LONGEST_CHUNK)));
        }
        links.shrink_to_fit();
        chunks.extend((!links.is_empty()).then(|| Arc::new(links)));
        chunks.reverse();
        Self(chunks)
    }
}

/// Where the chunks end does not count.
impl PartialEq for Links {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
