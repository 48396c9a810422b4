//! A relay masks one output of a command that `run` has started.
//!
//! It is this program again, as a process of its own, since `run` returns when the command ends and
//! a job that the command left running may write on. It also ends the command if `run` is killed.

mod channel;
mod messages;
mod pump;
mod serve;
mod terminal;

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};

use rustix::process::Pid;
use varlace_local::Keyring;

use self::channel::Channel;
pub(crate) use self::messages::{Content, Report, Secret};
use self::messages::{Farewell, Request, Setup};
pub(crate) use self::serve::serve;

/// A relay, as `run` sees it.
pub(crate) struct Relay {
    process: Child,
    channel: Channel,
    is_on_terminal: bool,
}

impl Relay {
    /// Starts a relay to `destination`. Gives it, and the end for the command to write to.
    pub(crate) fn open(
        destination: File,
        content: Content,
        secrets: &[Secret],
    ) -> io::Result<(Self, OwnedFd)> {
        let is_on_terminal = destination.is_terminal();
        let (outlet, inlet) = if is_on_terminal {
            terminal::open_like(&destination)?
        } else {
            io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))?
        };
        let (ours, theirs) = UnixStream::pair()?;
        let process = Command::new(std::env::current_exe()?)
            .arg("relay")
            .env_remove(Keyring::VARIABLE)
            .stdin(OwnedFd::from(theirs))
            .stdout(destination)
            .spawn()?;
        let mut channel = Channel::new(ours);
        channel.send_file(&outlet)?;
        channel.send(&Setup { content, secrets: secrets.to_vec() })?;
        // It answers once it is ready to mask, and safe from the signals that are meant for the command.
        channel.receive::<()>()?;
        Ok((Self { process, channel, is_on_terminal }, inlet))
    }

    /// Lets the output flow.
    pub(crate) fn start(&mut self, child: Pid) -> io::Result<()> {
        self.channel.send(&child.as_raw_pid())
    }

    /// Waits until a terminal shows all that was written. A pipe's reader may be suspended itself.
    pub(crate) fn catch_up(&mut self) -> io::Result<()> {
        if !self.is_on_terminal {
            return Ok(());
        }
        self.channel.send(&Request::CatchUp)?;
        self.channel.receive()
    }

    /// Waits until all that the command wrote has passed. The relay lives on while its input is open.
    pub(crate) fn finish(mut self) -> io::Result<Report> {
        self.channel.send(&Request::Finish)?;
        let Farewell { report, lives_on } = self.channel.receive()?;
        if !lives_on {
            self.dismiss()?;
        }
        Ok(report)
    }

    /// Ends a relay that has nothing to pass on. In a container, nobody else might collect it.
    pub(crate) fn dismiss(mut self) -> io::Result<()> {
        drop(self.channel);
        self.process.wait().map(drop)
    }
}
