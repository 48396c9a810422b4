//! The shapes of harmless values.

use super::key::mentions_a_secret;
use super::names_a_secret;
use super::words::is_words;

/// Under a key that says nothing, a longer word or number may be a password.
const LONGEST_BARE_VALUE: usize = 7;
const LONGEST_AMOUNT: usize = 15;
/// Longer words that are common as values, and useless as passwords.
const COMMON_WORDS: &str = "production development localhost database postgres postgresql \
    disabled optional required external internal standard filesystem memcached";
const MECHANISMS: &str = "tls ssl starttls plain login cram-md5 basic digest bearer oauth oauth2 oidc \
    saml ldap jwt local cookie file database redis memory bcrypt argon2 md5 sha1 sha256 sha512 auto \
    enabled disabled optional required";
const UNITS: &str = "% b k m g t kb mb gb tb ki mi gi kib mib gib ns us ms s sec second min minute \
    h hr hour d day w week month y year px";
/// The last labels of host names, beyond those of two or three letters.
const LONG_DOMAINS: &str = "local localhost localdomain internal example test invalid cloud info";

/// Whether the value is harmless under a key that says nothing of it. It may be a list.
pub(super) fn speaks_for_itself(value: &str) -> bool {
    let is_harmless = |item: &str| {
        is_place(item) || is_bare_word(item) || is_bare_number(item) || is_options(item)
    };
    let items = value.trim_matches(['[', ']']).split(',');
    is_schedule(value)
        || is_url(value)
        || items.map(|item| item.trim_matches([' ', '"', '\''])).all(is_harmless)
}

/// A way to log in, encrypt or keep a session: `tls`, `login`.
pub(super) fn is_mechanism(value: &str) -> bool {
    MECHANISMS.split(' ').any(|known| known.eq_ignore_ascii_case(value))
}

/// A number, perhaps with a unit: `3600`, `0.25`, `512MB`, `7 days`, `60 * 15`.
pub(super) fn is_amount(value: &str) -> bool {
    let number = value.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let unit = value.strip_prefix(number).unwrap_or_default().to_ascii_lowercase();
    let is_unit = |known: &str| unit == known || unit.strip_suffix('s') == Some(known);
    number.contains(|c: char| c.is_ascii_digit())
        && number.chars().all(|c| c.is_ascii_digit() || " .,_-*()".contains(c))
        && number.split(' ').all(|part| part.len() <= LONGEST_AMOUNT)
        && (unit.is_empty() || UNITS.split(' ').any(is_unit))
}

/// A URL, a path, a host or an email address, with no password or token in it.
pub(super) fn is_place(value: &str) -> bool {
    is_url(value) || is_path(value) || is_host_and_port(value) || is_email(value)
}

/// WholeWords, with the marks that join the parts of a name: `X-Api-Key`, `postgres:18-alpine`.
pub(super) fn is_label(value: &str) -> bool {
    value.chars().all(|c| c.is_alphanumeric() || " -_./:,+".contains(c)) && is_words(value)
}

/// WholeWords and marks of any kind that hand over no password: `Corner Shop`, `info,sqlx=warn`.
pub(super) fn is_setting(value: &str) -> bool {
    // `user:password`, but not `db:5432`, `app:*`, `app::db`, `-XX:+UseG1GC` or `Note: …`.
    let is_login = |word: &str| {
        word.split_once(':').is_some_and(|(user, rest)| {
            let is_port = rest.len() <= 5 && rest.bytes().all(|byte| byte.is_ascii_digit());
            !is_port && !user.starts_with("-X") && !rest.starts_with([':', '*', '\\'])
        })
    };
    let is_oracle_login = value.split_once('@').is_some_and(|(login, _)| login.contains('/'));
    let has_password_option = value.split(' ').any(|word| word.starts_with("-p") || word == "-a");
    let is_several = value.contains([' ', '=', ':', '\n']);
    let hands_one_over = value.split([' ', ',', ';']).any(is_login)
        || is_oracle_login
        || has_password_option
        || is_several && mentions_a_secret(value);
    is_words(value) && !hands_one_over
}

