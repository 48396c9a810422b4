//! What a command gets as files. Those are gone when it ends, even if `run` is killed.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::num::NonZeroU32;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use varlace_local::Keyring;

use super::Given;

const PREFIX: &str = "varlace-run-";
/// What `run` tells the sweeper last, unless it is killed.
const ENDED: &str = "ended";

pub(super) struct PrivateFiles {
    folder: TempDir,
    /// This program again, which waits for the end of its standard input.
    sweeper: Child,
}

impl PrivateFiles {
    /// Writes the texts, if there are any, and puts the path of each in its place.
    pub(super) fn write(texts: Vec<&mut Given>) -> io::Result<Option<Self>> {
        if texts.is_empty() {
            return Ok(None);
        }
        // The first is in memory, and the user's alone.
        let runtime = std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
        let parent = runtime.filter(|folder| folder.is_dir()).unwrap_or_else(std::env::temp_dir);
        let write_all = || {
            let files = Self::new(&path::absolute(&parent)?)?;
            for given in texts {
                let path = files.folder.path().join(given.file.take().unwrap_or_default());
                let mut file =
                    File::options().write(true).create_new(true).mode(0o600).open(&path)?;
                file.write_all(given.text.as_bytes())?;
                given.text = path.into();
            }
            Ok(Some(files))
        };
        write_all().map_err(|error: io::Error| {
            io::Error::other(format!(
                "cannot write a private file in {}: {error}",
                parent.display()
            ))
        })
    }

    fn new(parent: &Path) -> io::Result<Self> {
        let private = Permissions::from_mode(0o700);
        let folder =
            tempfile::Builder::new().prefix(PREFIX).permissions(private).tempdir_in(parent)?;
        let sweeper = Command::new(std::env::current_exe()?)
            .arg("sweep")
            .arg(folder.path())
            .env_remove(Keyring::VARIABLE)
            // What kills the whole job spares it.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { folder, sweeper })
    }

    pub(super) fn belong_to(&mut self, child: Pid) -> io::Result<()> {
        // A broken pipe would pass for that of standard output, which is no failure.
        self.tell(&child.as_raw_pid().to_string())
            .map_err(|_| io::Error::other("the process that deletes the private files has ended"))
    }

    fn tell(&mut self, line: &str) -> io::Result<()> {
        match &mut self.sweeper.stdin {
            Some(pipe) => writeln!(pipe, "{line}"),
            None => Ok(()),
        }
    }
}

impl Drop for PrivateFiles {
    fn drop(&mut self) {
        // If the sweeper is gone, the folder's own drop deletes it.
        let _ = self.tell(ENDED);
        let _ = self.sweeper.wait();
    }
}

/// The sweeper's own process. Standard input has the command's process id.
pub(crate) fn sweep(folder: &Path) -> io::Result<()> {
    let mut told = String::new();
    io::stdin().read_to_string(&mut told)?;
    // `run` was killed, and whoever did that meant the command.
    if let Some(child) = told.lines().last().and_then(process_id) {
        let _ = kill_process(child, Signal::KILL);
    }
    let is_ours =
        folder.file_name().is_some_and(|name| name.as_bytes().starts_with(PREFIX.as_bytes()));
    if is_ours { fs::remove_dir_all(folder) } else { Ok(()) }
}

fn process_id(line: &str) -> Option<Pid> {
    let number: NonZeroU32 = line.parse().ok()?;
    Pid::from_raw(number.get().try_into().ok()?)
}
