//! Reads a problem back from JSON.

use serde::{Deserialize, Deserializer};

use super::{Cause, Fields, Problem};

/// Every code of the engine, and of the `rpc` protocol.
const CODES: &str = "altered_delta bad_arguments bad_request cycle empty_expression expanded_too_large \
    filter_failed first_start_only forbidden hidden invalid_address invalid_declaration invalid_expression \
    invalid_key invalid_reference invalid_service invalid_value kept_secret key_exists misleading_argument \
    missing_input no_randomness not_allowed_here not_drawn not_supplied out_of_range raw_in_url sealed \
    service_exists staged_service stale_delta stale_review too_deep too_many_handles too_much_work \
    total_too_large unknown_filter unknown_function unknown_handle unknown_input unknown_key \
    unknown_service unsafe_text unset unterminated value_too_large wrong_shape";

pub(super) fn unknown_cause() -> Cause {
    Cause::Reported("unknown")
}

impl<'de> Deserialize<'de> for Problem {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut fields = Fields::deserialize(deserializer)?;
        if let Some(code) = CODES.split(' ').find(|&code| code == fields.code) {
            fields.cause = Cause::Reported(code);
        }
        fields.fault.clone_from(&fields.message);
        Ok(Self(Box::new(fields)))
    }
}
