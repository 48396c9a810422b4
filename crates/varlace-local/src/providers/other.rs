//! `NAME:REST`: what the program `varlace-provider-NAME` prints for the argument `REST`.

use varlace::OutsideAddress;

use super::{Provider, Why};

pub(super) struct Other;

impl Provider for Other {
    fn check(&self, _: &OutsideAddress) -> Result<(), &'static str> {
        Ok(())
    }

    fn words(&self, address: &OutsideAddress) -> Vec<String> {
        let (name, rest) = address.as_str().split_once(':').unwrap_or_default();
        vec![format!("varlace-provider-{name}"), rest.to_owned()]
    }

    /// A script that fails within a pipe mostly prints nothing and succeeds.
    fn value(&self, address: &OutsideAddress, output: &str) -> Result<String, Why> {
        match output.strip_suffix("\r\n").or(output.strip_suffix('\n')).unwrap_or(output) {
            "" => Err(format!("`varlace-provider-{}` printed no value", address.provider())),
            value => Ok(value.to_owned()),
        }
    }
}
