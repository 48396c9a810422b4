//! `aws:NAME` or `aws:ARN`, with a `#FIELD` if the secret is a JSON object: AWS Secrets Manager.

use serde::Deserialize;
use varlace::OutsideAddress;

use super::fields::field;
use super::{Provider, Why};

pub(super) struct Aws;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Answer {
    secret_string: Option<String>,
}

impl Provider for Aws {
    /// `aws` would take `file://…` for a file to read and send. A name cannot hold a colon.
    fn check(&self, address: &OutsideAddress) -> Result<(), &'static str> {
        match address.path().contains(':') && region(address).is_none() {
            true => Err("an address in AWS has a secret's name or its ARN, as in aws:shop/stripe"),
            false => Ok(()),
        }
    }

    fn words(&self, address: &OutsideAddress) -> Vec<String> {
        let fixed = ["aws", "secretsmanager", "get-secret-value", "--output=json"];
        let mut words = Vec::from(fixed.map(str::to_owned));
        words.push(format!("--secret-id={}", address.path()));
        words.extend(region(address).map(|region| format!("--region={region}")));
        words
    }

    fn variables(&self) -> Vec<(&'static str, String)> {
        // With `cli_history`, `aws` writes every answer to disk. No file can have a name this long.
        let no_file = format!("/{}", "x".repeat(300));
        vec![("AWS_CLI_HISTORY_FILE", no_file), ("AWS_CLI_AUTO_PROMPT", "off".to_owned())]
    }

    fn is_noise(&self, line: &str) -> bool {
        line.contains("Unable to record CLI history")
    }

    fn value(&self, address: &OutsideAddress, output: &str) -> Result<String, Why> {
        let answer: Answer =
            serde_json::from_str(output).map_err(|_| "`aws` printed no secret as JSON")?;
        let text = answer.secret_string.ok_or("the secret is binary, and a value is text")?;
        let Some(name) = address.field() else { return Ok(text) };
        let fields = serde_json::from_str(&text).map_err(|_| "the secret is no JSON object")?;
        field(&fields, name)
    }
}

/// That of an ARN, which only its own region answers for.
fn region(address: &OutsideAddress) -> Option<&str> {
    let region = address.path().strip_prefix("arn:")?.split(':').nth(2)?;
    let is_label = region.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    Some(region).filter(|_| is_label && !region.is_empty())
}
