//! The real program, serving `rpc`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub(crate) struct Rpc {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Rpc {
    pub(crate) fn start() -> Self {
        // `cargo xtask npm --check` has the npm package answer instead.
        let (program, argument) = match std::env::var("RPC_SCRIPT") {
            Ok(script) => ("node", script),
            Err(_) => (env!("CARGO_BIN_EXE_varlace"), "rpc".to_owned()),
        };
        let mut child = Command::new(program)
            .arg(argument)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        Self { child, answers }
    }

    /// Sends one line, and waits for its answer.
    pub(crate) fn ask(&mut self, line: impl AsRef<[u8]>) -> String {
        self.child.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        answer
    }
}

impl Drop for Rpc {
    fn drop(&mut self) {
        let status = self.child.wait().unwrap();
        assert!(status.success() || std::thread::panicking());
    }
}
