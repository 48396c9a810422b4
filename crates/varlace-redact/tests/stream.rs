//! What a stream shows before its log has ended, and what it says that it found.

use varlace_redact::Redactor;

/// What has shown after each piece, with a pause after it.
fn with_pauses(secret: &str, pieces: &[&str]) -> Vec<String> {
    let Ok(mut stream) = Redactor::new([secret]).map(|it| it.stream()) else { return Vec::new() };
    let mut shown = Vec::new();
    for piece in pieces {
        let mut output = Vec::new();
        stream.push(piece.as_bytes(), &mut output);
        stream.pause(&mut output);
        shown.push(String::from_utf8_lossy(&output).into_owned());
    }
    shown
}

#[test]
fn a_pause_shows_a_prompt_and_typing() {
    let pieces = ["Type yes", " ", "s", "k", "y", " 50%"];
    assert_eq!(with_pauses("sk_test_4471", &pieces), pieces);
}

#[test]
fn pauses_show_at_most_seven_bytes_and_under_a_third() {
    let alphabet = "abcdefghijklmnopqrstuvwxyz0123456789";
    for (length, shown) in [(3, 0), (4, 1), (8, 2), (9, 2), (10, 3), (21, 6), (22, 7), (36, 7)] {
        let (secret, _) = alphabet.split_at(length);
        let expected = format!("{}***.", secret.split_at(shown).0);
        let typed: Vec<&str> = secret.split("").chain(["."]).collect();
        assert_eq!(with_pauses(secret, &typed).concat(), expected);
        let (start, end) = secret.split_at(length - 1);
        assert_eq!(with_pauses(secret, &[start, end, "."]).concat(), expected);
    }
    assert_eq!(with_pauses("a'bcdefghi", &[r"a\'bcdefg", "hi."]), [r"a\'b", "***."]);
}

#[test]
fn after_a_flush_the_rest_of_a_secret_is_still_masked() {
    let mut stream = Redactor::new(["tulip-4471-poppy"]).unwrap().stream();
    let mut output = Vec::new();
    stream.push(b"a tul", &mut output);
    stream.flush(&mut output);
    assert_eq!(output, b"a tul");
    stream.push(b"ip-4471-poppy b", &mut output);
    assert_eq!(output, b"a tul*** b");
}

#[test]
fn it_says_which_secrets_it_found() {
    let redactor =
        Redactor::new(["tulip-4471", "pg://a:tulip-4471@h", "x7", "plum'orchard"]).unwrap();
    for (log, expected) in [
        ("nothing, x77", &[][..]),
        ("tulip-4471", &[0]),
        ("pg://a:tulip-4471@h x7", &[1, 2]),
        ("plum%27orch", &[3]),
    ] {
        let mut stream = redactor.stream();
        stream.push(log.as_bytes(), &mut Vec::new());
        stream.flush(&mut Vec::new());
        assert_eq!(stream.found().collect::<Vec<_>>(), expected, "{log}");
    }
}

#[test]
fn endless_filler_inside_a_secret_is_not_held() {
    for filler in ["\\", "\r", "\x1b[0m", "'", "&#0", " \x08"] {
        let mut stream = Redactor::new(["tulip'4471"]).unwrap().stream();
        let (log, mut output) = (format!("tulip'{}", filler.repeat(50_000)), Vec::new());
        stream.push(log.as_bytes(), &mut output);
        assert!(log.len() - output.len() < 200, "{filler:?}");
    }
}

#[test]
fn a_pager_may_wrap_a_secret_anywhere() {
    let redactor = Redactor::new(["tu@lip/4471", "x7z"]).unwrap();
    for printed in ["tu@lip/4471", "tu%40lip%2F4471", r"tu\u0040lip\/4471", "x7z"] {
        for edge in 1..printed.len() {
            let (start, end) = printed.split_at(edge);
            let log = format!("a {start} \x08{end} b");
            for size in 1..=log.len() {
                let (mut stream, mut output) = (redactor.stream(), Vec::new());
                for chunk in log.as_bytes().chunks(size) {
                    stream.push(chunk, &mut output);
                }
                assert_eq!(output, b"a *** b", "{log:?} in chunks of {size}");
            }
        }
    }
}

#[test]
fn the_space_of_a_prompt_shows() {
    let (mut stream, mut output) = (Redactor::new(["tulip-4471"]).unwrap().stream(), Vec::new());
    stream.push(b"Name: ", &mut output);
    assert_eq!(output, b"Name: ");
    assert_eq!(with_pauses("postgres://a:b@h", &["User postgres: "]), ["User postgres: "]);
}
