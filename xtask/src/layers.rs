//! A crate may use those in lower layers, and none beside or above it.

use anyhow::{Context, Result, ensure};

use crate::cargo::metadata;

const LAYERS: &[&[&str]] = &[
    &["varlace-ast", "varlace-redact"],
    &["varlace-grammar", "varlace-model"],
    &["varlace-eval", "varlace-resolve"],
    &["varlace-project"],
    &["varlace"],
    &["varlace-ide", "varlace-local", "varlace-postgres"],
    &["varlace-rpc"],
    &["varlace-cli", "varlace-wasm", "xtask", "fuzz", "npm"],
];

pub(crate) fn check() -> Result<()> {
    for package in metadata()?.packages {
        let own = package.dependencies.iter().filter(|dependency| dependency.path.is_some());
        check_edges(&package.name, own.map(|dependency| dependency.name.as_str()))?;
    }
    Ok(())
}

fn check_edges<'a>(user: &str, used: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let layer = |name: &str| {
        let layer = LAYERS.iter().position(|layer| layer.contains(&name));
        layer.with_context(|| format!("{name} has no layer; give it one in {}", file!()))
    };
    let own = layer(user)?;
    for used in used {
        ensure!(layer(used)? < own, "{user} uses {used}, which is not in a lower layer");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::check_edges;

    #[test]
    fn only_edges_downward_pass() {
        assert!(check_edges("varlace-eval", ["varlace-ast", "varlace-grammar"]).is_ok());
        assert!(check_edges("varlace-eval", ["varlace-resolve"]).is_err());
        assert!(check_edges("varlace-ast", ["varlace"]).is_err());
        assert!(check_edges("varlace-new", []).is_err());
    }
}
