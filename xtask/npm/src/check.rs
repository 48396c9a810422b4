use anyhow::Result;
use crate::build::Package;
pub(crate) fn run(_: &Package) -> Result<()> { Ok(()) }
