//! Moves bytes from the command's output, through the redactor, to the relay's standard output.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::sync::Arc;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use varlace::redact::{Redactor, Stream};

use super::messages::{Content, Report, Setup, WriteFailure};
use super::terminal::Terminal;

const CHUNK: usize = 64 << 10;
/// No pipe holds more. What comes beyond it is from a job that goes on writing.
const LARGEST_BACKLOG: usize = 1 << 20;
/// How often a terminal is looked after, and so how long the end of a prompt can wait.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

pub(super) struct Pump {
    /// Gone when it has ended, or a write has failed. Closing it is how the command learns of that.
    input: Option<Arc<File>>,
    terminal: Option<Terminal>,
    stream: Stream,
    setup: Setup,
    chunk: Vec<u8>,
    masked: Vec<u8>,
    /// Whether the stream has had input since its last pause.
    is_active: bool,
    /// The secrets, by their position in the setup, that a report has named.
    reported: BTreeSet<usize>,
    failure: Option<WriteFailure>,
}

/// What to wait for while the pump is not locked.
pub(super) struct Watch {
    input: Arc<File>,
    patience: Option<Timespec>,
}

impl Watch {
    /// Says whether there is something to read, or else the time is up.
    pub(super) fn wait(self) -> bool {
        poll(&mut [PollFd::new(&self.input, PollFlags::IN)], self.patience.as_ref()) != Ok(0)
    }
}

impl Pump {
    pub(super) fn new(input: File, setup: Setup) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&input, true)?;
        let input = Arc::new(input);
        let terminal = io::stdout().is_terminal().then(|| Terminal::new(Arc::clone(&input)));
        let redactor = Redactor::new(setup.secrets.iter().map(|secret| &secret.text));
        Ok(Self {
            input: Some(input),
            terminal: terminal.transpose()?,
            stream: redactor.map_err(io::Error::other)?.stream(),
            setup,
            chunk: Vec::with_capacity(CHUNK),
            masked: Vec::new(),
            is_active: false,
            reported: BTreeSet::new(),
            failure: None,
        })
    }

    pub(super) fn is_open(&self) -> bool {
        self.input.is_some()
    }

    pub(super) fn watch(&self) -> Option<Watch> {
        Some(Watch { input: self.input.clone()?, patience: self.terminal.as_ref().map(|_| TICK) })
    }

    /// Passes one chunk on, if there is one. Gives its length.
    pub(super) fn pass_some(&mut self) -> usize {
        let Some(input) = &self.input else { return 0 };
        self.chunk.clear();
        let read = rustix::io::read(input, rustix::buffer::spare_capacity(&mut self.chunk));
        if let Some(terminal) = &mut self.terminal {
            terminal.look_after();
            terminal.undo_line_ends(&mut self.chunk);
        }
        self.stream.push(&self.chunk, &mut self.masked);
        self.is_active = true;
        self.write();
        match read {
            Ok(length @ 1..) => return length,
            Err(Errno::AGAIN | Errno::INTR) => {}
            // A pseudo-terminal ends with an error.
            Ok(0) | Err(_) => {
                self.flush();
                self.close();
            }
        }
        0
    }

    /// Passes on all that has been written so far.
    pub(super) fn catch_up(&mut self) {
        let mut passed = 0;
        while passed <= LARGEST_BACKLOG {
            match self.pass_some() {
                0 => break,
                length => passed += length,
            }
        }
        self.rest();
    }

    /// On a terminal that has gone quiet, shows the end of a prompt or what the user has typed.
    pub(super) fn rest(&mut self) {
        let Some(terminal) = &mut self.terminal else { return };
        terminal.look_after();
        if std::mem::take(&mut self.is_active) {
            self.stream.push(terminal.take_held_return(), &mut self.masked);
            self.stream.pause(&mut self.masked);
            self.write();
        }
    }

    /// Writes all that is held back.
    pub(super) fn flush(&mut self) {
        if self.is_open() {
            self.rest();
            self.stream.flush(&mut self.masked);
            self.write();
        }
    }

    /// What has gone wrong since the last report.
    pub(super) fn report(&mut self) -> Report {
        let mut report = Report { failure: self.failure.take(), ..Report::default() };
        if self.setup.content == Content::MaybeData {
            let new = self.stream.found().filter(|&number| self.reported.insert(number));
            let secrets = new.filter_map(|number| self.setup.secrets.get(number));
            report.masked = secrets.map(|secret| secret.name.clone()).collect();
        }
        report
    }

    fn write(&mut self) {
        let written = write_all(&self.masked);
        self.masked.clear();
        if let Err(error) = written {
            self.failure = Some(match error {
                Errno::PIPE => WriteFailure::ReaderLeft,
                _ => WriteFailure::Other(error.to_string()),
            });
            self.close();
        }
    }

    /// Lets go of both ends, so that whoever is at the other notices.
    fn close(&mut self) {
        (self.input, self.terminal) = (None, None);
        if let Ok(nowhere) = File::options().write(true).open("/dev/null") {
            // Failing that, they notice when the relay exits.
            let _ = rustix::stdio::dup2_stdout(nowhere);
        }
    }
}

/// Writes without a buffer. Another program may have made the file non-blocking, as Node does.
fn write_all(mut bytes: &[u8]) -> rustix::io::Result<()> {
    let output = rustix::stdio::stdout();
    while !bytes.is_empty() {
        match rustix::io::write(output, bytes) {
            Ok(length) => bytes = bytes.get(length..).unwrap_or_default(),
            Err(Errno::AGAIN | Errno::INTR) => {
                // If this fails, so will the next write.
                let _ = poll(&mut [PollFd::new(&output, PollFlags::OUT)], None);
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
