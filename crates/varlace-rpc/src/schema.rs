//! Keeps the published JSON Schemas the same as the types. `SNAPSHOTS=overwrite` rewrites them.

use std::path::Path;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use snapbox::{Data, assert_data_eq};

fn check<T: JsonSchema>(settings: SchemaSettings, file: &str) {
    let schema = serde_json::to_string_pretty(&settings.into_generator().root_schema_for::<T>())
        .unwrap()
        + "\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/rpc").join(file);
    assert_data_eq!(schema, Data::read_from(&path, Some(snapbox::data::DataFormat::Text)).raw());
}

#[test]
fn the_schemas_are_current() {
    check::<crate::request::Request>(
        SchemaSettings::draft2020_12().for_deserialize(),
        "request.schema.json",
    );
    check::<crate::answer::Answer>(
        SchemaSettings::draft2020_12().for_serialize(),
        "answer.schema.json",
    );
}
