use std::ops::RangeInclusive;

use base64::prelude::{BASE64_URL_SAFE, BASE64_URL_SAFE_NO_PAD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde::de::IgnoredAny;
use sha2::{Digest, Sha256};
use varlace_ast::FilterArgument;
use varlace_grammar::unquote;
use varlace_resolve::Filter;

use super::to_hex;

const JWT_HEADER: &str = r#"{"alg":"HS256","typ":"JWT"}"#;
const HS256_KEY_BYTES: usize = 32;

/// Each step doubles the time of a release, so the highest is what a host can bear.
const BCRYPT_COSTS: RangeInclusive<u32> = 4..=12;
const BCRYPT_USUAL_COST: u32 = 10;
const BCRYPT_LONGEST_INPUT: usize = 72;
const BCRYPT_OUTPUT: usize = 60;

pub(super) fn hex() -> Filter {
    Filter::new(|input, output| output.push_str(&to_hex(input.as_bytes())))
}

pub(super) fn sha256() -> Filter {
    Filter::new(|input, output| output.push_str(&to_hex(&Sha256::digest(input))))
}

pub(super) fn base64url() -> Filter {
    let filter = Filter::fallible(0..=1, |input, output| {
        let is_padded = !input.arguments.is_empty();
        let encoding = if is_padded { BASE64_URL_SAFE } else { BASE64_URL_SAFE_NO_PAD };
        encoding.encode_string(input.text, output);
        Ok(())
    });
    filter.written_as("base64url, or base64url(padded)", |arguments| match arguments {
        [FilterArgument::Word(word)] => word.text == "padded",
        _ => arguments.is_empty(),
    })
}

pub(super) fn jwt() -> Filter {
    let filter = Filter::fallible(1..=1, |input, output| {
        let key = input.arguments.first().filter(|key| !key.is_empty());
        let hmac = key.and_then(|key| Hmac::<Sha256>::new_from_slice(key.as_bytes()).ok());
        let mut hmac = hmac.ok_or("its key is empty")?;
        BASE64_URL_SAFE_NO_PAD.encode_string(JWT_HEADER, output);
        output.push('.');
        BASE64_URL_SAFE_NO_PAD.encode_string(input.text, output);
        hmac.update(output.as_bytes());
        output.push('.');
        BASE64_URL_SAFE_NO_PAD.encode_string(hmac.finalize().into_bytes(), output);
        Ok(())
    });
    filter
        .checking(check_claims)
        .written_as("jwt(service.KEY), with the service's name and no quotes", is_meant_as_key)
}

/// `JWT_SECRET` would sign with those ten letters, in quotes or not, and anyone could forge a token.
fn is_meant_as_key(arguments: &[FilterArgument<'_>]) -> bool {
    let [FilterArgument::String(string)] = arguments else {
        return !matches!(arguments, [FilterArgument::Word(_)]);
    };
    let text = unquote(string.text);
    let key = text.rsplit('.').next().unwrap_or_default();
    let is_name = key.starts_with(|c: char| c.is_ascii_uppercase())
        && !key.contains(|c: char| c.is_lowercase())
        && key.len() < HS256_KEY_BYTES;
    !is_name && !text.contains("${")
}

fn check_claims(claims: &str) -> Result<(), &'static str> {
    if claims.contains("${{") {
        return Err(
            "its claims hold a \"${{\", which is text in quotes; give them a variable of their own",
        );
    }
    let is_object =
        claims.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(claims).is_ok();
    if is_object { Ok(()) } else { Err("its claims are not a JSON object") }
}

pub(super) fn bcrypt() -> Filter {
    let filter = Filter::fallible(0..=1, |input, output| {
        let cost = input.arguments.first().and_then(|cost| bcrypt_cost(cost));
        let salt = Sha256::digest(input.salt).first_chunk().copied().unwrap_or_default();
        let hash = bcrypt::hash_with_salt(input.text, cost.unwrap_or(BCRYPT_USUAL_COST), salt);
        output.push_str(&hash.map_err(|_| "its cost is out of range")?.to_string());
        Ok(())
    });
    let has_cost = |arguments: &[FilterArgument<'_>]| match arguments {
        [FilterArgument::Word(cost)] => bcrypt_cost(cost.text).is_some(),
        _ => arguments.is_empty(),
    };
    filter
        .checking(check_password)
        .written_as("bcrypt, or bcrypt(COST) with a cost from 4 to 12", has_cost)
        .giving("a hash, as from ${{ KEY | bcrypt }}", r"\$2[aby]\$\d\d\$\S{53}")
        .salted()
        .slow(BCRYPT_OUTPUT)
        .secret()
}

fn bcrypt_cost(text: &str) -> Option<u32> {
    text.parse().ok().filter(|cost| BCRYPT_COSTS.contains(cost))
}

fn check_password(password: &str) -> Result<(), &'static str> {
    match password.len() {
        0 => Err("its password is empty"),
        1..=BCRYPT_LONGEST_INPUT => Ok(()),
        _ => Err("its password is over 72 bytes, and the rest would not count"),
    }
}
