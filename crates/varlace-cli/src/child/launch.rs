use std::ffi::OsString;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitCode};

use rustix::io::Errno;
use varlace_local::{Diagnostic, Keyring};

use crate::print;

/// A command, and the service's variables to give it.
pub(crate) struct Launch<'a> {
    pub(crate) program: &'a OsString,
    pub(crate) arguments: &'a [OsString],
    pub(crate) variables: Vec<Variable>,
}

pub(crate) struct Variable {
    pub(crate) key: String,
    pub(crate) value: OsString,
    /// Whether the command gets the path of a file that holds the value.
    pub(crate) is_file: bool,
}

impl Launch<'_> {
    /// Becomes the command. It returns only if that fails.
    pub(super) fn exec(&self) -> ExitCode {
        self.failure(&self.complete(&mut Command::new(self.program)).exec())
    }

    /// Starts the command. An output that is not given is inherited.
    pub(super) fn spawn(
        &self,
        stdout: Option<OwnedFd>,
        stderr: Option<OwnedFd>,
    ) -> io::Result<Child> {
        let spawn = |command: &mut Command| {
            if let Some(stdout) = &stdout {
                command.stdout(stdout.try_clone()?);
            }
            if let Some(stderr) = &stderr {
                command.stderr(stderr.try_clone()?);
            }
            self.complete(command).spawn()
        };
        match spawn(&mut Command::new(self.program)) {
            // A script without `#!`, which a shell and `exec` would run.
            Err(error) if Errno::from_io_error(&error) == Some(Errno::NOEXEC) => {
                spawn(Command::new("/bin/sh").args(["-c", r#"exec "$0" "$@""#]).arg(self.program))
            }
            spawned => spawned,
        }
    }

    /// Says why it could not start, and gives the status that a shell has for that.
    pub(super) fn failure(&self, error: &io::Error) -> ExitCode {
        let message = format!("cannot run {}: {error}", self.program.display());
        print::errors(&[Diagnostic::new("io", message)]);
        ExitCode::from(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
    }

    fn complete<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        let variables = self.variables.iter().map(|variable| (&variable.key, &variable.value));
        command.args(self.arguments).env_remove(Keyring::VARIABLE).envs(variables)
    }
}
