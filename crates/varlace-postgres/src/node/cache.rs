use std::sync::{Mutex, MutexGuard, PoisonError};

use lru::LruCache;

use crate::State;

/// The states that were last seen, of the environments that were last used.
pub(crate) struct Cache {
    limit: usize,
    kept: Mutex<Kept>,
}

struct Kept {
    states: LruCache<String, State>,
    bytes: usize,
}

impl Cache {
    pub(crate) fn new(limit: usize) -> Self {
        Self { limit, kept: Mutex::new(Kept { states: LruCache::unbounded(), bytes: 0 }) }
    }

    pub(crate) fn get(&self, environment: &str) -> Option<State> {
        self.lock().states.get(environment).cloned()
    }

    /// One that is over the limit by itself is not kept, and pushes no other out.
    pub(crate) fn put(&self, environment: &str, state: &State) {
        if state.bytes() > self.limit {
            return self.remove(environment);
        }
        // To free a large state takes long, so that is done after the lock is given up.
        let mut dropped = Vec::new();
        let mut kept = self.lock();
        dropped.extend(kept.states.put(environment.to_owned(), state.clone()));
        kept.bytes += state.bytes();
        kept.bytes -= dropped.first().map_or(0, State::bytes);
        while kept.bytes > self.limit
            && let Some((_, oldest)) = kept.states.pop_lru()
        {
            kept.bytes -= oldest.bytes();
            dropped.push(oldest);
        }
    }

    pub(crate) fn remove(&self, environment: &str) {
        let mut kept = self.lock();
        let removed = kept.states.pop(environment);
        kept.bytes -= removed.as_ref().map_or(0, State::bytes);
        drop(kept);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.lock().bytes
    }

    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
