//! Each crate builds with none of its features, and with each one alone.

use anyhow::Result;

use crate::cargo::{cargo, metadata};

pub(crate) fn check() -> Result<()> {
    for package in metadata()?.packages {
        let features =
            package.features.keys().map(String::as_str).filter(|&feature| feature != "default");
        for feature in [""].into_iter().chain(features) {
            let selection =
                format!("--package {} --no-default-features --features={feature}", package.name);
            cargo(&format!("clippy --quiet --locked {selection} -- --deny warnings"), &[])?;
        }
    }
    Ok(())
}
