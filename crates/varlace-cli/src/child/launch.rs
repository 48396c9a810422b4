use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitCode};

use rustix::io::Errno;
use varlace_local::{Diagnostic, Keyring};

use crate::print;

/// A command, and the variables to give it.
pub(crate) struct Launch {
    /// The program, and its arguments.
    pub(crate) words: Vec<Given>,
    pub(crate) variables: Vec<(String, Given)>,
}

/// An argument, or a variable's value.
pub(crate) struct Given {
    pub(super) text: OsString,
    /// The name of a private file that is to hold the text. The command then gets its path.
    pub(super) file: Option<String>,
}

impl Given {
    pub(crate) fn text(text: impl Into<OsString>) -> Self {
        Self { text: text.into(), file: None }
    }

    pub(crate) fn file(name: &str, text: impl Into<OsString>) -> Self {
        Self { text: text.into(), file: Some(name.to_owned()) }
    }
}

impl Launch {
    pub(super) fn files_mut(&mut self) -> Vec<&mut Given> {
        let values = self.variables.iter_mut().map(|(_, value)| value);
        self.words.iter_mut().chain(values).filter(|given| given.file.is_some()).collect()
    }

    fn program(&self) -> &OsStr {
        self.words.first().map(|word| word.text.as_os_str()).unwrap_or_default()
    }

    /// Becomes the command. It returns only if that fails.
    pub(super) fn exec(&self) -> ExitCode {
        self.failure(&self.complete(&mut Command::new(self.program())).exec())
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
        match spawn(&mut Command::new(self.program())) {
            // A script without `#!`, which a shell and `exec` would run.
            Err(error) if Errno::from_io_error(&error) == Some(Errno::NOEXEC) => {
                spawn(Command::new("/bin/sh").args(["-c", r#"exec "$0" "$@""#]).arg(self.program()))
            }
            spawned => spawned,
        }
    }

    /// Says why it could not start, and gives the status that a shell has for that.
    pub(super) fn failure(&self, error: &io::Error) -> ExitCode {
        let message = format!("cannot run {}: {error}", self.program().display());
        print::errors(&[Diagnostic::new("io", message)]);
        ExitCode::from(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
    }

    fn complete<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        let variables = self.variables.iter().map(|(key, value)| (key, &value.text));
        let arguments = self.words.iter().skip(1).map(|word| &word.text);
        command.args(arguments).env_remove(Keyring::VARIABLE).envs(variables)
    }
}
