//! Decides, from where our own two outputs go, what the command gets for its own.

use std::fs::{self, File, Metadata};
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;

use super::Masking;
use crate::relay::{Content, Relay, Secret};

/// The ends for the command to write to, where it does not get ours, and the relays behind them.
#[derive(Default)]
pub(super) struct Outputs {
    pub(super) stdout: Option<OwnedFd>,
    pub(super) stderr: Option<OwnedFd>,
    pub(super) relays: Vec<Relay>,
}

impl Outputs {
    pub(super) fn open(secrets: &[Secret], masking: Masking) -> io::Result<Self> {
        let stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        let stderr = File::from(io::stderr().as_fd().try_clone_to_owned()?);
        let mut outputs = Self::default();
        if is_same(&stdout.metadata()?, &stderr.metadata()?) {
            // One end for both keeps them in order.
            outputs.stdout = outputs.lead_to(stdout, Content::Log, secrets)?;
            outputs.stderr = outputs.stdout.as_ref().map(OwnedFd::try_clone).transpose()?;
            return Ok(outputs);
        }
        let is_log = masking == Masking::Log || stdout.is_terminal();
        let content = if is_log { Content::Log } else { Content::MaybeData };
        outputs.stdout = outputs.lead_to(stdout, content, secrets)?;
        outputs.stderr = outputs.lead_to(stderr, Content::Log, secrets)?;
        Ok(outputs)
    }

    /// Opens a relay to `destination`, unless that is `/dev/null`, which neither shows nor keeps anything.
    fn lead_to(
        &mut self,
        destination: File,
        content: Content,
        secrets: &[Secret],
    ) -> io::Result<Option<OwnedFd>> {
        if is_same(&destination.metadata()?, &fs::metadata("/dev/null")?) {
            return Ok(None);
        }
        let (relay, inlet) = Relay::open(destination, content, secrets)?;
        self.relays.push(relay);
        Ok(Some(inlet))
    }
}

fn is_same(one: &Metadata, other: &Metadata) -> bool {
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}
