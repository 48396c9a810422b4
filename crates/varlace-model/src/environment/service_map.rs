use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use foldhash::fast::RandomState;
use rpds::{HashTrieMapSync, RedBlackTreeSetSync};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Service;

/// Services by name. They are listed in order and found by hash, so a reference costs the same
/// however many there are. A clone shares all that neither side changes.
#[derive(Clone, Default)]
pub(super) struct ServiceMap {
    names: RedBlackTreeSetSync<Arc<str>>,
    by_name: HashTrieMapSync<Arc<str>, Service, RandomState>,
}

impl ServiceMap {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &Service)> {
        self.names.iter().filter_map(|name| self.get(name))
    }

    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<(&str, &Service)> {
        self.by_name.get_key_value(name).map(|(name, service)| (&**name, service))
    }

    pub(super) fn get_mut(&mut self, name: &str) -> Option<&mut Service> {
        self.by_name.get_mut(name)
    }

    pub(super) fn insert(&mut self, name: &str, service: Service) {
        let name: Arc<str> = name.into();
        self.names.insert_mut(Arc::clone(&name));
        self.by_name.insert_mut(name, service);
    }

    pub(super) fn remove(&mut self, name: &str) -> Option<Service> {
        let service = std::mem::take(self.get_mut(name)?);
        self.names.remove_mut(name);
        self.by_name.remove_mut(name);
        Some(service)
    }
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
