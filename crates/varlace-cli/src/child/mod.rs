//! Runs a command with its output masked, and otherwise as if the user had run it.
//!
//! The command keeps our standard input, session and process group, so the terminal and its job
//! control stay the user's. Only its output is led elsewhere: through a [relay](crate::relay).

mod files;
mod launch;
mod outputs;
mod signals;

use std::fs::File;
use std::io;
use std::process::ExitCode;

use rustix::process::{Pid, WaitOptions, WaitStatus, waitpid};
use signal_hook::consts::SIGPIPE;

use self::files::PrivateFiles;
pub(crate) use self::files::sweep;
pub(crate) use self::launch::{Given, Launch};
use self::outputs::Outputs;
use self::signals::{Signals, die_of};
use crate::print;
use crate::relay::{Relay, Report, Secret};

/// What the user said of the command's standard output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Masking {
    /// Nothing is masked.
    Off,
    /// It is a log.
    Log,
    /// It is a log if it goes where logs go, and may be data otherwise.
    Unsaid,
}

pub(crate) fn run(
    mut launch: Launch,
    secrets: &[Secret],
    masking: Masking,
) -> io::Result<ExitCode> {
    let mut files = PrivateFiles::write(launch.files_mut())?;
    let Outputs { stdout, stderr, mut relays } = match masking == Masking::Off || secrets.is_empty()
    {
        true => Outputs::default(),
        false => Outputs::open(secrets, masking)?,
    };
    if relays.is_empty() && files.is_none() {
        return Ok(launch.exec());
    }
    let signals = Signals::new()?;
    let child = match launch.spawn(stdout, stderr) {
        Ok(child) => Pid::from_child(&child),
        Err(error) => {
            relays.into_iter().try_for_each(Relay::dismiss)?;
            return Ok(launch.failure(&error));
        }
    };
    if let Some(files) = &mut files {
        files.belong_to(child)?;
    }
    // Not before now, or the command would not inherit what `nohup` or a shell's `&` ignores.
    let passing_on = signals.pass_on_to(child)?;
    let_go_of_pipes()?;
    for relay in &mut relays {
        relay.start(child)?;
    }

    let status = wait(child, &mut relays)?;
    passing_on.stop();
    drop(files);
    let reports = relays.into_iter().map(Relay::finish).collect::<io::Result<Vec<Report>>>()?;
    Ok(exit_like(status, &reports))
}

/// Whoever is at the other end of a pipe should notice when the command closes it.
fn let_go_of_pipes() -> io::Result<()> {
    let nowhere = File::options().read(true).write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(&nowhere)?;
    Ok(rustix::stdio::dup2_stdout(&nowhere)?)
}

/// Waits for the command's end, and is suspended whenever it is.
fn wait(child: Pid, relays: &mut [Relay]) -> io::Result<WaitStatus> {
    loop {
        let waited = rustix::io::retry_on_intr(|| waitpid(Some(child), WaitOptions::UNTRACED))?;
        let Some((_, status)) = waited else { continue };
        let Some(signal) = status.stopping_signal() else { return Ok(status) };
        if signals::is_suspension(signal) {
            // An editor puts the screen back as it stops, and that must come before the shell's prompt.
            for relay in relays.iter_mut() {
                relay.catch_up()?;
            }
            signals::suspend_with(child)?;
        }
    }
}

/// Ends as the command did, but not in success if its output is not what it wrote.
fn exit_like(status: WaitStatus, reports: &[Report]) -> ExitCode {
    let errors: Vec<_> = reports.iter().flat_map(Report::errors).collect();
    print::errors(&errors);
    match (status.terminating_signal(), status.exit_status()) {
        // It was a failed write that closed the command's pipe.
        (Some(SIGPIPE), _) | (None, Some(0)) if !errors.is_empty() => ExitCode::FAILURE,
        (Some(signal), _) => die_of(signal),
        (None, Some(0)) if reports.iter().any(Report::lost_its_reader) => die_of(SIGPIPE),
        (None, code) => {
            code.and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
        }
    }
}
