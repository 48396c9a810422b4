//! Makes `schema.json` from the types. `SNAPSHOTS=overwrite` rewrites it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};
use snapbox::data::DataFormat;
use snapbox::{Data, assert_data_eq};
use varlace::{Declaration, Dialect};

use super::declared::FIELDS;
use super::tables::{ConfigTable, Values};
use super::written::OTHER_FIELDS;

/// Text, which may hold `${{ … }}`. A number or a boolean is its text as typed.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its shape is used")]
enum Text {
    String(String),
    Number(f64),
    Boolean(bool),
}

/// A value, or a table that says more.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its shape is used")]
enum Variable {
    Text(Text),
    Table(VariableTable),
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "only its shape is used")]
struct VariableTable {
    /// Its value.
    value: Option<Text>,
    /// It has no value until `varlace set` gives it one.
    #[schemars(extend("const" = true))]
    required: Option<bool>,
    /// Where it is kept outside, such as `vault:secret/mail#key`.
    from: Option<String>,
    /// What `set` and `import` give it is secret, however harmless that looks.
    secret: Option<bool>,
    /// `varlace run` passes the path of a private file that holds the value.
    file: Option<bool>,
    #[serde(flatten)]
    declaration: Declaration,
}

impl JsonSchema for Values {
    fn schema_name() -> Cow<'static, str> {
        "Variables".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        BTreeMap::<String, Variable>::json_schema(generator)
    }
}

pub(super) fn dialect(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "enum": Dialect::PRESETS })
}

pub(super) fn kind(_: &mut SchemaGenerator) -> Schema {
    let databases = Dialect::standard().databases.into_keys();
    let kinds = Vec::from_iter(["app".to_owned(), "group".to_owned()].into_iter().chain(databases));
    json_schema!({ "enum": kinds })
}

pub(super) fn port(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": ["integer", "string"], "minimum": 0, "maximum": u16::MAX })
}

/// TOML has no `null`, and an editor should offer none.
fn without_null(schema: &mut Schema) {
    schema.remove("default");
    for name in ["type", "anyOf"] {
        if let Some(Value::Array(choices)) = schema.get_mut(name) {
            choices.retain(|choice| *choice != "null" && choice["type"] != "null");
        }
    }
}

#[test]
fn the_schema_is_current() {
    // Editors of TOML know this draft best.
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(without_null));
    let mut schema = settings.into_generator().root_schema_for::<ConfigTable>().to_value();
    let fields = &mut schema["definitions"]["VariableTable"]["properties"];
    fields["one_of"]["items"] = json!({ "$ref": "#/definitions/Text" });

    // A variable's table is read by hand, for the places of its values.
    let mut read = [FIELDS.as_slice(), &OTHER_FIELDS].concat();
    read.sort_unstable();
    let mut described = Vec::from_iter(fields.as_object().unwrap().keys());
    described.sort_unstable();
    assert_eq!(described, read);

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/config/schema.json");
    let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    assert_data_eq!(text, Data::read_from(&path, Some(DataFormat::Text)).raw());
}
