//! Finds a name for each set of patterns that one environment can match.
//!
//! It follows all the patterns at once, a character at a time, through every step that differs.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::LONGEST_NAME;
use crate::{Error, Result};

const MOST_OVERLAPS: usize = 1_000;
const MOST_STEPS: usize = 100_000;
const CHARACTERS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_.";

/// Each pattern that can still match, with what is left of it.
type Progress<'a> = BTreeSet<(&'a str, &'a [u8])>;

/// By set of patterns, a name that matches just those, and is none of the exact names in `declared`.
pub(super) fn overlaps<'a>(
    declared: impl Iterator<Item = &'a str>,
) -> Result<BTreeMap<Vec<&'a str>, String>> {
    let mut start = Progress::new();
    for pattern in declared {
        enter(&mut start, pattern, pattern.as_bytes());
    }
    let mut names = BTreeMap::new();
    let mut seen = BTreeSet::new();
    let mut queue = VecDeque::from([(String::new(), start)]);
    while let Some((name, progress)) = queue.pop_front() {
        for character in next_characters(&name, &progress) {
            let next = step(&progress, character);
            let has_patterns = next.iter().any(|(pattern, _)| pattern.contains('*'));
            if !has_patterns || !seen.insert(next.clone()) {
                continue;
            }
            let name = format!("{name}{}", char::from(character));
            let matched = next.iter().filter(|(_, rest)| rest.is_empty());
            let matched: Vec<&str> = matched.map(|&(pattern, _)| pattern).collect();
            if !matched.is_empty() && matched.iter().all(|pattern| pattern.contains('*')) {
                names.entry(matched).or_insert_with(|| name.clone());
            }
            queue.push_back((name, next));
        }
        if names.len() > MOST_OVERLAPS || seen.len() > MOST_STEPS {
            let message = "the patterns of [environments] overlap in too many ways to visit each";
            return Err(Error::new("bad_config", message).with_help("use fewer `*`"));
        }
    }
    Ok(names)
}

/// One character that no pattern waits for, which stands for all such, and those that they do.
fn next_characters(name: &str, progress: &Progress<'_>) -> Vec<u8> {
    let awaited: BTreeSet<u8> =
        progress.iter().filter_map(|(_, rest)| rest.first().copied()).collect();
    let is_allowed = |character: &u8| {
        name.len() < LONGEST_NAME && (character.is_ascii_alphanumeric() || !name.is_empty())
    };
    let (awaited, others): (Vec<u8>, Vec<u8>) = CHARACTERS
        .iter()
        .copied()
        .filter(is_allowed)
        .partition(|character| awaited.contains(character));
    others.into_iter().take(1).chain(awaited).collect()
}

fn step<'a>(progress: &Progress<'a>, character: u8) -> Progress<'a> {
    let mut next = Progress::new();
    for &(pattern, rest) in progress {
        match rest {
            [b'*', ..] => enter(&mut next, pattern, rest),
            [first, after @ ..] if *first == character => enter(&mut next, pattern, after),
            _ => {}
        }
    }
    next
}

/// A `*` may match nothing, so a pattern that is at one is also past it.
fn enter<'a>(progress: &mut Progress<'a>, pattern: &'a str, mut rest: &'a [u8]) {
    progress.insert((pattern, rest));
    while let [b'*', after @ ..] = rest {
        rest = after;
        progress.insert((pattern, rest));
    }
}

#[cfg(test)]
mod tests {
    use wildmatch::WildMatch;

    use super::*;

    #[test]
    fn it_finds_what_trying_every_short_name_does() {
        let declared = ["*", "*-a", "a*", "a*b", "*b*a*", "ab", "b", "b-*", "b-0"];
        let matched = |name: &str| -> Vec<&str> {
            let all = declared.into_iter().filter(|pattern| WildMatch::new(pattern).matches(name));
            BTreeSet::from_iter(all).into_iter().collect()
        };
        let mut names = vec!["a".to_owned(), "b".to_owned(), "0".to_owned()];
        for index in 0..3_000 {
            names.extend(["a", "b", "0", "-"].map(|end| format!("{}{end}", names[index])));
        }
        let others = names.iter().filter(|name| !declared.contains(&name.as_str()));
        let expected: BTreeSet<Vec<&str>> = others.map(|name| matched(name)).collect();

        let found = overlaps(declared.into_iter()).unwrap();
        assert!(expected.len() > 10 && found.keys().eq(&expected), "{found:?}");
        assert!(found.iter().all(|(patterns, name)| matched(name) == *patterns));
    }

    #[test]
    fn too_many_overlaps_are_refused() {
        let patterns: Vec<String> = ('a'..='z').map(|letter| format!("*{letter}*")).collect();
        assert!(overlaps(patterns.iter().map(String::as_str)).is_err());
    }
}
