//! Whether a comment may hold a secret, such as an old key or a login. If in doubt, it may.

use varlace::redact::is_harmless;

use crate::secrecy::ANY_SETTING;

/// In a remark of a few words, these bring in a value: `was tulip`, `login admin / tulip`.
const TELLTALES: [&str; 12] = [
    "was",
    "old",
    "new",
    "previous",
    "previously",
    "is",
    "or",
    "login",
    "credentials",
    "prod",
    "staging",
    "/",
];
const FEW_WORDS: usize = 5;
/// How the words start that have digits and letters, and name a format.
const FORMATS: [&str; 8] = ["base32", "base64", "sha", "oauth", "utf", "aes", "ed25519", "http"];

pub(super) fn may_hold_a_secret(comment: &str, is_of_a_secret: bool) -> bool {
    // Some scripts have no spaces, so a token may touch their letters.
    let words = comment.split(|c: char| !c.is_ascii() || " =\"'`(),".contains(c));
    let words = words.map(|word| word.trim_end_matches(['.', ':', ';']));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    if words.iter().any(|word| is_token(word)) || has_login(&words) {
        return true;
    }
    if words.len() > FEW_WORDS {
        return false;
    }
    let is_telltale = |word: &&str| TELLTALES.contains(&word.to_lowercase().as_str());
    let is_a_link = words.last().is_some_and(|word| word.contains("://"));
    let gives_a_value = comment.contains(['=', ':']) && !is_a_link;
    words.iter().any(is_telltale)
        || gives_a_value && !is_harmless(ANY_SETTING, comment)
        || is_of_a_secret && (gives_a_value || words.len() == 1 && comment.is_ascii())
}

/// As `root/toor`, `admin / tulip` and `admin, pw tulip` have.
fn has_login(words: &[&str]) -> bool {
    let is_user = |word: &str| ["admin", "root", "user", "test"].contains(&word);
    let is_pair = |word: &&str| word.split_once(['/', ':']).is_some_and(|(user, _)| is_user(user));
    let brings_a_password = |word: &str| ["/", "pw", "pwd", "pass", "password"].contains(&word);
    words.iter().any(is_pair)
        || words.windows(3).any(
            |three| matches!(three, [user, next, _] if is_user(user) && brings_a_password(next)),
        )
}

fn is_token(word: &str) -> bool {
    if word.contains("://") {
        return word.contains('@') || !is_harmless(ANY_SETTING, word);
    }
    let is_mixed =
        |part: &str| part.contains(char::is_numeric) && part.contains(char::is_alphabetic);
    let names_a_format =
        word.len() <= 10 && FORMATS.iter().any(|start| word.to_lowercase().starts_with(start));
    // `32-byte` is an amount, and `S3_BUCKET` a key.
    let is_amount = word.split_once('-').is_some_and(|(number, unit)| {
        number.parse::<u16>().is_ok() && !unit.contains(char::is_numeric)
    });
    let is_key =
        word.contains('_') && !word.contains(char::is_lowercase) && is_harmless(ANY_SETTING, word);
    word.len() >= 6 && is_mixed(word) && !names_a_format && !is_amount && !is_key
}
