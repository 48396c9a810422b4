//! The Compose files as they would run, as far as that is needed.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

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
}
