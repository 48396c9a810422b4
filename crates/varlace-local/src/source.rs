//! Files as text, however they were saved.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use unicode_bom::Bom;

use crate::{Error, Result};

const LARGEST_FILE: u64 = 64 << 20;

/// A file's text, with no byte order mark and with `\n` for each line ending. `Debug` prints its name alone.
pub struct Source {
    /// The path, as messages show it.
    pub name: String,
    /// The text.
    pub text: String,
    had_crlf: bool,
}

impl Source {
    /// Reads the file at `path`, which messages call `name`.
    pub fn open(path: &Path, name: &str) -> Result<Self> {
        let file = File::open(path).map_err(|error| Error::io("read", name, &error))?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > LARGEST_FILE) {
            return Err(too_large(name));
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
            return Err(too_large(name));
        }
        let text = str::from_utf8(&bytes).map_err(|error| {
            let line =
                bytes.iter().take(error.valid_up_to()).filter(|&&byte| byte == b'\n').count() + 1;
            let encoding = match Bom::from(bytes.as_slice()) {
                Bom::Null | Bom::Utf8 => "an encoding such as Windows-1252 or Latin-1".to_owned(),
                bom => bom.to_string(),
            };
            Error::new("bad_encoding", format!("{name}:{line}: this is {encoding}"))
                .with_help("save it as UTF-8")
        })?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }

    pub(crate) fn new(name: &str, text: &str) -> Self {
        Self {
            name: name.to_owned(),
            text: text.replace("\r\n", "\n"),
            had_crlf: text.contains("\r\n"),
        }
    }

    /// `text` with this file's line endings, so that a diff shows only what changed.
    pub(crate) fn styled(&self, text: String) -> String {
        if self.had_crlf { text.replace('\n', "\r\n") } else { text }
    }
}

fn too_large(name: &str) -> Error {
    Error::new("file_too_large", format!("{name} is over 64 MiB"))
        .with_help("is it the right file?")
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name).finish()
    }
}
