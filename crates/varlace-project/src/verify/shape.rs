//! Whether a value is what its variable is declared to be.

use itertools::Itertools;
use serde::de::IgnoredAny;
use varlace_ast::Excerpt;

use super::pattern::Pattern;
use crate::{ChangeError, Declaration, ValueType};

const LONGEST_DESCRIPTION: usize = 1_024;
const LARGEST_DECLARATION: usize = 16 << 10;

/// Fails with what the value must be.
pub(crate) fn check_value(declaration: &Declaration, value: &str) -> Result<(), String> {
    if let Some(value_type) = declaration.value_type {
        check_type(value_type, value)?;
    }
    if let Some(values) = &declaration.one_of
        && !values.iter().any(|allowed| allowed == value)
    {
        return Err(format!("one of: {}", Excerpt::from(values.iter().join(", ").as_str())));
    }
    let Some(text) = &declaration.pattern else { return Ok(()) };
    let shown = Excerpt::from(text.as_str());
    match Pattern::new(text) {
        Ok(pattern) if value.len() > pattern.longest_value() => {
            let longest = pattern.longest_value();
            Err(format!("{longest} bytes or fewer, as one with the pattern {shown} must be"))
        }
        Ok(pattern) if pattern.matches(value) => Ok(()),
        _ => Err(format!("a match of the pattern {shown}")),
    }
}

/// The most that [`check_value`] costs, in the bytes that a filter would read in that time.
pub(crate) fn work_of_check(declaration: &Declaration, value: &str) -> usize {
    let pattern = declaration.pattern.as_deref().and_then(|text| Pattern::new(text).ok());
    pattern.map_or(0, |pattern| pattern.work(value))
}

fn check_type(value_type: ValueType, value: &str) -> Result<(), &'static str> {
    let (fits, expected) = match value_type {
        ValueType::Url => (is_url(value), "a URL, such as https://example.com"),
        ValueType::Port => (is_port(value), "a port, from 1 to 65535"),
        ValueType::Integer => (is_integer(value), "an integer"),
        ValueType::Boolean => (matches!(value, "true" | "false"), "true or false"),
        ValueType::Email => (is_email(value), "an email address"),
        ValueType::Json => (serde_json::from_str::<IgnoredAny>(value).is_ok(), "JSON"),
        _ => (false, "of a type that this release of the engine knows"),
    };
    if fits { Ok(()) } else { Err(expected) }
}

fn is_integer(text: &str) -> bool {
    !text.starts_with('+') && text.parse::<i64>().is_ok()
}

fn is_port(text: &str) -> bool {
    !text.starts_with('+') && text.parse::<u16>().is_ok_and(|port| port > 0)
}

/// As connection strings are written, some of which a browser's parser refuses: a scheme may have
/// parts, as in `jdbc:mysql://`, and there may be several hosts, or a path in place of one.
fn is_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once("://") else { return false };
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.:_".contains(c));
    if !is_scheme || text.contains(|c: char| c.is_whitespace() || c.is_control()) {
        return false;
    }
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let hosts = authority.rsplit('@').next().unwrap_or_default();
    if authority.is_empty() {
        let is_of_the_web =
            ["http", "https", "ws", "wss"].iter().any(|web| web.eq_ignore_ascii_case(scheme));
        return !is_of_the_web && rest.starts_with('/') && rest.len() > 1;
    }
    // SQL Server has its options after a `;`.
    hosts.split(';').next().unwrap_or_default().split(',').all(is_host_and_port)
}

fn is_host_and_port(text: &str) -> bool {
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !text.ends_with(']') => (host, Some(port)),
        _ => (text, None),
    };
    let is_host = match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
        Some(address) => address.parse::<std::net::Ipv6Addr>().is_ok(),
        None => !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || "-._%".contains(c)),
    };
    is_host && port.is_none_or(is_port)
}

/// Much as HTML's email field has it, so `ops@localhost` passes and `Ops <ops@example.com>` does not.
fn is_email(text: &str) -> bool {
    let Some((name, domain)) = text.split_once('@') else { return false };
    let is_of_name = |c: char| c.is_alphanumeric() || ".!#$%&'*+/=?^_`{|}~-".contains(c);
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label.chars().all(|c| c.is_alphanumeric() || c == '-')
    };
    !name.is_empty() && name.chars().all(is_of_name) && domain.split('.').all(is_label)
}