/// A name in the DNS, or an IP address. Its labels may be random, since they are public.
pub(crate) fn is_host(value: &str) -> bool {
    let address = value.split('/').next().unwrap_or_default().trim_matches(['[', ']']);
    if address.parse::<std::net::IpAddr>().is_ok() {
        return value.len() <= address.len() + "/128".len();
    }
    let Some((_, domain)) = value.rsplit_once('.') else { return false };
    let is_short_domain =
        (2..=3).contains(&domain.len()) && domain.chars().all(char::is_alphabetic);
    value.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || ".-_*".contains(c))
        && (is_short_domain || LONG_DOMAINS.split(' ').any(|known| known == domain))
}

fn is_host_and_port(value: &str) -> bool {
    let has_port = value.rsplit_once(':').is_some_and(|(host, port)| {
        let is_name = !host.contains(':') && is_label(host);
        port.parse::<u16>().is_ok() && (is_name || is_host(host))
    });
    has_port || is_host(value)
}

fn is_email(value: &str) -> bool {
    value.split_once('@').is_some_and(|(user, host)| {
        !user.contains([':', '/']) && is_label(user) && (is_host(host) || host == "localhost")
    })
}

fn is_path(value: &str) -> bool {
    let value = value.strip_prefix("classpath:").or(value.strip_prefix("file:")).unwrap_or(value);
    let starts_so = ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start));
    let is_on_a_drive = value.get(1..3) == Some(":\\");
    let has_extension = value.rsplit_once('.').is_some_and(|(_, extension)| {
        (2..=4).contains(&extension.len()) && extension.starts_with(char::is_lowercase)
    });
    let is_relative = has_extension && is_label(value) && !value.contains([':', ' ']);
    (starts_so || is_on_a_drive || is_relative) && has_no_token(value)
}

fn is_url(value: &str) -> bool {
    let Some((scheme, rest)) = value.split_once("://") else { return false };
    let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let (login, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (name, port) = host.rsplit_once(':').filter(|_| !host.ends_with(']')).unwrap_or((host, ""));
    // On the web a user without a password is a token, as in an error tracker's address.
    // To `redis-cli` it is the password.
    let takes_tokens = ["http", "redis", "valkey"].iter().any(|start| scheme.starts_with(start));
    is_label(scheme)
        && !scheme.contains([' ', ','])
        && (user.is_empty() || is_label(user) && !takes_tokens)
        && password.is_empty()
        && (is_host(name) || is_label(name) && !name.contains(':'))
        && port.bytes().all(|byte| byte.is_ascii_digit())
        && has_no_token(path)
}

/// Whether a path, with its query, is words and has no parameter for a secret.
fn has_no_token(path: &str) -> bool {
    let is_secret = |parameter: &str| {
        parameter.split_once('=').is_some_and(|(key, text)| !text.is_empty() && names_a_secret(key))
    };
    // A password that nobody encoded may hold a slash, which puts its `@` in the path.
    !path.contains(['@', ' ', '\n'])
        && is_words(path)
        && !path.split(['?', '&', ';', '#']).any(is_secret)
}

/// `info`, `en_US`, `*`, `#fff`
fn is_bare_word(value: &str) -> bool {
    let is_colour = value.strip_prefix('#').is_some_and(|digits| {
        matches!(digits.len(), 3 | 6) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    });
    let is_short = value.len() <= LONGEST_BARE_VALUE
        && value.chars().all(|c| c.is_alphabetic() || " -_./*".contains(c))
        && is_words(value);
    let is_tiny = value.len() <= 3;
    is_colour || is_short || is_tiny || COMMON_WORDS.split(' ').any(|word| word == value)
}

/// `8080`, `15m`, `v2.14.1`
fn is_bare_number(value: &str) -> bool {
    let numbers = || value.trim_start_matches('v').split('.');
    let is_version = numbers().count() > 1 && numbers().all(|part| part.parse::<u16>().is_ok());
    is_version || is_amount(value) && value.matches(char::is_numeric).count() <= LONGEST_BARE_VALUE
}

/// `-Xmx512m --verbose`
fn is_options(value: &str) -> bool {
    value.split(' ').all(|word| word.starts_with('-')) && is_setting(value)
}

/// `*/5 0-6 * * *`
fn is_schedule(value: &str) -> bool {
    value.contains('*') && value.chars().all(|c| c.is_ascii_digit() || " */,-?".contains(c))
}
