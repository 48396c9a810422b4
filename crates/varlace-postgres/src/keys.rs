//! Where the keys come from.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use varlace::seal::Key;

/// Why a host cannot give the keys.
pub type KeysError = Box<dyn std::error::Error + Send + Sync>;

/// The host's keys. A [`Key`], or a `Vec` of them, serves every environment.
///
/// The store asks at each call that opens or writes a row, and keeps none. So cache what is slow to get.
/// The call holds no connection meanwhile, and you may use the same pool.
///
/// ```
/// use std::collections::HashMap;
/// use std::sync::RwLock;
///
/// use varlace::seal::Key;
/// use varlace_postgres::{Keys, KeysError};
///
/// struct ByEnvironment(RwLock<HashMap<String, Vec<Key>>>);
///
/// impl Keys for ByEnvironment {
///     async fn of(&self, environment: &str) -> Result<Vec<Key>, KeysError> {
///         let all = self.0.read().map_err(|error| error.to_string())?;
///         Ok(all.get(environment).cloned().unwrap_or_default())
///     }
/// }
/// ```
pub trait Keys: Send + Sync + 'static {
    /// Every key that the environment of this id may have rows under. A new environment gets the first.
    fn of(&self, environment: &str) -> impl Future<Output = Result<Vec<Key>, KeysError>> + Send;
}

impl Keys for Key {
    async fn of(&self, _: &str) -> Result<Vec<Key>, KeysError> {
        Ok(vec![self.clone()])
    }
}

impl Keys for Vec<Key> {
    async fn of(&self, _: &str) -> Result<Vec<Key>, KeysError> {
        Ok(self.clone())
    }
}

impl<K: Keys> Keys for Arc<K> {
    async fn of(&self, environment: &str) -> Result<Vec<Key>, KeysError> {
        K::of(self, environment).await
    }
}

/// [`Keys`] as an object, so that `Store` has no type parameter.
pub(crate) trait AnyKeys: Send + Sync {
    fn get<'a>(&'a self, environment: &'a str) -> BoxFuture<'a, Result<Vec<Key>, KeysError>>;
}

impl<K: Keys> AnyKeys for K {
    fn get<'a>(&'a self, environment: &'a str) -> BoxFuture<'a, Result<Vec<Key>, KeysError>> {
        Box::pin(self.of(environment))
    }
}
