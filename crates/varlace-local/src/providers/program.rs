//! Runs a provider's program, within a time and a size.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use varlace::redact::Redactor;

use super::Why;
use crate::Keyring;

/// Vault holds no larger secret by default.
const LONGEST_OUTPUT: usize = 4 << 20;
const LONGEST_COMPLAINT: usize = 600;
const POLL: Duration = Duration::from_millis(2);
/// How long the last words of a program that has failed are waited for.
const LAST_WORDS: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
enum Stream {
    Output,
    Errors,
}

/// What has come from a program so far.
struct Heard {
    /// An empty chunk ends its stream.
    chunks: Receiver<(Stream, Vec<u8>)>,
    output: Vec<u8>,
    errors: Vec<u8>,
    is_output_whole: bool,
}

/// What the program prints, if it succeeds. The reason why not follows its name in a sentence.
///
/// It stays in the user's process group, so that it can ask on the terminal and Ctrl-C ends it.
pub(super) fn output(
    command: &mut Command,
    limit: Duration,
    is_noise: impl Fn(&str) -> bool,
) -> Result<String, Why> {
    command.env_remove(Keyring::VARIABLE);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            "is not on PATH, or names an interpreter that is missing".to_owned()
        }
        _ => format!("cannot be run: {error}"),
    })?;
    let mut heard = Heard::from(&mut child);
    let why = match heard.until_exit(&mut child, limit) {
        Ok(status) if status.success() => {
            return String::from_utf8(heard.output).map_err(|_| "printed what is not UTF-8".into());
        }
        Ok(status) => format!("failed with {status}"),
        Err(why) => {
            let _ = child.kill().and_then(|()| child.wait());
            why
        }
    };
    Err(match heard.complaint(is_noise).as_str() {
        "" => why,
        complaint => format!("{why}, and said: {complaint}"),
    })
}

impl From<&mut Child> for Heard {
    fn from(child: &mut Child) -> Self {
        let (sender, chunks) = mpsc::sync_channel(16);
        listen(child.stdout.take(), Stream::Output, sender.clone());
        listen(child.stderr.take(), Stream::Errors, sender);
        Self { chunks, output: Vec::new(), errors: Vec::new(), is_output_whole: false }
    }
}

/// Nothing waits for the thread, as an agent that the program has started may keep the pipe open.
fn listen(
    pipe: Option<impl Read + Send + 'static>,
    stream: Stream,
    chunks: SyncSender<(Stream, Vec<u8>)>,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = [0; 8192];
        loop {
            let chunk = match pipe.read(&mut buffer) {
                Ok(length) => buffer.get(..length).unwrap_or_default().to_vec(),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(_) => return,
            };
            let is_last = chunk.is_empty();
            if chunks.send((stream, chunk)).is_err() || is_last {
                return;
            }
        }
    });
}

impl Heard {
    fn until_exit(&mut self, child: &mut Child, limit: Duration) -> Result<ExitStatus, Why> {
        let start = Instant::now();
        while start.elapsed() < limit {
            let status = child.try_wait().map_err(|error| format!("was lost: {error}"))?;
            if let Some(status) = status.filter(|status| self.is_output_whole || !status.success())
            {
                return Ok(status);
            }
            if !self.take_chunk(POLL) {
                thread::sleep(POLL);
            }
            if self.output.len() > LONGEST_OUTPUT {
                return Err("printed over 4 MiB".to_owned());
            }
        }
        let seconds = limit.as_secs_f64();
        Err(match child.try_wait() {
            Ok(Some(_)) => format!("ended, but a job of its kept its output open for {seconds} s"),
            _ => format!("took over {seconds} s (VARLACE_FETCH_TIMEOUT)"),
        })
    }

    /// Says whether one came within `wait`.
    fn take_chunk(&mut self, wait: Duration) -> bool {
        match self.chunks.recv_timeout(wait) {
            Ok((Stream::Output, chunk)) => {
                self.is_output_whole = chunk.is_empty();
                self.output.extend(chunk);
            }
            Ok((Stream::Errors, chunk)) if self.errors.len() < LONGEST_OUTPUT => {
                self.errors.extend(chunk)
            }
            Ok((Stream::Errors, _)) => {}
            Err(_) => return false,
        }
        true
    }

    /// What it wrote to standard error, as one line. Any value that it printed too is masked there.
    fn complaint(mut self, is_noise: impl Fn(&str) -> bool) -> String {
        let start = Instant::now();
        while self.output.len() <= LONGEST_OUTPUT
            && start.elapsed() < LAST_WORDS
            && self.take_chunk(LAST_WORDS)
        {}
        let Ok(redactor) = Redactor::new([String::from_utf8_lossy(&self.output).trim()]) else {
            return String::new();
        };
        let masked = redactor.redact(&self.errors);
        let masked = String::from_utf8_lossy(&masked);
        let lines = masked.lines().filter(|line| !is_noise(line));
        let words = Vec::from_iter(lines.flat_map(str::split_whitespace));
        words.join(" ").chars().filter(|c| !c.is_control()).take(LONGEST_COMPLAINT).collect()
    }
}
