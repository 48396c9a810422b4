use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Service;

/// Services by name. They are listed in order and found by hash, so a reference costs the same
/// however many there are.
#[derive(Clone, Default)]
pub(super) struct Services {
    sorted: BTreeMap<Arc<str>, usize>,
    by_name: HashMap<Arc<str>, usize>,
    places: Vec<Option<Arc<Service>>>,
    /// The places that removed services have left.
    free: Vec<usize>,
}

impl Services {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &Arc<Service>)> {
        self.sorted
            .iter()
            .filter_map(|(name, &place)| Some((&**name, self.places.get(place)?.as_ref()?)))
    }

    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<(&str, &Service)> {
        let (name, &place) = self.by_name.get_key_value(name)?;
        Some((name, self.places.get(place)?.as_deref()?))
    }

    pub(super) fn get_mut(&mut self, name: &str) -> Option<&mut Service> {
        self.places.get_mut(*self.by_name.get(name)?)?.as_mut().map(Arc::make_mut)
    }

    pub(super) fn insert(&mut self, name: &str, service: Service) {
        self.remove(name);
        let name: Arc<str> = name.into();
        let place = self.free.pop().unwrap_or(self.places.len());
        self.sorted.insert(Arc::clone(&name), place);
        self.by_name.insert(name, place);
        match self.places.get_mut(place) {
            Some(free) => *free = Some(Arc::new(service)),
            None => self.places.push(Some(Arc::new(service))),
        }
    }

    pub(super) fn remove(&mut self, name: &str) -> Option<Service> {
        self.free.extend(self.sorted.remove(name));
        self.places.get_mut(self.by_name.remove(name)?)?.take().map(Arc::unwrap_or_clone)
    }
}

impl PartialEq for Services {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Services {}

impl fmt::Debug for Services {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl Serialize for Services {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        BTreeMap::from_iter(self.iter()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Services {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut services = Self::default();
        BTreeMap::<String, Service>::deserialize(deserializer)?
            .into_iter()
            .for_each(|(name, it)| services.insert(&name, it));
        Ok(services)
    }
}
