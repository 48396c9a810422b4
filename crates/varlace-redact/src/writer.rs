use std::fmt;
use std::io::{self, Write};

use crate::Stream;

/// The most that one `write` takes, so that the buffer stays small.
const LARGEST_WRITE: usize = 64 << 10;

/// Masks all that is written through it.
///
/// Bytes that could still begin a secret wait for more, through a `flush` too. [`finish`](Self::finish)
/// writes them, and dropping the writer discards them. After the inner writer fails once, so does every
/// write: a chunk that was lost or sent twice would split a secret, and let its halves out.
#[must_use = "a writer holds bytes back until `finish`"]
pub struct Writer<W> {
    inner: W,
    /// Gone once a write has failed.
    stream: Option<Stream>,
    buffer: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(stream: Stream, inner: W) -> Self {
        Self { inner, stream: Some(stream), buffer: Vec::new() }
    }

    /// Ends the log: writes what was held back, flushes, and gives the inner writer back.
    pub fn finish(mut self) -> io::Result<W> {
        self.take_stream()?.finish(&mut self.buffer);
        self.inner.write_all(&self.buffer)?;
        self.inner.flush()?;
        Ok(self.inner)
    }

    fn take_stream(&mut self) -> io::Result<Stream> {
        self.buffer.clear();
        self.stream.take().ok_or_else(|| io::Error::other("an earlier write to this log failed"))
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = bytes.get(..LARGEST_WRITE).unwrap_or(bytes);
        let mut stream = self.take_stream()?;
        stream.push(chunk, &mut self.buffer);
        self.inner.write_all(&self.buffer)?;
        self.stream = Some(stream);
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl<W> fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").finish_non_exhaustive()
    }
}
