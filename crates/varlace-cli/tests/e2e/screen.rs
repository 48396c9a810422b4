//! A person at a terminal, with an interactive shell.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use nix::sys::termios::{LocalFlags, tcgetattr};
use rustix::termios::{Winsize, tcgetpgrp, tcsetwinsize};

use crate::servers::wait_until;

const PROMPT: &str = "ready> ";

pub(crate) struct Screen {
    shell: Child,
    terminal: File,
    output: Receiver<u8>,
}

impl Screen {
    /// Starts `bash`, which is set up but for its arguments.
    pub(crate) fn open(mut bash: Command) -> Self {
        bash.args(["--norc", "--noediting", "-i"]).env("PS1", PROMPT).env("HISTFILE", "");
        bash.env("TERM", "xterm").env("LC_ALL", "C.UTF-8").env("NODE_REPL_HISTORY", "");
        let (ours, theirs) = pty_process::blocking::open().unwrap();
        let shell = pty_process::blocking::Command::from(bash).spawn(theirs).unwrap();
        let terminal = File::from(OwnedFd::from(ours));
        let (sender, output) = channel();
        let reader = std::io::BufReader::new(terminal.try_clone().unwrap());
        std::thread::spawn(move || {
            reader.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte))
        });
        let mut screen = Self { shell, terminal, output };
        screen.resize(30, 111);
        screen.prompt();
        screen
    }

    pub(crate) fn resize(&self, ws_row: u16, ws_col: u16) {
        tcsetwinsize(&self.terminal, Winsize { ws_row, ws_col, ws_xpixel: 0, ws_ypixel: 0 })
            .unwrap();
    }

    pub(crate) fn press(&mut self, keys: &str) {
        self.terminal.write_all(keys.as_bytes()).unwrap();
    }

    /// Types a line, and reads past its echo.
    #[track_caller]
    pub(crate) fn enter(&mut self, line: &str) {
        self.press(&format!("{line}\r"));
        self.expect(&format!("{line}\r\n"));
    }

    /// Waits for `wanted` to show, and gives what came before it.
    #[track_caller]
    pub(crate) fn expect(&mut self, wanted: &str) -> String {
        let mut seen = Vec::new();
        while !seen.ends_with(wanted.as_bytes()) {
            match self.output.recv_timeout(Duration::from_secs(60)) {
                Ok(byte) => seen.push(byte),
                Err(_) => panic!("no {wanted:?} in {:?}", String::from_utf8_lossy(&seen)),
            }
        }
        String::from_utf8_lossy(&seen[..seen.len() - wanted.len()]).into_owned()
    }

    #[track_caller]
    pub(crate) fn prompt(&mut self) -> String {
        self.expect(PROMPT)
    }

    /// All that a line prints.
    #[track_caller]
    pub(crate) fn ask(&mut self, line: &str) -> String {
        self.enter(line);
        self.prompt()
    }

    /// Whether the terminal is a job's, and none of its processes is stopped.
    pub(crate) fn has_running_job(&self) -> bool {
        let group = tcgetpgrp(&self.terminal).unwrap().as_raw_pid().to_string();
        let stopped = Command::new("pgrep").args(["--runstates=T", "--pgroup", &group]).output();
        group != self.shell.id().to_string() && stopped.unwrap().stdout.is_empty()
    }

    pub(crate) fn wait_until_off(&self, mode: LocalFlags) {
        wait_until("a mode", || !tcgetattr(&self.terminal).unwrap().local_flags.contains(mode));
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // The terminal then hangs up on its foreground job.
        let _ = self.shell.kill();
        let _ = self.shell.wait();
    }
}
