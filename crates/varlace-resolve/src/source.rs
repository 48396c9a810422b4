//! How the resolver reads a host's variables.

use std::borrow::{Borrow, Cow};
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::{BuildHasher, Hash};

use varlace_ast::{Pending, Secrecy};

/// A variable, as a source gives it. `Debug` prints none of its text.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// Stored text, whose expressions are expanded.
    Stored {
        /// The text.
        text: &'a str,
        /// Whether it is marked secret.
        secret: bool,
    },
    /// Stored text that is known to hold no `${{`, so it need not be read.
    Plain {
        /// The text.
        text: &'a str,
        /// Whether it is marked secret.
        secret: bool,
    },
    /// Text that the platform gives, such as a branch's name. It is never expanded, and no secret.
    Injected(Cow<'a, str>),
    /// The same, but secret, such as a token.
    InjectedSecret(Cow<'a, str>),
    /// A variable that is required and has no value yet.
    Unset,
    /// A value that cannot be read yet. Whatever reaches it fails, even behind a `default`.
    Pending(Pending),
    /// A value that must pass [`Source::check`] once it is expanded.
    Declared(Text<'a>),
    /// In a [rehearsal](Source::is_rehearsal), what stands for a value that only the release will have.
    /// Nothing that is made of it fails a filter or a check.
    StandIn(Text<'a>),
}

/// The text of a [`Value`].
#[derive(Clone, PartialEq, Eq)]
pub struct Text<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) secret: bool,
    pub(crate) is_injected: bool,
    pub(crate) may_have_expressions: bool,
}

impl<'a> Value<'a> {
    /// The same value, as [`Declared`](Self::Declared) if it has text that is no stand-in.
    #[must_use]
    pub fn declared(self) -> Self {
        self.into_text().map_or_else(|other| other, Self::Declared)
    }

    /// The same value, as a [`StandIn`](Self::StandIn) if it has text.
    #[must_use]
    pub fn stand_in(self) -> Self {
        self.into_text().map_or_else(|other| other, Self::StandIn)
    }

    fn into_text(self) -> Result<Text<'a>, Self> {
        let may_have_expressions = matches!(self, Self::Stored { .. });
        let (text, secret, is_injected) = match self {
            Self::Stored { text, secret } | Self::Plain { text, secret } => {
                (text.into(), secret, false)
            }
            Self::Injected(text) => (text, false, true),
            Self::InjectedSecret(text) => (text, true, true),
            other => return Err(other),
        };
        Ok(Text { text, secret, is_injected, may_have_expressions })
    }
}

/// What a source lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    /// There is no such service.
    Service,
    /// The service has no such key.
    Key,
}

/// The variables of an environment, as each service sees them. Their text lives for `'a`.
pub trait Source<'a> {
    /// The keys of `service`, in any order, or `None` if there is no such service.
    fn keys(&self, service: &str) -> Option<Vec<&'a str>>;

    /// One variable.
    fn get(&self, service: &str, key: &str) -> Result<Value<'a>, Missing>;

    /// Gives `each` the keys of `service`, each once and sorted by bytes, with their values. Override
    /// it if that beats sorting the keys and a `get` for each.
    fn variables(
        &self,
        service: &str,
        mut each: impl FnMut(&'a str, Value<'a>),
    ) -> Result<(), Missing> {
        let mut keys = self.keys(service).ok_or(Missing::Service)?;
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().try_for_each(|key| self.get(service, key).map(|value| each(key, value)))
    }

    /// The services' names, from which an error suggests one.
    fn services(&self) -> Vec<&'a str> {
        Vec::new()
    }

    /// Judges the expanded `value` of a variable that was given as [`Value::Declared`].
    ///
    /// # Errors
    ///
    /// What it must be, such as "an integer".
    fn check(&self, _service: &str, _key: &str, _value: &str) -> Result<(), String> {
        Ok(())
    }

    /// The most that this [`check`](Self::check) costs, in the bytes that a filter would read in that
    /// time. It counts against [`Limits::slow_runs`](crate::Limits::slow_runs).
    fn work_of_check(&self, _service: &str, _key: &str, _value: &str) -> usize {
        0
    }

    /// The salt that was drawn for the `nth` [salted](crate::Filter::salted) filter of a variable, from 0.
    fn salt(&self, _service: &str, _key: &str, _nth: usize) -> Option<&'a str> {
        None
    }

    /// Whether the values are only for checks and plans. A [slow](crate::Filter::slow) filter is then not
    /// run: it gives a stand-in, which changes when its output would, and is masked.
    fn is_rehearsal(&self) -> bool {
        false
    }

    /// How secret a variable is. It is asked only of those that were given as secret.
    fn secrecy(&self, _service: &str, _key: &str) -> Secrecy {
        Secrecy::Typed
    }

    /// Whether a secret variable's text is only a stand-in and references that are public. Errors then name those.
    fn is_stand_in(&self, _service: &str, _key: &str) -> bool {
        false
    }

    /// Whether a target that is missing is a real name all the same, such as one just deleted.
    /// An error names a missing target of a secret value only if so: it may be part of the secret.
    fn is_real_name(&self, _service: &str, _key: &str) -> bool {
        false
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stored { secret, .. } | Self::Plain { secret, .. } => {
                f.debug_struct("Stored").field("secret", secret).finish_non_exhaustive()
            }
            Self::Injected(_) => f.write_str("Injected"),
            Self::InjectedSecret(_) => f.write_str("InjectedSecret"),
            Self::Declared(text) => f.debug_tuple("Declared").field(text).finish(),
            Self::StandIn(text) => f.debug_tuple("StandIn").field(text).finish(),
            Self::Unset => f.write_str("Unset"),
            Self::Pending(pending) => f.debug_tuple("Pending").field(pending).finish(),
        }
    }
}

impl fmt::Debug for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Text").field("secret", &self.secret).finish_non_exhaustive()
    }
}

macro_rules! map_source {
    ($map:ty, $($generics:tt)*) => {
        /// Service to key to stored text, with nothing marked secret.
        impl<'a, V: AsRef<str>, $($generics)*> Source<'a> for &'a $map {
            fn keys(&self, service: &str) -> Option<Vec<&'a str>> {
                Some(<$map>::get(self, service)?.keys().map(Borrow::borrow).collect())
            }

            fn get(&self, service: &str, key: &str) -> Result<Value<'a>, Missing> {
                let variables = <$map>::get(self, service).ok_or(Missing::Service)?;
                let text = variables.get(key).ok_or(Missing::Key)?.as_ref();
                Ok(Value::Stored { text, secret: false })
            }

            fn services(&self) -> Vec<&'a str> {
                <$map>::keys(self).map(Borrow::borrow).collect()
            }
        }
    };
}

map_source!(BTreeMap<K, BTreeMap<K, V>>, K: Borrow<str> + Ord);
map_source!(HashMap<K, HashMap<K, V, H>, H>, K: Borrow<str> + Hash + Eq, H: BuildHasher);
