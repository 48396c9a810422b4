//! Properties of the redactor.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use varlace::redact::{Redactor, forms};

use crate::config;

/// Secrets that overlap, nest and repeat, of lengths on both sides of each limit in the search.
fn secrets() -> impl Strategy<Value = Vec<String>> {
    let periodic = ("[ab]{1,3}", 4..30usize, "[abc]?")
        .prop_map(|(unit, times, end)| unit.repeat(times) + &end);
    vec(
        prop_oneof![1 => "[ab]{0,4}", 2 => "[abc /\né]{5,18}", 3 => "[abc]{15,60}", 3 => periodic],
        0..5,
    )
}

/// Secrets, and a log made of their forms, whole or cut, and of other bytes.
fn scene() -> impl Strategy<Value = (Vec<String>, Vec<u8>)> {
    let filler = prop_oneof![vec(any::<u8>(), 0..60), "[abc]{0,5}".prop_map(Vec::from)];
    let piece = (any::<Index>(), any::<Option<Index>>(), filler, prop::bool::weighted(0.7));
    (secrets(), vec(piece, 0..8)).prop_map(|(secrets, pieces)| {
        let (all, mut log) = (patterns(&secrets), Vec::new());
        for (which, cut, filler, is_plain) in pieces {
            if !all.is_empty() {
                let form = if is_plain { which.get(&secrets).as_bytes() } else { which.get(&all) };
                log.extend(&form[..cut.map_or(form.len(), |cut| cut.index(form.len() + 1))]);
            }
            log.extend(filler);
        }
        (secrets, log)
    })
}

fn patterns(secrets: &[String]) -> Vec<Vec<u8>> {
    secrets.iter().flat_map(|secret| forms(secret)).collect()
}

/// Tries every pattern at every position, and shows the first `shown` bytes of the log.
fn model(patterns: &[Vec<u8>], log: &[u8], shown: usize) -> Vec<u8> {
    let mut is_secret = vec![false; log.len()];
    for at in 0..log.len() {
        patterns
            .iter()
            .filter(|it| log[at..].starts_with(it))
            .for_each(|it| is_secret[at..at + it.len()].fill(true));
    }
    let byte = |at: usize| match (at > 0 && is_secret[at - 1], is_secret[at]) {
        (true, true) => &b""[..],
        (false, true) => b"***",
        (_, false) => &log[at..=at],
    };
    (0..shown).flat_map(byte).copied().collect()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_output_is_the_models((secrets, log) in scene()) {
        prop_assert_eq!(Redactor::new(&secrets).unwrap().redact(&log), model(&patterns(&secrets), &log, log.len()));
    }

    #[test]
    fn cuts_change_nothing_and_hold_back_only_what_may_begin_a_secret((secrets, log) in scene(), cuts in vec(any::<Index>(), 0..12)) {
        let (redactor, patterns) = (Redactor::new(&secrets).unwrap(), patterns(&secrets));
        let whole = redactor.redact(&log);
        let mut cuts: Vec<usize> = cuts.iter().map(|cut| cut.index(log.len() + 1)).chain([0, log.len()]).collect();
        cuts.sort_unstable();

        let (mut stream, mut output) = (redactor.stream(), Vec::new());
        for cut in cuts.windows(2) {
            stream.push(&log[cut[0]..cut[1]], &mut output);
            let seen = &log[..cut[1]];
            let decided = (0..seen.len()).find(|&at| patterns.iter().any(|it| it.starts_with(&seen[at..]))).unwrap_or(seen.len());
            prop_assert!(output.starts_with(&model(&patterns, seen, decided)) && whole.starts_with(&output));
        }
        stream.finish(&mut output);
        prop_assert_eq!(&output, &whole);

        let (mut stream, mut output) = (redactor.stream(), Vec::new());
        log.chunks(1).for_each(|byte| stream.push(byte, &mut output));
        stream.finish(&mut output);
        prop_assert_eq!(output, whole);
    }

    #[test]
    fn no_secret_survives((secrets, log) in scene()) {
        let output = Redactor::new(&secrets).unwrap().redact(&log);
        for form in patterns(&secrets) {
            prop_assert!(!output.windows(form.len()).any(|window| window == form));
        }
    }

    #[test]
    fn text_without_a_secret_is_unchanged(secrets in secrets(), log in vec(any::<u8>(), 0..400)) {
        let is_clean = patterns(&secrets).iter().all(|form| !log.windows(form.len()).any(|window| window == form));
        prop_assert_eq!(Redactor::new(&secrets).unwrap().redact(&log) == log, is_clean);
    }
}

/// With this many patterns the heads are short and the sieves full, as they are nowhere else.
#[test]
fn thirty_thousand_secrets() {
    let mut draws = varlace::eval::Draws::from_seed(1);
    let secrets: Vec<String> = (0..30_000).map(|n| draws.text(12 + n % 20, "abcdefgh")).collect();
    let log: String = secrets
        .iter()
        .step_by(7)
        .map(|secret| format!("{secret} {} ", &secret[..secret.len() - 1]))
        .collect();
    let expected: String = secrets
        .iter()
        .step_by(7)
        .map(|secret| format!("*** {} ", &secret[..secret.len() - 1]))
        .collect();
    assert!(Redactor::new(&secrets).unwrap().redact(log.as_bytes()) == expected.as_bytes());
}
