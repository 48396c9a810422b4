//! What Compose prints, as far as it is needed.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

/// With `--no-interpolate`. Most fields may still be in any of their forms.
#[derive(Deserialize)]
pub(super) struct AsWritten {
    #[serde(default)]
    pub(super) services: BTreeMap<String, WrittenService>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
pub(super) struct WrittenService {
    #[serde(default)]
    environment: Value,
    #[serde(default)]
    env_file: Value,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

impl AsWritten {
    /// Each text that is no variable's value, such as an image or a port.
    pub(super) fn other_texts(&self) -> Vec<&str> {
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
    pub(super) fn environment(&self) -> BTreeMap<&str, Option<String>> {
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

    /// The paths of its `env_file`s, but for those that Compose reads without quotes or `${…}`.
    pub(super) fn env_files(&self) -> Vec<&str> {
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

/// With all filled in.
#[derive(Deserialize)]
pub(super) struct AsRun {
    #[serde(default)]
    pub(super) services: BTreeMap<String, RunService>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RunService {
    environment: BTreeMap<String, Option<String>>,
    pub(super) image: Option<String>,
    container_name: Option<String>,
    hostname: Option<String>,
    networks: BTreeMap<String, Option<Network>>,
    ports: Vec<Port>,
    expose: Vec<String>,
    volumes: Vec<Volume>,
    pub(super) secrets: Vec<Value>,
    command: Value,
    entrypoint: Value,
    healthcheck: Value,
}

#[derive(Deserialize)]
struct Network {
    #[serde(default)]
    aliases: Vec<String>,
}

#[derive(Deserialize)]
struct Port {
    target: Option<u16>,
    protocol: Option<String>,
}

#[derive(Deserialize)]
struct Volume {
    target: Option<String>,
}

impl RunService {
    /// The variables that have a value. Compose prints each `$` twice.
    pub(super) fn values(&self) -> BTreeMap<&str, String> {
        let all = self.environment.iter();
        all.filter_map(|(key, text)| Some((key.as_str(), text.as_ref()?.replace("$$", "$"))))
            .collect()
    }

    /// Its names on the network, beside its own.
    pub(super) fn aliases(&self) -> impl Iterator<Item = &String> {
        let aliases = self.networks.values().flatten().flat_map(|network| &network.aliases);
        self.container_name.iter().chain(&self.hostname).chain(aliases)
    }

    /// The TCP ports that it listens on, each once.
    pub(super) fn ports(&self) -> Vec<u16> {
        let published = self.ports.iter().filter(|port| port.protocol.as_deref() != Some("udp"));
        let exposed =
            self.expose.iter().filter_map(|port| port.trim_end_matches("/tcp").parse().ok());
        let mut seen = BTreeSet::new();
        published
            .filter_map(|port| port.target)
            .chain(exposed)
            .filter(|&port| seen.insert(port))
            .collect()
    }

    pub(super) fn folders(&self) -> Vec<&str> {
        self.volumes.iter().filter_map(|volume| volume.target.as_deref()).collect()
    }

    /// The words of the commands that it runs.
    pub(super) fn commands(&self) -> String {
        [&self.command, &self.entrypoint, &self.healthcheck].map(texts).concat().join(" ")
    }
}
