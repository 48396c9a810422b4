//! One service: its settings, and its two tiers of variables.

mod json;
mod settings;

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};
pub use settings::{Kind, Settings};

use self::json::Json;
use crate::Variables;

/// One service of an environment. It derefs to its [`Settings`], so `service.port` reads one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "Json", into = "Json")]
#[non_exhaustive]
pub struct Service {
    /// Its settings.
    pub settings: Settings,
    /// The variables of the file in its repository.
    pub file: Variables,
    /// Its own variables.
    pub variables: Variables,
}

/// A service with no variables yet.
impl From<Settings> for Service {
    fn from(settings: Settings) -> Self {
        Self { settings, file: Variables::new(), variables: Variables::new() }
    }
}

impl Deref for Service {
    type Target = Settings;

    #[inline]
    fn deref(&self) -> &Settings {
        &self.settings
    }
}

impl DerefMut for Service {
    fn deref_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }
}
