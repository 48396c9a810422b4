//! A pseudo-terminal between the child and the user's, so that colours and prompts work.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::OwnedFd;
use std::process::{Child, Command, Stdio};

use rustix::termios::{
    OptionalActions, Termios, tcgetattr, tcgetpgrp, tcgetwinsize, tcsetattr, tcsetwinsize,
};

pub(super) struct Terminal {
    pty: File,
    /// The settings of the user's terminal, to put back.
    saved: Option<Termios>,
}

impl Terminal {
    /// A background job must leave the user's terminal alone.
    pub(super) fn is_wanted() -> bool {
        io::stdout().is_terminal()
            && tcgetpgrp(io::stdout()).ok().is_none_or(|group| group == rustix::process::getpgrp())
    }

    /// Each of the child's streams is the new terminal where ours is a terminal.
    pub(super) fn spawn(command: Command) -> io::Result<(Child, Self)> {
        let (pty, pts) = pty_process::blocking::open().map_err(as_io)?;
        let mut terminal =
            Self { pty: OwnedFd::from(pty).into(), saved: tcgetattr(io::stdin()).ok() };
        terminal.resize();
        let mut command = pty_process::blocking::Command::from(command);
        if !io::stderr().is_terminal() {
            command = command.stderr(Stdio::piped());
        }
        let Some(settings) = &mut terminal.saved else {
            return Ok((command.stdin(Stdio::inherit()).spawn(pts).map_err(as_io)?, terminal));
        };
        tcsetattr(&pts, OptionalActions::Now, settings)?;
        let mut raw = settings.clone();
        raw.make_raw();
        tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
        let (child, mut keys) = (command.spawn(pts).map_err(as_io)?, terminal.pty.try_clone()?);
        std::thread::spawn(move || io::copy(&mut io::stdin(), &mut keys));
        Ok((child, terminal))
    }

    pub(super) fn output(&self) -> io::Result<File> {
        self.pty.try_clone()
    }

    pub(super) fn resize(&self) {
        // A terminal without a size works all the same.
        let _ = tcgetwinsize(io::stdout()).and_then(|size| tcsetwinsize(&self.pty, size));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Some(saved) = &self.saved {
            let _ = tcsetattr(io::stdin(), OptionalActions::Drain, saved);
        }
    }
}

fn as_io(error: pty_process::Error) -> io::Error {
    match error {
        pty_process::Error::Io(error) => error,
        other => io::Error::other(other),
    }
}
