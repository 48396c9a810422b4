//! Tells text that a person made up of words and small numbers from text that was drawn at random.

/// A date, such as `20260314`.
const LONGEST_NUMBER: usize = 8;
/// Up to here a word need not be pronounceable: `graphql`.
const LONGEST_ABBREVIATION: usize = 7;
const LONGEST_WORD: usize = 15;
/// `utf8mb4`
const MOST_SHORT_PIECES: usize = 4;

/// Whether `text` is words and small numbers, with anything but letters and digits between them.
pub(crate) fn is_words(text: &str) -> bool {
    let runs = || text.split(|c: char| !c.is_alphanumeric());
    // A licence key is made of short groups, each of which could be a name such as `EC2`.
    let is_code = |run: &&str| run.contains(char::is_numeric) && run.contains(char::is_uppercase);
    runs().all(is_word) && runs().filter(is_code).count() <= 2
}

/// Whether a run of letters and digits is a word, or a few: `oauth2`, `Xmx512m`, `retryWrites`.
fn is_word(run: &str) -> bool {
    let count = pieces(run).count();
    let is_hex = run.len() >= 8 && count > 1 && run.bytes().all(|byte| byte.is_ascii_hexdigit());
    // Chance changes between digits, small letters and capitals far more often than people do.
    let is_calm = count <= MOST_SHORT_PIECES && run.len() <= 12 || run.len() >= 5 * count;
    is_calm && !is_hex && pieces(run).all(is_number_or_word)
}

fn is_number_or_word(piece: &str) -> bool {
    if piece.starts_with(char::is_numeric) {
        return piece.len() <= LONGEST_NUMBER;
    }
    let length = piece.chars().count();
    let is_vowel = |c: char| !c.is_ascii() || "aeiouyAEIOUY".contains(c);
    let is_pronounceable = piece.matches(is_vowel).count() * 5 >= length
        && piece.split(is_vowel).all(|consonants| consonants.len() <= 5);
    length <= LONGEST_ABBREVIATION || length <= LONGEST_WORD && is_pronounceable
}

/// Splits a run between letters and digits, and before the capital that starts a word: `my`, `API`, `Key`, `2`.
pub(super) fn pieces(mut run: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (piece, rest) = run.split_at_checked(first_piece(run)?)?;
        run = rest;
        Some(piece)
    })
}

fn first_piece(run: &str) -> Option<usize> {
    let mut characters = run.char_indices().peekable();
    let (_, mut previous) = characters.next()?;
    while let Some((at, c)) = characters.next() {
        let goes_on_small = characters.peek().is_some_and(|(_, next)| next.is_lowercase());
        let starts_a_word = c.is_uppercase() && (previous.is_lowercase() || goes_on_small);
        if starts_a_word || c.is_numeric() != previous.is_numeric() {
            return Some(at);
        }
        previous = c;
    }
    Some(run.len())
}
