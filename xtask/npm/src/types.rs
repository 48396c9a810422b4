//! TypeScript types from the protocol's JSON Schemas.
//!
//! The usual generator drops the fields that stand beside a `oneOf`, which is how serde's `flatten` comes out.

use anyhow::{Context, Result, bail};
use serde_json::Value;

/// A type for the schema itself, and one for each of its definitions.
pub(crate) fn declarations(schema: &Value) -> Result<String> {
    let title = schema.get("title").and_then(Value::as_str).context("a schema needs a title")?;
    let definitions = entries(schema, "$defs").map(|(name, each)| (name.as_str(), each));
    let mut text = String::new();
    for (name, each) in [(title, schema)].into_iter().chain(definitions) {
        text += &format!("{}export type {name} = {};\n\n", comment(each), type_of(each)?);
    }
    Ok(text)
}

/// All that a schema says at once.
fn type_of(schema: &Value) -> Result<String> {
    if let Some(reference) = schema.get("$ref").and_then(Value::as_str) {
        return Ok(reference.trim_start_matches("#/$defs/").to_owned());
    }
    if let Some(constant) = schema.get("const") {
        return Ok(constant.to_string());
    }
    if schema.get("enum").is_some() {
        return Ok(union(items(schema, "enum").map(Value::to_string).collect()));
    }
    let mut all = Vec::new();
    if let Some(kind) = schema.get("type") {
        let kinds = kind.as_array().cloned().unwrap_or(vec![kind.clone()]);
        all.push(union(kinds.iter().map(|kind| of_kind(schema, kind)).collect::<Result<_>>()?));
    }
    for keyword in ["anyOf", "oneOf"].into_iter().filter(|&keyword| schema.get(keyword).is_some()) {
        all.push(union(items(schema, keyword).map(type_of).collect::<Result<_>>()?));
    }
    Ok(if all.is_empty() { "unknown".to_owned() } else { all.join(" & ") })
}

fn of_kind(schema: &Value, kind: &Value) -> Result<String> {
    let inner = |keyword: &str| schema.get(keyword).map_or(Ok("unknown".to_owned()), type_of);
    Ok(match kind.as_str() {
        Some("integer" | "number") => "number".to_owned(),
        Some(same @ ("string" | "boolean" | "null")) => same.to_owned(),
        Some("array") if schema.get("maxItems") == Some(&0.into()) => "[]".to_owned(),
        Some("array") => format!("Array<{}>", inner("items")?),
        Some("object") if schema.get("properties").is_some() => object(schema)?,
        Some("object") => format!("{{ [key: string]: {} }}", inner("additionalProperties")?),
        _ => bail!("a schema has the type {kind}"),
    })
}

fn object(schema: &Value) -> Result<String> {
    let mut fields = String::new();
    for (name, field) in entries(schema, "properties") {
        let optional = if items(schema, "required").any(|each| each == name) { "" } else { "?" };
        fields += &format!("{}{name}{optional}: {};\n", comment(field), type_of(field)?);
    }
    let indented: String = fields.lines().map(|line| format!("  {line}\n")).collect();
    Ok(format!("{{\n{indented}}}"))
}

fn union(types: Vec<String>) -> String {
    if types.len() == 1 { types.concat() } else { format!("({})", types.join(" | ")) }
}

fn comment(schema: &Value) -> String {
    let description = schema.get("description").and_then(Value::as_str);
    description.map(|text| format!("/** {} */\n", text.replace("*/", "*\\/"))).unwrap_or_default()
}

fn items<'a>(schema: &'a Value, keyword: &str) -> impl Iterator<Item = &'a Value> {
    schema.get(keyword).and_then(Value::as_array).into_iter().flatten()
}

fn entries<'a>(schema: &'a Value, keyword: &str) -> impl Iterator<Item = (&'a String, &'a Value)> {
    schema.get(keyword).and_then(Value::as_object).into_iter().flatten()
}
