//! The commands that give out a release.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};

use crate::arguments::{Format, Global};
use crate::failure::{Failure, Outcome};
use crate::print;

pub(super) fn resolve(
    global: &Global,
    service: &str,
    format: Option<Format>,
    reveal: bool,
) -> Outcome {
    if format.is_some() && !reveal && io::stdout().is_terminal() {
        return Err(Failure::usage(
            "--format prints secrets; send it to a file or a pipe, or add --reveal",
        ));
    }
    let project = global.project()?;
    let (loaded, commit, is_true) =
        (project.load(&global.environment)?, global.commit(&project), reveal || format.is_some());
    let release = match is_true {
        true => loaded.release_to_run(service, commit.as_deref())?,
        false => {
            loaded.release(service, commit.as_deref()).inspect(|_| print::notes(loaded.notes()))?
        }
    };
    print::warnings(&Vec::from_iter(
        release.warnings().iter().map(|warning| loaded.diagnose(warning)),
    ));
    let values = release
        .iter()
        .map(|(key, value)| (key, if is_true { value.expose().into() } else { value.masked() }));
    Ok(match format.is_some() || global.json {
        true => print::json(&BTreeMap::from_iter(values)),
        false => print::table(values.map(|(key, value)| [key.to_owned(), value.into_owned()])),
    }?)
}
