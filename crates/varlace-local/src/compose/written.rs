//! The Compose files merged, with each `${…}` as it was written.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// With `--no-interpolate`. Most fields may still be in any of their forms.
#[derive(Deserialize)]
pub(crate) struct AsWritten {
    #[serde(default)]
    pub(crate) services: BTreeMap<String, WrittenService>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
pub(crate) struct WrittenService {
    #[serde(default)]
    environment: Value,
    #[serde(default)]
    env_file: Value,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

impl AsWritten {
    /// Each text that is no variable's value, such as an image or a port.
    pub(crate) fn other_texts(&self) -> Vec<&str> {
        // An anchor counts where it is used.
        let top =
            self.rest.iter().filter(|(name, _)| !name.starts_with("x-")).map(|(_, value)| value);
        let services = self
            .services
            .values()
            .flat_map(|service| service.rest.values().chain([&service.env_file]));
        top.chain(services).flat_map(texts).collect()
    }
}

impl WrittenService {
    /// By key, its text. A key that stands alone has none.
    pub(crate) fn environment(&self) -> BTreeMap<&str, Option<String>> {
        let mut environment = BTreeMap::new();
        for line in self.environment.as_array().into_iter().flatten().filter_map(Value::as_str) {
            let (key, text) = line.split_once('=').unzip();
            environment.insert(key.unwrap_or(line), text.map(str::to_owned));
        }
        for (key, value) in self.environment.as_object().into_iter().flatten() {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            environment.insert(key.as_str(), (!value.is_null()).then_some(text));
        }
        environment
    }

    /// The words of the commands that it runs.
    pub(crate) fn commands(&self) -> String {
        let fields =
            ["command", "entrypoint", "healthcheck"].iter().filter_map(|name| self.rest.get(*name));
        Vec::from_iter(fields.flat_map(texts)).join(" ")
    }

    /// The paths of its `env_file`s, but for those that Compose reads without quotes or `${…}`.
    pub(crate) fn env_files(&self) -> Vec<&str> {
        let files =
            self.env_file.as_array().map_or(std::slice::from_ref(&self.env_file), Vec::as_slice);
        let usual =
            files.iter().filter(|file| file.get("format").is_none_or(|format| format != "raw"));
        usual.filter_map(|file| file.get("path").unwrap_or(file).as_str()).collect()
    }
}

fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}
