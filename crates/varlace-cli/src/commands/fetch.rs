//! Fetches the outside values of a release.

use std::fs::File;
use std::num::NonZeroU32;
use std::time::Duration;

use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};
use varlace::Supplied;
use varlace_local::Loaded;

use crate::failure::{Failure, Outcome};

const LIMIT: Duration = Duration::from_secs(30);

pub(super) fn fetch(
    loaded: &Loaded<'_>,
    supplied: &mut Supplied,
    service: &str,
    commit: Option<&str>,
) -> Outcome {
    let echoing = File::open("/dev/tty").ok().filter(|terminal| echoes(terminal) == Some(true));
    let fetched = loaded.fetch(supplied, service, commit, limit()?);
    // A provider that is killed at a hidden prompt cannot turn the echo on again.
    if let Some(terminal) =
        echoing.filter(|terminal| fetched.is_err() && echoes(terminal) == Some(false))
        && let Ok(mut modes) = tcgetattr(&terminal)
    {
        modes.local_modes.insert(LocalModes::ECHO);
        let _ = tcsetattr(&terminal, OptionalActions::Now, &modes);
    }
    Ok(fetched?)
}

fn echoes(terminal: &File) -> Option<bool> {
    Some(tcgetattr(terminal).ok()?.local_modes.contains(LocalModes::ECHO))
}

/// How long each provider may take.
fn limit() -> Outcome<Duration> {
    let given = std::env::var_os("VARLACE_FETCH_TIMEOUT").filter(|given| !given.is_empty());
    let Some(given) = given else { return Ok(LIMIT) };
    let seconds = given.to_str().and_then(|text| text.parse::<NonZeroU32>().ok());
    let seconds = seconds.ok_or_else(|| {
        Failure::usage_with(
            "VARLACE_FETCH_TIMEOUT is not a whole number of seconds above 0",
            "give one such as 120",
        )
    })?;
    Ok(Duration::from_secs(seconds.get().into()))
}
