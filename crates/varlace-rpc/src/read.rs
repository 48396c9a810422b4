//! From bytes to a request, within limits. No error quotes a value, which may be a secret.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::failure::Failure;
use crate::request::given;

pub(crate) const LONGEST_REQUEST: usize = 64 << 20;
/// Each can take over 100 bytes while a change is read, however few it has in the text.
const MOST_VALUES: usize = 1_000_000;

/// A request's fields that can be taken from it unread.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outline<'a> {
    #[serde(deserialize_with = "given")]
    id: Option<Box<RawValue>>,
    #[serde(borrow)]
    environment: Option<&'a RawValue>,
    view: Option<&'a RawValue>,
    delta: Option<&'a RawValue>,
    change_set: Option<&'a RawValue>,
}

/// What staging has added to the changes.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StagedOutline<'a> {
    #[serde(borrow)]
    put: Option<&'a RawValue>,
    reviewed: Option<&'a RawValue>,
}

pub(crate) fn request<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Failure> {
    let text = text(bytes)?;
    check_values(text)?;
    let mut json = serde_json::Deserializer::from_str(text);
    let request = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        let place = if error.path().iter().len() > 0 {
            format!("{}: ", error.path())
        } else {
            String::new()
        };
        Failure::bad_request(format!("{place}{}", without_values(&error.inner().to_string())))
    })?;
    json.end().map_err(|error| Failure::bad_request(error.to_string()))?;
    Ok(request)
}

/// The `id` of what is JSON, but no request.
pub(crate) fn id(bytes: &[u8]) -> Option<Box<RawValue>> {
    outline(text(bytes).ok()?).id
}

fn text(bytes: &[u8]) -> Result<&str, Failure> {
    if bytes.len() > LONGEST_REQUEST {
        return Err(Failure::bad_request("the line is over 64 MiB"));
    }
    let text = str::from_utf8(bytes)
        .map_err(|error| Failure::bad_request(format!("the line is not UTF-8: {error}")))?;
    Ok(text.trim_start_matches('\u{feff}').trim_end())
}

fn outline(text: &str) -> Outline<'_> {
    // serde would read an array as the fields in their order.
    serde_json::from_str(text)
        .ok()
        .filter(|_| text.trim_start().starts_with('{'))
        .unwrap_or_default()
}

/// Stored state may be as large as a request can be, so it does not count.
fn check_values(text: &str) -> Result<(), Failure> {
    if text.len() <= MOST_VALUES || count_values(text) <= MOST_VALUES {
        return Ok(());
    }
    let Outline { environment, view, delta, change_set, .. } = outline(text);
    let staged = change_set.and_then(|text| serde_json::from_str(text.get()).ok());
    let StagedOutline { put, reviewed } = staged.unwrap_or_default();
    let states = [environment, view, delta, put, reviewed];
    let stored: usize = states.into_iter().flatten().map(|state| count_values(state.get())).sum();
    if count_values(text).saturating_sub(stored) <= MOST_VALUES {
        return Ok(());
    }
    Err(Failure::bad_request(
        "the request has over 1,000,000 JSON values beside its environment or delta",
    ))
}

/// Counts the marks that a value or a key follows.
fn count_values(text: &str) -> usize {
    let (mut count, mut is_in_string) = (0, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            b'[' | b'{' | b',' | b':' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

/// serde quotes the value that it did not expect, and that may be a secret in the wrong field.
fn without_values(message: &str) -> String {
    match message.rsplit_once(", expected ") {
        Some((found, expected)) if !found.starts_with("unknown field") => {
            format!(
                "{}, expected {expected}",
                found.split(['`', '"']).next().unwrap_or_default().trim_end()
            )
        }
        _ => message.to_owned(),
    }
}
