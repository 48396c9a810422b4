/// How much of a value is secret. Each level includes the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Secrecy {
    /// Nothing, though it may reference a secret.
    #[default]
    Plain,
    /// Its value, since that holds a secret draw or answer. What was typed may be shown.
    Value,
    /// Its value, and also what was typed for it.
    Typed,
}

impl Secrecy {
    /// Whether the value must be hidden.
    #[inline]
    pub fn is_secret(self) -> bool {
        self != Self::Plain
    }
}

/// What is only known to be secret is taken to be secret throughout.
impl From<bool> for Secrecy {
    fn from(is_secret: bool) -> Self {
        if is_secret { Self::Typed } else { Self::Plain }
    }
}
