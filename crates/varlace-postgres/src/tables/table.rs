//! What the tables have in common: a row's columns in the clear, as text, and one sealed value.

use std::time::{SystemTime, UNIX_EPOCH};

use varlace::{Address, Tier};

use crate::Row;

pub(crate) struct Table {
    pub(crate) name: &'static str,
    /// The columns that tell an environment's rows apart.
    pub(super) key: &'static str,
    /// SQL for an array of those columns and the others, but for `environment` and `sealed`.
    pub(super) columns: &'static str,
    /// SQL for the key, from such an array in `$2`.
    pub(super) given_key: &'static str,
    /// The name of the row that has such an array.
    pub(super) row: fn(&[String]) -> Row,
    /// Whether its rows are bound to the salt. Those of an earlier environment of the same id then do
    /// not open. The digest does that for the others, which must open without the environment's row.
    pub(super) is_salted: bool,
}

const GIVEN_NUMBER: &str = "($2::text[])[1]::bigint";

pub(super) const ENVIRONMENTS: Table = Table {
    name: "varlace_environments",
    key: "id",
    columns: "ARRAY[revision::text, stamp::text]",
    given_key: "$1",
    row: |_| Row::Environment,
    is_salted: false,
};

pub(super) const SERVICES: Table = Table {
    name: "varlace_services",
    key: "name",
    columns: "ARRAY[name]",
    given_key: "($2::text[])[1]",
    row: |columns| Row::Service(columns.concat()),
    is_salted: false,
};

pub(super) const VARIABLES: Table = Table {
    name: "varlace_variables",
    key: "service, tier, key",
    columns: "ARRAY[service, tier, key]",
    given_key: "($2::text[])[1], ($2::text[])[2], ($2::text[])[3]",
    row: |columns| Row::Variable(address_of(columns)),
    is_salted: false,
};

pub(super) const DELTAS: Table = Table {
    name: "varlace_deltas",
    key: "revision",
    columns: "ARRAY[revision::text]",
    given_key: GIVEN_NUMBER,
    row: |columns| Row::Delta(number_of(columns)),
    is_salted: true,
};

pub(super) const AUDIT: Table = Table {
    name: "varlace_audit",
    key: "revision",
    columns: "ARRAY[revision::text, request, author, round(extract(epoch FROM at) * 1000000)::text,
                    coalesce(review::text, '')]",
    given_key: GIVEN_NUMBER,
    row: |columns| Row::Entry(number_of(columns)),
    is_salted: true,
};

pub(super) const REVIEWS: Table = Table {
    name: "varlace_reviews",
    key: "number",
    columns: "ARRAY[number::text, request, author, round(extract(epoch FROM at) * 1000000)::text]",
    given_key: GIVEN_NUMBER,
    row: |columns| Row::Review(number_of(columns)),
    is_salted: true,
};

/// All but the environments' own.
pub(crate) const CHILD_TABLES: [&Table; 5] = [&SERVICES, &VARIABLES, &DELTAS, &AUDIT, &REVIEWS];

/// The columns of a service's row or a variable's.
pub(crate) fn columns_of(row: &Row) -> Vec<String> {
    match row {
        Row::Service(name) => vec![name.clone()],
        Row::Variable(address) => {
            let tier = match address.tier() {
                Tier::Shared => "shared",
                Tier::File => "file",
                _ => "variables",
            };
            vec![address.service().unwrap_or_default().into(), tier.into(), address.key.clone()]
        }
        _ => Vec::new(),
    }
}

/// The columns of an audit entry or a review.
pub(super) fn columns_of_request(
    number: i64,
    request: &str,
    author: &str,
    at: SystemTime,
) -> Vec<String> {
    let micros = at.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
    vec![number.to_string(), request.into(), author.into(), micros.to_string()]
}

pub(super) fn address_of(columns: &[String]) -> Address {
    let column = |nth: usize| columns.get(nth).map_or("", String::as_str);
    match column(1) {
        "shared" => Address::new(None, column(2)),
        "file" => Address::in_file(column(0), column(2)),
        _ => Address::new(Some(column(0)), column(2)),
    }
}

fn number_of(columns: &[String]) -> i64 {
    columns.first().and_then(|number| number.parse().ok()).unwrap_or_default()
}
