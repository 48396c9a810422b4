//! `vault:MOUNT/PATH#FIELD`: a key-value engine of HashiCorp Vault, in either version.

use serde::Deserialize;
use varlace::OutsideAddress;

use super::fields::{Fields, field};
use super::{Provider, Why};

pub(super) struct Vault;

#[derive(Deserialize)]
struct Answer<Data> {
    data: Data,
}

/// Version 2 has the fields one level down, beside the facts of their version.
#[derive(Deserialize)]
struct Versioned<'a> {
    #[serde(borrow)]
    data: Option<Fields<'a>>,
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Metadata {
    version: u64,
    /// To require it keeps a version 1 secret with a field `metadata` from passing for version 2.
    #[serde(rename = "deletion_time")]
    _deletion_time: String,
}

impl Provider for Vault {
    fn check(&self, address: &OutsideAddress) -> Result<(), &'static str> {
        match address.field().is_some() && !address.path().starts_with("//") {
            true => Ok(()),
            false => Err(
                "an address in Vault is a mount, a path and a field, as in vault:secret/shop#key",
            ),
        }
    }

    fn words(&self, address: &OutsideAddress) -> Vec<String> {
        ["vault", "kv", "get", "-format=json", "--", address.path()].map(str::to_owned).into()
    }

    fn value(&self, address: &OutsideAddress, output: &str) -> Result<String, Why> {
        let fields = match serde_json::from_str::<Answer<Versioned<'_>>>(output) {
            Ok(Answer { data: Versioned { data, metadata } }) => {
                data.ok_or_else(|| format!("its newest version, {}, is deleted", metadata.version))?
            }
            Err(_) => {
                let answer = serde_json::from_str::<Answer<Fields<'_>>>(output);
                answer.map_err(|_| "`vault` printed no secret as JSON")?.data
            }
        };
        field(&fields, address.field().unwrap_or_default())
    }
}
