//! A pseudo-terminal for the command's output, which is kept like the user's terminal behind it.
//!
//! Where a copy fails, the user's terminal is gone or has no such setting, and the output goes on without.

use std::ffi::CString;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;

use nix::sys::termios::{OutputFlags, SetArg, Termios, tcgetattr, tcsetattr};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::{Signal, kill_current_process_group};
use rustix::stdio::stdout;
use rustix::termios::{tcgetwinsize, tcsetwinsize};

/// A new pseudo-terminal with the size and the modes of `real`: our end, and the command's.
pub(super) fn open_like(real: &File) -> io::Result<(OwnedFd, OwnedFd)> {
    let (ours, theirs) = pty_process::blocking::open().map_err(io::Error::other)?;
    tcsetattr(&theirs, SetArg::TCSANOW, &tcgetattr(real)?)?;
    let _ = tcgetwinsize(real).and_then(|size| tcsetwinsize(&theirs, size));
    Ok((ours.into(), theirs.as_fd().try_clone_to_owned()?))
}

/// The pair of them, in the relay, whose standard output is the user's terminal.
pub(super) struct Terminal {
    pseudo: Arc<File>,
    /// The name of the command's end.
    name: CString,
    /// The pseudo-terminal's modes when they were last looked at.
    modes: Termios,
    /// Whether the last chunk ended with a carriage return that may be half of a line's end.
    holds_return: bool,
}

impl Terminal {
    pub(super) fn new(pseudo: Arc<File>) -> io::Result<Self> {
        let name = rustix::pty::ptsname(&pseudo, Vec::new())?;
        Ok(Self { modes: tcgetattr(&pseudo)?, name, pseudo, holds_return: false })
    }

    /// No event tells of these, so they are looked at with each chunk and each tick.
    pub(super) fn look_after(&mut self) {
        let _ = self.copy_modes();
        let _ = self.copy_size();
        let _ = self.pass_keys();
    }

    /// curses sets its modes on standard output, and then reads standard input.
    fn copy_modes(&mut self) -> io::Result<()> {
        let modes = tcgetattr(&self.pseudo)?;
        if modes != self.modes {
            self.modes = modes;
            tcsetattr(stdout(), SetArg::TCSANOW, &self.modes)?;
        }
        Ok(())
    }

    fn copy_size(&self) -> io::Result<()> {
        let size = tcgetwinsize(stdout())?;
        if size != tcgetwinsize(&self.pseudo)? {
            tcsetwinsize(&self.pseudo, size)?;
            // The command has had this signal, but too early to see the new size.
            kill_current_process_group(Signal::WINCH)?;
        }
        Ok(())
    }

    /// A pager reads its keys from standard error. Only then are keys taken from the user's terminal.
    fn pass_keys(&self) -> io::Result<()> {
        let real = stdout();
        let has_keys =
            poll(&mut [PollFd::new(&real, PollFlags::IN)], Some(&Timespec::default()))? > 0;
        if has_keys && self.is_being_read()? {
            let mut keys = [0; 1024];
            let length = rustix::io::read(real, &mut keys)?;
            self.pseudo.as_ref().write_all(keys.get(..length).unwrap_or_default())?;
        }
        Ok(())
    }

    /// On Linux, even a read of no bytes has to wait its turn behind another reader.
    fn is_being_read(&self) -> io::Result<bool> {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        let theirs = rustix::fs::open(&self.name, flags, Mode::empty())?;
        Ok(rustix::io::read(theirs, &mut [0; 0]) == Err(Errno::AGAIN))
    }

    /// Takes out the carriage return that the pseudo-terminal has put before each line feed. The
    /// user's terminal puts in its own, or none if the command has made it raw.
    pub(super) fn undo_line_ends(&mut self, chunk: &mut Vec<u8>) {
        let adds_returns =
            self.modes.output_flags.contains(OutputFlags::OPOST | OutputFlags::ONLCR);
        let mut written = Vec::with_capacity(chunk.len() + 1);
        for &byte in chunk.iter() {
            if self.holds_return && byte != b'\n' {
                written.push(b'\r');
            }
            self.holds_return = adds_returns && byte == b'\r';
            if !self.holds_return {
                written.push(byte);
            }
        }
        chunk.clone_from(&written);
    }

    /// The carriage return that no line feed has followed.
    pub(super) fn take_held_return(&mut self) -> &'static [u8] {
        if std::mem::take(&mut self.holds_return) { b"\r" } else { b"" }
    }
}
