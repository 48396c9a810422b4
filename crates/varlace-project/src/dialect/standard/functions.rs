use base64::prelude::{BASE64_STANDARD, Engine};
use varlace_ast::Argument;
use varlace_eval::{Function, Output, Rejection};

use super::to_hex;

const FEWEST_BYTES: usize = 16;
const MOST_BYTES: usize = 128;

pub(super) fn secret_hex() -> Function {
    random_bytes("secret_hex", to_hex)
}

pub(super) fn secret_base64() -> Function {
    random_bytes("secret_base64", |bytes| BASE64_STANDARD.encode(bytes))
}

fn random_bytes(name: &str, encode: fn(&[u8]) -> String) -> Function {
    let usage = format!("{name}(N), for N random bytes, from {FEWEST_BYTES} to {MOST_BYTES}");
    Function::new(usage, move |arguments, draws| {
        let count: usize = match arguments {
            [Argument::Word(word)] if word.text.bytes().all(|byte| byte.is_ascii_digit()) => {
                word.text.parse().map_err(|_| Rejection::OutOfRange)?
            }
            _ => return Err(Rejection::BadArguments),
        };
        let drawn = draws.bytes::<MOST_BYTES>();
        let bytes =
            drawn.get(..count).filter(|_| count >= FEWEST_BYTES).ok_or(Rejection::OutOfRange)?;
        Ok(Output::secret(encode(bytes)).called_with(count.to_string()))
    })
    .with_plain_numbers()
}

pub(super) fn uuid() -> Function {
    Function::new("uuid(), with no arguments", |arguments, draws| match arguments {
        [] => Ok(Output::plain(
            uuid::Builder::from_random_bytes(draws.bytes()).into_uuid().to_string(),
        )),
        _ => Err(Rejection::BadArguments),
    })
}
