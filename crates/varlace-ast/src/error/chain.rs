use std::fmt;

use crate::Name;

/// Variables that reference one another in turn, shown as `web.A -> db.B`.
#[derive(Clone, Debug, PartialEq, Eq, Default)]
pub struct Chain {
    names: Vec<Name>,
    // How many names are left out before the last.
    omitted: usize,
}

impl Chain {
    const KEPT: usize = 10;

    /// A chain that keeps every name.
    pub fn whole(names: Vec<Name>) -> Self {
        Self { names, omitted: 0 }
    }

    /// A chain that keeps its first names and its last, so that many errors stay small.
    pub fn abridged<'a>(mut names: impl ExactSizeIterator<Item = (&'a str, &'a str)>) -> Self {
        let omitted = names.len().saturating_sub(Self::KEPT);
        let name = |(service, key): (&str, &str)| Name::new(service, key);
        let mut kept: Vec<Name> = names.by_ref().take(Self::KEPT - 1).map(name).collect();
        kept.extend(names.nth(omitted).map(name));
        Self { names: kept, omitted }
    }

    /// The names that were kept.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// The variable at the end.
    pub fn last(&self) -> Option<&Name> {
        self.names.last()
    }

    /// How many variables the chain has, kept or not.
    pub fn len(&self) -> usize {
        self.names.len() + self.omitted
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }
}

impl fmt::Display for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((last, first)) = self.names.split_last() else { return Ok(()) };
        for name in first {
            write!(f, "{name} -> ")?;
        }
        if self.omitted > 0 {
            write!(f, "({} more) -> ", self.omitted)?;
        }
        write!(f, "{last}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_chain_keeps_its_ends() {
        let keys: Vec<String> = (1..=12).map(|n| n.to_string()).collect();
        let chain = |n: usize| Chain::abridged(keys[..n].iter().map(|key| ("s", key.as_str())));
        assert_eq!(chain(2).to_string(), "s.1 -> s.2");
        assert!(chain(10).to_string().ends_with("s.8 -> s.9 -> s.10"));
        assert!(chain(12).to_string().ends_with("s.9 -> (2 more) -> s.12"));
        assert_eq!(chain(12).len(), 12);
    }
}
