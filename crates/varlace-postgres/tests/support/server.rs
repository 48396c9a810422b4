//! A real PostgreSQL on loopback, in a folder and on a port of its own.
#![allow(dead_code, reason = "each of the programs that include it uses a part")]

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tempfile::TempDir;

const NOBODY: u32 = 65_534;

/// No other test gets the same. It is below those that the system hands out, so it stays free while its server is down.
pub(crate) fn free_port() -> u16 {
    static GIVEN: AtomicU32 = AtomicU32::new(0);
    loop {
        let nth = std::process::id() % 100 * 200 + GIVEN.fetch_add(1, Ordering::Relaxed);
        let port = 10_000 + (nth % 20_000) as u16;
        if TcpListener::bind(("127.0.0.1", port)).is_ok() {
            return port;
        }
    }
}

pub(crate) fn wait_until(what: &str, mut is_ready: impl FnMut() -> bool) {
    for _ in 0..1_200 {
        if is_ready() {
            return;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("gave up waiting for {what}");
}

/// What a program prints, if it succeeds.
#[track_caller]
pub(crate) fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Debian keeps the server's programs off the path.
fn installed(program: &str) -> PathBuf {
    PathBuf::from(output(Command::new("pg_config").arg("--bindir")).trim()).join(program)
}

pub(crate) struct Postgres {
    folder: TempDir,
    port: u16,
    server: Option<Child>,
}

impl Postgres {
    /// A new cluster whose user `postgres` has this password.
    pub(crate) fn start(port: u16, password: &str) -> Self {
        let mut postgres = Self { folder: TempDir::new().unwrap(), port, server: None };
        fs::write(postgres.folder.path().join("password"), password).unwrap();
        if postgres.runs_as_root() {
            chown(postgres.folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let options = "--pgdata=data --username=postgres --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --no-locale --no-sync";
        output(postgres.command("initdb").args(options.split(' ')));
        postgres.restart();
        postgres
    }

    pub(crate) fn port(&self) -> u16 {
        self.port
    }

    /// Starts it again as a standby, which takes no writes.
    pub(crate) fn demote(&mut self) {
        self.kill();
        fs::write(self.folder.path().join("data/standby.signal"), "").unwrap();
        self.restart();
    }

    fn runs_as_root(&self) -> bool {
        fs::metadata(self.folder.path().join("password")).unwrap().uid() == 0
    }

    /// PostgreSQL refuses to run as root.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(installed(program));
        if self.runs_as_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.current_dir(self.folder.path());
        command
    }

    pub(crate) fn restart(&mut self) {
        let port = self.port.to_string();
        // It refuses to start while a killed server's children are still on their way out.
        wait_until("PostgreSQL", || {
            if self.server.as_mut().is_none_or(|server| server.try_wait().unwrap().is_some()) {
                let mut command = self.command("postgres");
                command
                    .args(["-D", "data", "-h", "127.0.0.1", "-p", &port, "-k", ""])
                    .stderr(Stdio::null());
                self.server = Some(command.spawn().expect("cannot run postgres"));
            }
            Command::new(installed("pg_isready"))
                .args(["-q", "-h", "127.0.0.1", "-p", &port])
                .status()
                .unwrap()
                .success()
        });
    }

    /// SIGKILL, for the server and each of its children.
    pub(crate) fn kill(&mut self) {
        let Some(mut server) = self.server.take() else { return };
        let id = server.id().to_string();
        // Stopped first, so that it starts no child in place of those that die.
        output(Command::new("kill").args(["-STOP", &id]));
        Command::new("pkill").args(["-KILL", "-P", &id]).status().expect("cannot run pkill");
        server.kill().unwrap();
        server.wait().unwrap();
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.kill();
    }
}