/// Fails for a declaration that is past a limit, or that no value could meet.
pub(crate) fn check_declaration(declaration: &Declaration) -> Result<(), ChangeError> {
    let invalid = |reason: String| Err(ChangeError::InvalidDeclaration { reason });
    if declaration.texts().map(|text| text.len() + 1).sum::<usize>() > LARGEST_DECLARATION {
        return invalid(format!("it is over {LARGEST_DECLARATION} bytes"));
    }
    if declaration.texts().any(|text| text.contains('\0')) {
        return invalid("it holds a NUL byte".to_owned());
    }
    if declaration.description.as_ref().is_some_and(|text| text.len() > LONGEST_DESCRIPTION) {
        return invalid(format!("its description is over {LONGEST_DESCRIPTION} bytes"));
    }
    if declaration.one_of.as_ref().is_some_and(Vec::is_empty) {
        return invalid("its `one_of` is empty".to_owned());
    }
    match declaration.pattern.as_deref().map(Pattern::new) {
        Some(Err(why)) => invalid(format!("its pattern cannot be used: {why}")),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_sorts(declaration: &Declaration, fitting: &[&str], wrong: &[&str]) {
        for value in fitting {
            assert_eq!(check_value(declaration, value), Ok(()), "{value}");
        }
        for value in wrong.iter().chain(&[""]) {
            assert!(check_value(declaration, value).is_err(), "{value}");
        }
    }

    fn typed(value_type: ValueType) -> Declaration {
        Declaration::default().value_type(value_type)
    }

    #[test]
    fn a_url_has_a_scheme_and_a_place() {
        let fitting = [
            "https://example.com",
            "http://localhost:3000/a?b=c#d",
            "http://[::1]:8080",
            "http://[::1]",
            "https://bücher.example/é",
            "postgresql+psycopg://app:p%40ss@svc_db:5432/app",
            "postgres:///app?host=/run/postgresql",
            "postgres://%2Frun%2Fpostgresql/app",
            "redis://:password@cache",
            "mongodb://a:27017,b:27017/app?replicaSet=main",
            "jdbc:sqlserver://db:1433;databaseName=app",
            "sqlite:///data/app.db",
        ];
        let wrong = [
            "example.com",
            "localhost:3000",
            "/api",
            "https://",
            "https:///api",
            "https://:443",
            "postgres://app:password@:5432/app",
            "postgres://app:password@/app",
            "postgres://app:pass/word@db/app",
            "http://db:",
            "http://db:70000",
            "http://${HOST}/a",
            " https://example.com",
            "https://example.com\n",
            "://example.com",
        ];
        assert_sorts(&typed(ValueType::Url), &fitting, &wrong);
    }

    #[test]
    fn the_other_types_take_one_spelling() {
        assert_sorts(
            &typed(ValueType::Port),
            &["1", "65535"],
            &["0", "65536", "+80", "-1", "80 ", "http"],
        );
        let wrong = ["4.0", "+4", "1_000", "1e3", " 4", "four", "9223372036854775808"];
        assert_sorts(&typed(ValueType::Integer), &["0", "-4", "9223372036854775807"], &wrong);
        assert_sorts(&typed(ValueType::Boolean), &["true", "false"], &["True", "1", "yes"]);
        let wrong =
            ["ops", "@example.com", "ops@", "a@b@c", "Ops <ops@example.com>", "ops@example..com"];
        assert_sorts(
            &typed(ValueType::Email),
            &["ops+alerts@example.com", "ops@localhost"],
            &wrong,
        );
        assert_sorts(
            &typed(ValueType::Json),
            &["{\"a\": [1]}", "4", "null"],
            &["{a: 1}", "[1,]", "{} {}"],
        );
    }

    #[test]
    fn a_pattern_matches_all_of_a_value() {
        let pattern = |pattern: &str| Declaration::default().pattern(pattern);
        assert_sorts(&pattern("a|b+"), &["a", "bb"], &["ab", "xa", "a\n"]);
        assert_sorts(&pattern("^[a-z0-9-]{1,255}$"), &["a-1"], &["A"]);
        assert_sorts(&pattern("a+"), &[&"a".repeat(65_536)], &[]);
        assert_sorts(&pattern("a(?:a*){999}"), &[&"a".repeat(1_024)], &[&"a".repeat(1_025)]);
        for wrong in ["a)|(b", "(", "(a{100}){100}", r"(?=a)", &"a".repeat(1_025)] {
            assert!(check_declaration(&pattern(wrong)).is_err(), "{wrong}");
        }
    }

    #[test]
    fn patterns_as_people_write_them_take_values_of_real_sizes() {
        let lines = format!("{}\n", "A".repeat(64)).repeat(50);
        let pem = format!("-----BEGIN PRIVATE KEY-----\n{lines}-----END PRIVATE KEY-----");
        for (pattern, value) in [
            (r"[\w.+-]{1,64}@[\w.-]{1,255}", "ops@example.com"),
            (r"([a-z0-9-]{1,63}\.){1,10}[a-z]{2,63}", "db.example.com"),
            (".{1,1024}", &"a".repeat(1_024)),
            ("[A-Za-z0-9+/=]{100,}", &"A".repeat(2_400)),
            (r"-----BEGIN [A-Z ]+-----\n([A-Za-z0-9+/=]{1,64}\n)+-----END [A-Z ]+-----", &pem),
            ("(?s)-----BEGIN .*", &pem.repeat(3)),
        ] {
            assert_eq!(check_value(&Declaration::default().pattern(pattern), value), Ok(()));
        }
    }
}
