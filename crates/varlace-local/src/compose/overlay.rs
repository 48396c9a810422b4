//! The Compose file that gives each container the variables of its service.

use std::fmt;

use varlace::{Environment, Release};

/// It holds secrets in the clear.
#[derive(Default)]
pub struct ComposeOverlay(String);

impl ComposeOverlay {
    /// Gives Compose's service `name` the `release` of `service`, in place of its `env_file`s.
    pub fn add(
        &mut self,
        name: &str,
        environment: &Environment,
        service: &str,
        release: &Release<'_>,
    ) {
        let mut pairs = Vec::new();
        for (key, value) in release.iter() {
            // With the injected commit, Compose would restart each container after each commit.
            let is_injected = environment.variable(service, key).is_none();
            if !is_injected {
                let text = value.expose().replace('$', "$$");
                pairs.push(format!("{}: {}", quoted(key), quoted(&text)));
            }
        }
        self.0 += &format!("  {}:\n    env_file: !reset []\n", quoted(name));
        self.0 += &format!("    environment: {{{}}}\n", pairs.join(", "));
    }

    /// Its YAML.
    pub fn expose(&self) -> String {
        let empty = if self.0.is_empty() { " {}" } else { "" };
        format!("services:{empty}\n{}", self.0)
    }
}

impl fmt::Debug for ComposeOverlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ComposeOverlay").finish_non_exhaustive()
    }
}

/// Only ASCII stands as it is, since YAML has line breaks and forbidden characters beyond that.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            ' '..='~' => quoted.push(character),
            _ => quoted += &format!("\\U{:08x}", u32::from(character)),
        }
    }
    quoted + "\""
}
