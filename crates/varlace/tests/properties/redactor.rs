//! Properties of the redactor.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{TestCaseResult, TestRunner};
use varlace::redact::{Redactor, forms, is_harmless};

use crate::config;

/// The bytes with which a log stops reading as it is written.
const MARKS: &[u8] = b"\\%&'$\x1b\r\n\x08";

/// Secrets that overlap, nest and repeat, of lengths on both sides of each limit in the search.
fn secrets() -> impl Strategy<Value = Vec<String>> {
    let periodic = ("[ab]{1,3}", 4..30usize, "[abc]?")
        .prop_map(|(unit, times, end)| unit.repeat(times) + &end);
    vec(
        prop_oneof![2 => "[ab]{0,4}", 2 => "[abc /é]{5,18}", 3 => "[abc]{15,60}", 3 => periodic],
        0..5,
    )
}

/// Secrets, and a log made of their forms, whole or cut, and of `filler`.
fn scene(
    secrets: impl Strategy<Value = Vec<String>>,
    filler: impl Strategy<Value = Vec<u8>>,
) -> impl Strategy<Value = (Vec<String>, Vec<u8>)> {
    let piece = (any::<Index>(), any::<Option<Index>>(), filler, prop::bool::weighted(0.7));
    (secrets, vec(piece, 0..8)).prop_map(|(secrets, pieces)| {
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

/// A scene without escapes, which the model knows nothing of.
fn plain_scene() -> impl Strategy<Value = (Vec<String>, Vec<u8>)> {
    let byte = any::<u8>().prop_map(|byte| if MARKS.contains(&byte) { b' ' } else { byte });
    scene(secrets(), prop_oneof![vec(byte, 0..60), "[abc ]{0,5}".prop_map(Vec::from)])
}

/// A scene full of escapes, whole and broken, also inside the secrets.
fn escaped_scene() -> impl Strategy<Value = (Vec<String>, Vec<u8>)> {
    const NOISE: &[&str] = &[
        "\\", "\\n", "\\u00", "\\u0061", "\\\n", "%", "%6", "%61", "&", "&#97;", "&am", "'", "$",
        "\r", "\n", "\n  ", " ", "\x1b", "\x1b[1m", "\x1b[2;", "a", " \x08", "\x08",
    ];
    let secrets = vec(prop_oneof!["[ab]{1,12}", "[ab6'$%&\\\\ \n]{2,30}", "[abAB]{60,70}"], 1..4);
    let noise = || select(NOISE).prop_map(Vec::from);
    let filler = prop_oneof![3 => noise(), 1 => "[x ]{0,70}".prop_map(Vec::from)];
    (scene(secrets, filler), vec((any::<Index>(), noise()), 0..8)).prop_map(|(mut scene, noise)| {
        for (place, bytes) in noise {
            let at = place.index(scene.1.len() + 1);
            scene.1.splice(at..at, bytes);
        }
        scene
    })
}

fn patterns(secrets: &[String]) -> Vec<Vec<u8>> {
    secrets.iter().flat_map(|secret| forms(secret)).collect()
}

fn is_in_word(byte: Option<&u8>) -> bool {
    byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
}

fn may_start(pattern: &[u8], log: &[u8], at: usize) -> bool {
    pattern.len() >= 8 || !is_in_word(log[..at].last())
}

/// Tries every pattern at every position, and shows the first `shown` bytes of the log.
fn model(patterns: &[Vec<u8>], log: &[u8], shown: usize) -> Vec<u8> {
    let mut is_secret = vec![false; log.len()];
    for at in 0..log.len() {
        for pattern in patterns.iter().filter(|pattern| may_start(pattern, log, at)) {
            let may_end = pattern.len() >= 8 || !is_in_word(log.get(at + pattern.len()));
            if log[at..].starts_with(pattern) && may_end {
                is_secret[at..at + pattern.len()].fill(true);
            }
            if pattern.starts_with(&log[at..]) && log.len() - at >= 8 {
                is_secret[at..].fill(true);
            }
        }
    }
    let byte = |at: usize| match (at > 0 && is_secret[at - 1], is_secret[at]) {
        (true, true) => &b""[..],
        (false, true) => b"***",
        (_, false) => &log[at..=at],
    };
    (0..shown).flat_map(byte).copied().collect()
}

fn in_chunks<'a>(redactor: &Redactor, chunks: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let (mut stream, mut output) = (redactor.stream(), Vec::new());
    for chunk in chunks {
        stream.push(chunk, &mut output);
    }
    stream.finish(&mut output);
    output
}

fn sorted_cuts(cuts: &[Index], length: usize) -> Vec<usize> {
    let mut cuts: Vec<usize> = cuts.iter().map(|cut| cut.index(length + 1)).collect();
    cuts.extend([0, length]);
    cuts.sort_unstable();
    cuts
}

/// Runs a property, and asserts that in most of its scenes there was something to mask.
fn for_scenes(
    scenes: impl Strategy<Value = (Vec<String>, Vec<u8>)>,
    property: impl Fn(&Redactor, &[Vec<u8>], &[u8], &[usize]) -> TestCaseResult,
) {
    let masked = Cell::new(0);
    let cases = (scenes, vec(any::<Index>(), 0..12));
    let outcome = TestRunner::new(config()).run(&cases, |((secrets, log), cuts)| {
        let redactor = Redactor::new(&secrets).unwrap();
        masked.set(masked.get() + u32::from(redactor.redact(&log) != log));
        property(&redactor, &patterns(&secrets), &log, &sorted_cuts(&cuts, log.len()))
    });
    outcome.unwrap();
    assert!(masked.get() * 2 > config().cases, "only {} scenes had a secret", masked.get());
}

#[test]
fn the_output_is_the_models() {
    for_scenes(plain_scene(), |redactor, patterns, log, _| {
        prop_assert_eq!(redactor.redact(log), model(patterns, log, log.len()));
        Ok(())
    });
}

#[test]
fn only_what_may_begin_a_secret_is_held_back() {
    for_scenes(plain_scene(), |redactor, patterns, log, cuts| {
        let whole = redactor.redact(log);
        let (mut stream, mut output) = (redactor.stream(), Vec::new());
        for cut in cuts.windows(2) {
            stream.push(&log[cut[0]..cut[1]], &mut output);
            // A last space may start a pager's wrap, so what it follows is not decided by it.
            let (seen, space) = match &log[..cut[1]] {
                [seen @ .., b' '] => (seen, true),
                seen => (seen, false),
            };
            let may_begin = |&at: &usize| {
                patterns.iter().any(|it| it.starts_with(&seen[at..]) && may_start(it, seen, at))
            };
            let space_shows = space && !patterns.iter().any(|it| it.starts_with(b" "));
            let all = seen.len() + usize::from(space_shows);
            let decided = (0..seen.len()).find(may_begin).unwrap_or(all);
            prop_assert!(output.starts_with(&model(patterns, &log[..cut[1]], decided)));
            prop_assert!(whole.starts_with(&output));
        }
        Ok(())
    });
}

#[test]
fn cuts_change_nothing() {
    for scenes in [plain_scene().boxed(), escaped_scene().boxed()] {
        for_scenes(scenes, |redactor, _, log, cuts| {
            let whole = redactor.redact(log);
            let chunks = cuts.windows(2).map(|cut| &log[cut[0]..cut[1]]);
            prop_assert_eq!(&in_chunks(redactor, chunks), &whole);
            prop_assert_eq!(&in_chunks(redactor, log.chunks(1)), &whole);
            Ok(())
        });
    }
}

#[test]
fn no_secret_survives_and_the_stream_knows_whether_it_masked() {
    for scenes in [plain_scene().boxed(), escaped_scene().boxed()] {
        for_scenes(scenes, |redactor, patterns, log, _| {
            let (mut stream, mut output) = (redactor.stream(), Vec::new());
            stream.push(log, &mut output);
            stream.flush(&mut output);
            for form in patterns.iter().filter(|form| form.len() >= 8) {
                prop_assert!(!output.windows(form.len()).any(|window| window == form));
            }
            prop_assert_eq!(stream.found().next().is_none(), output == log);
            Ok(())
        });
    }
}

/// One character, as some printer may write it.
fn escaped(c: char, notation: usize) -> String {
    let bytes = c.to_string().into_bytes().into_iter();
    match notation {
        0 => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04X}")).collect(),
        1 => bytes.map(|byte| format!("\\x{byte:02x}")).collect(),
        2 => bytes.map(|byte| format!("\\{byte:03o}")).collect(),
        3 => bytes.map(|byte| format!("%{byte:02X}")).collect(),
        _ => format!("&#{};", u32::from(c)),
    }
}

proptest! {
    #![proptest_config(config())]

    /// A printer escapes any set of marks, and always the one that starts its own escapes.
    #[test]
    fn a_password_is_masked_whole_under_any_printer(
        password in "[A-Z][ -~é😀]{8,24}[0-9]",
        notation in 0..5usize,
        chosen in vec(any::<bool>(), 128),
    ) {
        let own = ['\\', '\\', '\\', '%', '&'][notation];
        let is_escaped = |c: char| c == own || !c.is_ascii_alphanumeric() && chosen[c as usize % 128];
        let print = |c: char| if is_escaped(c) { escaped(c, notation) } else { c.to_string() };
        let log = format!("<{}>", password.chars().map(print).collect::<String>());
        let masked = Redactor::new([&password]).unwrap().redact(log.as_bytes());
        prop_assert_eq!(String::from_utf8_lossy(&masked), "<***>", "{}", log);
    }

    #[test]
    fn a_random_token_is_never_harmless(
        token in prop_oneof!["[a-zA-Z0-9]{24,40}", "[0-9a-f]{24,40}", "[a-z0-9]{32}", "[a-z]{16,32}"],
        key in select(&["A", "APP_NAME", "CLIENT_ID", "KEY_PATH", "MAX_SIZE", "HOOK_URL"][..]),
        around in select(&["#", "/#", "https://h.example/hooks/#", "https://h.example?id=#"][..]),
    ) {
        prop_assert!(!is_harmless(key, &around.replace('#', &token)));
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
