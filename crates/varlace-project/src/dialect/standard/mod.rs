//! What `standard` adds to the presets of the crates below, through the doors that any host has.

mod filters;
mod functions;

use crate::Dialect;

impl Dialect {
    pub(super) fn with_standard_additions(self) -> Self {
        self.with_function("secret_hex", functions::secret_hex())
            .with_function("secret_base64", functions::secret_base64())
            .with_function("uuid", functions::uuid())
            .with_filter("hex", filters::hex())
            .with_filter("base64url", filters::base64url())
            .with_filter("sha256", filters::sha256())
            .with_filter("jwt", filters::jwt())
            .with_filter("bcrypt", filters::bcrypt())
    }
}

/// Two lowercase digits for each byte.
pub(crate) fn to_hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
