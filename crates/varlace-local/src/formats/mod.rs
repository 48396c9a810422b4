//! Files of variables: `.env` and JSON to read, and each format to write. No error quotes a file's text.

mod dotenv;
mod export;
mod json;

use std::collections::BTreeMap;

pub(crate) use dotenv::{Dollars, Present, Text, has_shell_variable, is_surely_a_key, lines};
pub use export::Format;
use varlace::Dialect;

use crate::{Error, Result, Source};

/// The variables of a file.
#[derive(Default)]
pub(crate) struct Contents {
    /// By key.
    pub(crate) pairs: BTreeMap<String, Pair>,
    /// The keys that have no value. One that may be part of a value is given as its line.
    pub(crate) bare: Vec<String>,
}

pub(crate) struct Pair {
    pub(crate) text: String,
    line: usize,
}

impl Pair {
    pub(crate) fn fault(&self, source: &Source, what: &str) -> Error {
        fault(source, self.line, what)
    }
}

pub(crate) fn read(source: &Source, dialect: &Dialect, dollars: &Dollars<'_>) -> Result<Contents> {
    let contents = if source.text_to_parse()?.trim_start().starts_with(['{', '[']) {
        json::read(source)
    } else {
        dotenv::read(source, dialect, dollars)
    }?;
    if contents.pairs.is_empty() && contents.bare.is_empty() {
        return Err(Error::new("bad_import", format!("{} has no variables", source.name))
            .with_help("is it the right file?"));
    }
    for (key, pair) in &contents.pairs {
        check_not_encrypted(source, pair.line, &pair.text)?;
        if !dialect.key.accepts(key) {
            return Err(pair.fault(source, &format!("a key is {}", dialect.key.description)));
        }
    }
    Ok(contents)
}

fn fault(source: &Source, line: usize, what: &str) -> Error {
    Error::new("bad_import", format!("{}:{line}: {what}, so nothing was imported", source.name))
}

pub(crate) fn check_not_encrypted(source: &Source, line: usize, text: &str) -> Result<()> {
    if !is_ciphertext(text) {
        return Ok(());
    }
    let help = "decrypt the file first, with `dotenvx decrypt --stdout` or `sops decrypt`";
    Err(fault(source, line, "this value is encrypted").with_help(help))
}

/// Whether it is as dotenvx or sops writes it.
fn is_ciphertext(text: &str) -> bool {
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    // That of dotenvx starts with a point on a curve, whose first byte in base64 is `A` or `B`.
    let is_dotenvx = |data: &str| data.starts_with(['A', 'B']) && data.bytes().all(is_base64);
    text.starts_with("ENC[AES256_GCM,") || text.strip_prefix("encrypted:").is_some_and(is_dotenvx)
}
