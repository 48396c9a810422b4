use std::collections::BTreeMap;
use std::fmt;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use rpds::RedBlackTreeSetSync;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

use crate::Service;

const SHARDS: usize = 64;

type Shard = HashTable<Arc<(SmolStr, Service)>>;

/// Services by name. They are listed in order and found by hash, so a reference costs the same
/// however many there are.
///
/// Clones share the shards that neither side changes. A hash trie would share more, but its extra
/// steps make the releases of a large project a fifth slower.
#[derive(Clone)]
pub(super) struct ServiceMap {
    names: RedBlackTreeSetSync<SmolStr>,
    shards: Arc<[Arc<Shard>]>,
    hasher: RandomState,
}

impl Default for ServiceMap {
    fn default() -> Self {
        let shards = std::iter::repeat_n(Arc::default(), SHARDS).collect();
        Self { names: RedBlackTreeSetSync::default(), shards, hasher: RandomState::default() }
    }
}

impl ServiceMap {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &Service)> {
        self.names.iter().filter_map(|name| self.get(name))
    }

    #[inline(always)]
    pub(super) fn get(&self, name: &str) -> Option<(&str, &Service)> {
        let hash = self.hasher.hash_one(name);
        let (name, service) =
            &**self.shards.get(shard_of(hash))?.find(hash, |entry| entry.0 == name)?;
        Some((name, service))
    }

    pub(super) fn get_mut(&mut self, name: &str) -> Option<&mut Service> {
        let hash = self.hasher.hash_one(name);
        let entry = self.shard_mut(hash)?.find_mut(hash, |entry| entry.0 == name)?;
        Some(&mut Arc::make_mut(entry).1)
    }

    pub(super) fn insert(&mut self, name: &str, service: Service) {
        let (hash, hasher) = (self.hasher.hash_one(name), self.hasher.clone());
        self.names.insert_mut(name.into());
        let Some(shard) = self.shard_mut(hash) else { return };
        let place =
            shard.entry(hash, |entry| entry.0 == name, |entry| hasher.hash_one(entry.0.as_str()));
        place.insert(Arc::new((name.into(), service)));
    }

    pub(super) fn remove(&mut self, name: &str) -> Option<Service> {
        let hash = self.hasher.hash_one(name);
        self.names.remove_mut(name);
        let (entry, _) =
            self.shard_mut(hash)?.find_entry(hash, |entry| entry.0 == name).ok()?.remove();
        Some(Arc::unwrap_or_clone(entry).1)
    }

    fn shard_mut(&mut self, hash: u64) -> Option<&mut Shard> {
        Arc::make_mut(&mut self.shards).get_mut(shard_of(hash)).map(Arc::make_mut)
    }
}

/// A table uses the lowest and the highest bits.
#[inline]
fn shard_of(hash: u64) -> usize {
    (hash >> 24) as usize % SHARDS
}

impl PartialEq for ServiceMap {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for ServiceMap {}

impl fmt::Debug for ServiceMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl Serialize for ServiceMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        BTreeMap::from_iter(self.iter()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ServiceMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut services = Self::default();
        for (name, service) in BTreeMap::<String, Service>::deserialize(deserializer)? {
            services.insert(&name, service);
        }
        Ok(services)
    }
}
