//! The functions of the four presets.

use std::collections::BTreeSet;
use std::num::IntErrorKind;
use std::ops::RangeInclusive;

use varlace_ast::Argument;
use varlace_grammar::{quote, unquote};

use crate::{ALPHANUMERIC, Draws, Function, Output, Rejection};

const DEFAULT_LENGTH: usize = 32;

impl Function {
    /// `secret()` and `secret(N)`: N letters and digits, with N in `lengths`.
    pub fn secret(lengths: RangeInclusive<usize>) -> Self {
        let usage =
            format!("secret() or secret(N), N from {} to {}", lengths.start(), lengths.end());
        Self::new(usage, move |arguments, draws| {
            draw_secret(arguments, &lengths, ALPHANUMERIC, draws)
        })
        .with_plain_numbers()
    }

    /// [`secret`](Self::secret), and also `secret(N, "alphabet")`.
    pub fn secret_with_alphabet(lengths: RangeInclusive<usize>) -> Self {
        let usage = format!(
            "secret(), secret(N) or secret(N, \"alphabet\"), with N from {} to {} and an alphabet \
             of 2 or more distinct printable ASCII characters",
            lengths.start(),
            lengths.end()
        );
        Self::new(usage, move |arguments, draws| match arguments {
            [length, Argument::String(string)] => {
                draw_secret(&[*length], &lengths, &alphabet(string.text)?, draws)
            }
            _ => draw_secret(arguments, &lengths, ALPHANUMERIC, draws),
        })
        .with_plain_numbers()
        .refusing(
            has_range_or_name,
            "draws only the characters that stand between its quotes, which are no range or encoding",
            "write secret_hex(N) or secret_base64(N) for N bytes, secret(N) for letters and digits, \
             or spell out each character, with any `-` first",
        )
    }

    /// `host(slug)`: a service's private host name.
    pub fn host() -> Self {
        Self::new("host(service), with the service's name", |arguments, _| match arguments {
            [Argument::Word(service)] => Ok(Output::host(service.text)),
            _ => Err(Rejection::BadArguments),
        })
    }

    /// `randomInt(min, max)`: a whole number, both ends included, 0 and 100 by default.
    pub fn random_int() -> Self {
        let usage =
            "randomInt(min, max) with whole numbers, min at most max; they default to 0 and 100";
        Self::new(usage, |arguments, draws| {
            let (min, max) = match arguments {
                [] => (0, 100),
                [min] => (integer(min)?, 100),
                [min, max] => (integer(min)?, integer(max)?),
                _ => return Err(Rejection::BadArguments),
            };
            let number = draws.number(min..=max).ok_or(Rejection::OutOfRange)?;
            Ok(Output::plain(number.to_string()).called_with(format!("{min}, {max}")))
        })
        .with_plain_numbers()
    }
}

fn draw_secret(
    arguments: &[Argument<'_>],
    lengths: &RangeInclusive<usize>,
    alphabet: &str,
    draws: &mut Draws,
) -> Result<Output, Rejection> {
    let length = match arguments {
        [] => DEFAULT_LENGTH,
        [Argument::Word(word)] if word.text.bytes().all(|c| c.is_ascii_digit()) => {
            word.text.parse().map_err(|_| Rejection::OutOfRange)?
        }
        _ => return Err(Rejection::BadArguments),
    };
    if !lengths.contains(&length) {
        return Err(Rejection::OutOfRange);
    }
    let spelling = match alphabet {
        ALPHANUMERIC => length.to_string(),
        _ => format!("{length}, {}", quote(alphabet)),
    };
    Ok(Output::secret(draws.text(length, alphabet)).called_with(spelling))
}

fn has_range_or_name(arguments: &[Argument<'_>]) -> bool {
    const RANGES: [&str; 6] = ["a-z", "a-f", "A-Z", "A-F", "0-9", "1-9"];
    const NAMES: &str = "hex hexadecimal base16 base32 base36 base58 base62 base64 base64url \
        b64 urlsafe alphanumeric alphanum alnum alpha numeric digits ascii \\w \\d";
    let [_, Argument::String(string)] = arguments else { return false };
    let alphabet = unquote(string.text);
    RANGES.iter().any(|range| alphabet.contains(range))
        || NAMES.split(' ').any(|name| name.eq_ignore_ascii_case(alphabet.trim()))
}

/// The distinct characters of a string, sorted.
fn alphabet(string: &str) -> Result<String, Rejection> {
    let distinct: BTreeSet<char> = unquote(string).chars().collect();
    let usable = distinct.len() >= 2 && distinct.iter().all(|c| matches!(c, ' '..='~'));
    usable.then(|| distinct.into_iter().collect()).ok_or(Rejection::BadArguments)
}

fn integer(argument: &Argument<'_>) -> Result<i64, Rejection> {
    let Argument::Word(word) = argument else { return Err(Rejection::BadArguments) };
    word.text.parse().map_err(|error: std::num::ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => Rejection::OutOfRange,
        _ => Rejection::BadArguments,
    })
}
