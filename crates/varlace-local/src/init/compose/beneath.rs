//! What the first file alone gives, where a later one gives something else.
//!
//! An override is for one environment, so its `DEBUG=true` must not reach production.

use std::collections::BTreeMap;

use super::files::{Files, ServiceFiles};
use crate::init::dotenv::Entry;

/// By each key that the later files set, the first file's line for it, if it has one.
pub(super) fn overridden<'a>(files: &'a Files, name: &str) -> BTreeMap<&'a str, Option<&'a Entry>> {
    let Some((first, merged)) = files.first_alone.get(name).zip(files.services.get(name)) else {
        return BTreeMap::new();
    };
    let (first, mut overridden) = (lines(files, first), BTreeMap::new());
    for (key, line) in lines(files, merged) {
        let beneath = first.get(key).copied();
        if beneath.is_none_or(|beneath| beneath.value != line.value) {
            overridden.insert(key, beneath);
        }
    }
    overridden
}

/// The line that counts for each key.
fn lines<'a>(files: &'a Files, service: &'a ServiceFiles) -> BTreeMap<&'a str, &'a Entry> {
    let of_files = service.env_files.iter().flat_map(|path| files.lines_of(path.as_deref()));
    of_files.chain(&service.environment).map(|line| (line.key.as_str(), line)).collect()
}
