//! Whether a value is secret when nobody says: it is, unless its key and its shape are plainly harmless.

mod key;
mod shape;
mod words;

use self::key::Purpose;

pub(crate) use self::shape::is_host;
pub(crate) use self::words::is_words;

/// Values that switch something on or off, or say that there is none.
const SWITCHES: [&str; 13] =
    ["", "true", "false", "yes", "no", "on", "off", "0", "1", "null", "nil", "none", "undefined"];

/// Whether `value` is plainly no secret, judged by the whole words of `key` and by its own shape.
///
/// ```
/// use varlace_redact::is_harmless;
///
/// assert!(is_harmless("TOKEN_TTL", "3600") && is_harmless("CACHE", "redis://cache:6379"));
/// assert!(!is_harmless("TOKEN", "3600") && !is_harmless("CACHE", "redis://:tulip@cache:6379"));
/// ```
pub fn is_harmless(key: &str, value: &str) -> bool {
    let value = value.trim();
    if SWITCHES.iter().any(|switch| switch.eq_ignore_ascii_case(value)) {
        return true;
    }
    match Purpose::of(key) {
        Purpose::Secret => false,
        Purpose::SecretOrMechanism => shape::is_mechanism(value),
        Purpose::AmountOfSecret => shape::is_amount(value),
        Purpose::PlaceOfSecret => shape::is_place(value),
        Purpose::KindOfSecret => shape::is_label(value) && !value.contains(char::is_numeric),
        Purpose::AlgorithmOfSecret => shape::is_label(value),
        Purpose::Amount => shape::is_amount(value) || shape::speaks_for_itself(value),
        Purpose::Setting => shape::is_setting(value) || shape::speaks_for_itself(value),
        Purpose::Tagged => shape::is_label(value) || shape::speaks_for_itself(value),
        Purpose::Unknown => shape::speaks_for_itself(value),
    }
}

/// Whether `key` alone says that its value is a secret, as `SMTP_PASSWORD` does and `TOKEN_TTL` does not.
pub fn names_a_secret(key: &str) -> bool {
    matches!(Purpose::of(key), Purpose::Secret | Purpose::SecretOrMechanism)
}
