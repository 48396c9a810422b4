//! Files as text, however they were saved.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

use unicode_bom::Bom;

use crate::{Error, Result};

const LARGEST_FILE: u64 = 64 << 20;
/// For a config or an import, whose parser can take 80 times the size in memory.
const LARGEST_PARSED: usize = 8 << 20;
/// Lines are counted ahead of time up to the start of each block of this many bytes.
const BLOCK: usize = 4_096;

/// A file's text, with no byte order mark and with `\n` for each line ending. `Debug` prints its name alone.
pub struct Source {
    /// The path, as messages show it.
    pub name: String,
    /// The text.
    pub text: String,
    had_crlf: bool,
    lines_before_block: OnceLock<Vec<usize>>,
}

impl Source {
    /// Reads the file at `path`, which messages call `name`.
    pub fn open(path: &Path, name: &str) -> Result<Self> {
        let file = File::open(path).map_err(|error| Error::io("read", name, &error))?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > LARGEST_FILE) {
            return Err(too_large(name, LARGEST_FILE));
        }
        Self::read(file, name)
    }

    /// Reads a stream, such as standard input.
    pub fn read(reader: impl Read, name: &str) -> Result<Self> {
        Ok(Self::new(name, &Self::read_exactly(reader, name)?))
    }

    /// Reads a stream's text with its line endings as they are, less any byte order mark.
    pub fn read_exactly(reader: impl Read, name: &str) -> Result<String> {
        let mut bytes = Vec::new();
        reader
            .take(LARGEST_FILE + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Error::io("read", name, &error))?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(too_large(name, LARGEST_FILE));
        }
        let mut text = String::from_utf8(bytes).map_err(|error| {
            let bytes = error.as_bytes();
            let line =
                1 + count_lines(bytes.get(..error.utf8_error().valid_up_to()).unwrap_or_default());
            let encoding = match Bom::from(bytes) {
                Bom::Null | Bom::Utf8 => "an encoding such as Windows-1252 or Latin-1".to_owned(),
                bom => bom.to_string(),
            };
            Error::new("bad_encoding", format!("{name}:{line}: this is {encoding}"))
                .with_help("save it as UTF-8")
        })?;
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Ok(text)
    }

    pub(crate) fn new(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            text: text.replace("\r\n", "\n"),
            had_crlf: text.contains("\r\n"),
            lines_before_block: OnceLock::new(),
        }
    }

    /// Its text, unless that is too large for a file that people write. A state may be larger.
    pub(crate) fn text_to_parse(&self) -> Result<&str> {
        if self.text.len() > LARGEST_PARSED {
            Err(too_large(&self.name, LARGEST_PARSED as u64))
        } else {
            Ok(&self.text)
        }
    }

    /// The line of the byte at `position`, from 1. Many can be asked for at little cost.
    pub(crate) fn line_at(&self, position: usize) -> usize {
        let bytes = self.text.as_bytes();
        let lines_before_block = self.lines_before_block.get_or_init(|| {
            let (mut counts, mut sum) = (vec![0], 0);
            for block in bytes.chunks(BLOCK) {
                sum += count_lines(block);
                counts.push(sum);
            }
            counts
        });
        let block = position / BLOCK;
        let within = count_lines(bytes.get(block * BLOCK..position).unwrap_or_default());
        1 + lines_before_block.get(block).unwrap_or(&0) + within
    }

    /// `text` with this file's line endings, so that a diff shows only what changed.
    pub(crate) fn styled(&self, text: String) -> String {
        if self.had_crlf { text.replace('\n', "\r\n") } else { text }
    }
}

fn count_lines(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

fn too_large(name: &str, limit: u64) -> Error {
    Error::new("file_too_large", format!("{name} is over {} MiB", limit >> 20))
        .with_help("is it the right file?")
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name).finish()
    }
}
