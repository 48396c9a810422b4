//! Real servers on loopback, each in a folder and on a port of its own.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::output;

const NOBODY: u32 = 65_534;

pub(crate) fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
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

    fn runs_as_root(&self) -> bool {
        fs::metadata(self.folder.path().join("password")).unwrap().uid() == 0
    }

    /// PostgreSQL refuses to run as root.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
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
            Command::new("pg_isready")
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
