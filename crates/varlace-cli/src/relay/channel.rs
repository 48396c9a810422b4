//! The socket between `run` and a relay: first one open file, then lines of JSON.

use std::io::{self, BufRead, BufReader, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) struct Channel(BufReader<UnixStream>);

impl Channel {
    pub(super) fn new(socket: UnixStream) -> Self {
        Self(BufReader::new(socket))
    }

    pub(super) fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        let line = serde_json::to_string(message)? + "\n";
        self.0.get_mut().write_all(line.as_bytes()).map_err(|_| gone())
    }

    pub(super) fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = String::new();
        self.0.read_line(&mut line).map_err(|_| gone())?;
        serde_json::from_str(&line).map_err(|_| gone())
    }

    pub(super) fn send_file(&mut self, file: &OwnedFd) -> io::Result<()> {
        let files = [file.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        attached.push(SendAncillaryMessage::ScmRights(&files));
        let carrier = [IoSlice::new(&[0])];
        sendmsg(self.0.get_ref(), &carrier, &mut attached, SendFlags::empty())
            .map_err(|_| gone())?;
        Ok(())
    }

    pub(super) fn receive_file(&mut self) -> io::Result<OwnedFd> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let mut byte = [0];
        let mut carrier = [IoSliceMut::new(&mut byte)];
        recvmsg(self.0.get_ref(), &mut carrier, &mut attached, RecvFlags::empty())?;
        match attached.drain().next() {
            Some(RecvAncillaryMessage::ScmRights(mut files)) => files.next().ok_or_else(gone),
            _ => Err(gone()),
        }
    }
}

/// Never a broken pipe, which this program takes for a reader that has seen enough.
fn gone() -> io::Error {
    io::Error::other("the process that masks the output has ended early, so some may be lost")
}
