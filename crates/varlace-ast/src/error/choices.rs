use std::fmt;
use std::sync::Arc;

/// The names that would have been right, sorted. Clones share one list.
#[derive(Clone, PartialEq, Eq, Default)]
pub struct Choices(Arc<[String]>);

impl Choices {
    // A suggestion compares at most this many names on each side of where the wrong one would sort.
    const NEIGHBOURS: usize = 250;
    const LONGEST_COMPARED: usize = 128;
    const MOST_LISTED: usize = 12;

    /// The names, sorted by bytes.
    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// The name that `wrong` is most likely a misspelling of. The cost is bounded, whatever the list.
    pub fn nearest(&self, wrong: &str) -> Option<&str> {
        if wrong.len() > Self::LONGEST_COMPARED {
            return None;
        }
        let allowed = (wrong.len() / 4).clamp(1, 3);
        let lower = wrong.to_lowercase();
        let place = self.0.partition_point(|name| name.as_str() < wrong);
        let neighbours = self.0.iter().skip(place.saturating_sub(Self::NEIGHBOURS));
        neighbours
            .take(2 * Self::NEIGHBOURS)
            .filter(|name| name.len().abs_diff(wrong.len()) <= allowed && *name != wrong)
            .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name.as_str()))
            .filter(|&(distance, _)| distance <= allowed && distance < wrong.len())
            .min()
            .map(|(_, name)| name)
    }

    /// Help for `wrong`: the nearest name, if there is one, and all of them.
    pub fn listed(&self, wrong: Option<&str>) -> Option<String> {
        match wrong.and_then(|wrong| self.nearest(wrong)) {
            Some(name) => Some(format!("did you mean {name}? The choices are: {self}")),
            None if self.0.is_empty() => None,
            None => Some(format!("choose from: {self}")),
        }
    }

    /// Help for `wrong`: the nearest name, else a short list, else nothing.
    pub fn hint(&self, wrong: Option<&str>) -> Option<String> {
        match wrong.and_then(|wrong| self.nearest(wrong)) {
            Some(name) => Some(format!("did you mean {name}?")),
            None if (1..=Self::MOST_LISTED).contains(&self.0.len()) => {
                Some(format!("choose from: {self}"))
            }
            None => None,
        }
    }
}

impl<S: Into<String>> FromIterator<S> for Choices {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut names: Vec<String> = names.into_iter().map(Into::into).collect();
        names.sort_unstable();
        Self(names.into())
    }
}

/// All of the names, joined with commas.
impl fmt::Display for Choices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(", "))
    }
}

impl fmt::Debug for Choices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Choices({})", self.0.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_what_is_close() {
        let choices = Choices::from_iter(["PASSWORD", "USER", "db", "postgres", "A"]);
        assert_eq!(choices.nearest("PASWORD"), Some("PASSWORD"));
        assert_eq!(choices.nearest("Postgres"), Some("postgres"));
        assert_eq!(choices.nearest("bd"), Some("db"));
        assert_eq!(choices.nearest("B"), None);
        assert_eq!(
            choices.hint(Some("HOST")).unwrap(),
            "choose from: A, PASSWORD, USER, db, postgres"
        );
    }

    #[test]
    fn finds_a_neighbour_in_a_long_list() {
        let keys = (0..100_000).map(|n| format!("KEY_{n}")).chain(["PASSWORD".to_owned()]);
        let choices: Choices = keys.collect();
        assert_eq!(choices.hint(Some("PASWORD")).unwrap(), "did you mean PASSWORD?");
        assert_eq!(choices.hint(Some("ELSEWHERE")), None);
    }
}
