//! A project folder and a config folder, for one user of the real program.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub(crate) const STATE: &str = ".varlace/development.state";
pub(crate) const PRODUCTION: &str = ".varlace/production.state";

pub(crate) struct Sandbox(pub(crate) TempDir);

pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Ran {
    #[track_caller]
    pub(crate) fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.err);
        self
    }

    #[track_caller]
    pub(crate) fn failed(self, code: &str) -> Self {
        let is_it = self.code == Some(1) && self.err.contains(&format!("error[{code}]"));
        assert!(is_it, "{:?}: {}", self.code, self.err);
        self
    }
}

impl Sandbox {
    /// A folder with these files, and no config.
    pub(crate) fn of_files(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub(crate) fn with(config: &str) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("varlace.toml", config);
        sandbox
    }

    /// The example project, with its draws and one typed secret.
    pub(crate) fn shop() -> Self {
        let sandbox = Self::with(include_str!("../../examples/shop/varlace.toml"));
        sandbox.write("web/service.toml", include_str!("../../examples/shop/web/service.toml"));
        sandbox.ok("apply");
        sandbox.ok("set web TOKEN tulip-4471");
        sandbox
    }

    /// What `init` writes and then `more`, with the draws of development and production.
    pub(crate) fn starter(more: &str) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        fs::create_dir(sandbox.path("")).unwrap();
        sandbox.ok("init");
        sandbox.append(more);
        sandbox.ok("apply");
        sandbox.ok("-e production apply");
        sandbox
    }

    /// Makes it a repository, with all of it committed.
    pub(crate) fn in_git(self) -> Self {
        self.git("init --initial-branch=main");
        self.commit();
        self
    }

    /// A clone of its repository, for a user with a config folder of their own.
    pub(crate) fn cloned(&self) -> Self {
        let clone = Self(TempDir::new().unwrap());
        succeed(self.program("git").args(["clone", "."]).arg(clone.path("")), "");
        clone
    }

    /// Merges what `other` has committed. Says whether git could do that alone.
    pub(crate) fn pull(&self, other: &Self) -> bool {
        succeed(self.program("git").arg("fetch").arg(other.path("")).arg("HEAD"), "");
        self.git("merge --no-edit FETCH_HEAD").code == Some(0)
    }

    /// Like [`pull`](Self::pull), with `varlace merge` for what git cannot do.
    #[track_caller]
    pub(crate) fn merge(&self, other: &Self) {
        if !self.pull(other) {
            self.ok("merge");
            assert_eq!(self.git("commit --no-edit").code, Some(0));
        }
    }

    pub(crate) fn public_key(&self) -> String {
        self.ok("key init").out.trim().to_owned()
    }

    /// The id of an environment's newest key.
    pub(crate) fn key_id(&self, environment: &str) -> String {
        self.json(&format!("-e {environment} key list"))["keys"][0].as_str().unwrap().to_owned()
    }

    /// Runs `varlace` with `keys` in `VARLACE_KEY`, on a machine that has seen nothing and keeps nothing.
    pub(crate) fn job(&self, keys: &str, words: &str) -> Ran {
        let home = TempDir::new().unwrap();
        run(self.varlace(words).env("XDG_CONFIG_HOME", home.path()).env("VARLACE_KEY", keys), "")
    }

    /// Adds lines to the config.
    pub(crate) fn append(&self, lines: &str) {
        self.write("varlace.toml", format!("{}{lines}\n", self.read("varlace.toml")));
    }

    #[track_caller]
    pub(crate) fn json(&self, words: &str) -> serde_json::Value {
        self.ok(&format!("{words} --json")).out.parse().unwrap()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("project").join(name)
    }

    pub(crate) fn keys(&self) -> PathBuf {
        self.0.path().join("config/varlace/keys")
    }

    pub(crate) fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from), "{from}");
        self.write(name, self.read(name).replace(from, to));
    }

    /// Every file of the project and the config folder, git's aside.
    pub(crate) fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn walk(path: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
            match fs::read_dir(path) {
                _ if path.ends_with(".git") => {}
                Ok(entries) => entries.for_each(|entry| walk(&entry.unwrap().path(), files)),
                Err(_) => drop(files.insert(path.to_owned(), fs::read(path).unwrap())),
            }
        }
        let mut files = BTreeMap::new();
        walk(self.0.path(), &mut files);
        files
    }

    /// `PATH`, with the user's stand-ins and `varlace` first.
    fn search_path(&self) -> String {
        let own = Path::new(env!("CARGO_BIN_EXE_varlace")).parent().unwrap().display();
        format!("{}/bin:{own}:{}", self.0.path().display(), std::env::var("PATH").unwrap())
    }

    /// Puts a shell script in place of a program.
    pub(crate) fn stand_in(&self, program: &str, script: &str) {
        self.write(&format!("../bin/{program}"), format!("#!/bin/sh\n{script}\n"));
        let path = self.path(&format!("../bin/{program}"));
        fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// A program that runs in the project as this user, with `varlace` on its path.
    pub(crate) fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("XDG_CONFIG_HOME", self.0.path().join("config"));
        command.env("PATH", self.search_path()).env("NO_COLOR", "1");
        command
            .env_remove("VARLACE_KEY")
            .env_remove("VARLACE_ENV")
            .env_remove("VARLACE_MASK")
            .env_remove("GIT_DIR")
            .env_remove("GIT_WORK_TREE")
            .env_remove("GIT_INDEX_FILE")
            .env("GIT_CONFIG_GLOBAL", "/dev/null");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "test");
            command.env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        command
    }

    /// `varlace`, with arguments that are split at spaces.
    pub(crate) fn varlace(&self, words: &str) -> Command {
        let mut command = self.program("varlace");
        command.args(words.split(' '));
        command
    }

    #[track_caller]
    pub(crate) fn ok(&self, words: &str) -> Ran {
        succeed(&mut self.varlace(words), "")
    }

    /// Expects exit status 1 with this code, no result, and no file changed.
    #[track_caller]
    pub(crate) fn refuses(&self, words: &str, code: &str) -> String {
        let before = self.files();
        let ran = run(&mut self.varlace(words), "");
        assert!(
            ran.code == Some(1) && ran.err.contains(&format!("error[{code}]")),
            "{words}: {}",
            ran.err
        );
        assert!(before == self.files() && (ran.out.is_empty() || words == "check"), "{words}");
        ran.err
    }

    /// The true values of a service.
    #[track_caller]
    pub(crate) fn values(&self, service: &str) -> BTreeMap<String, String> {
        serde_json::from_str(
            &self.ok(&format!("--commit c0ffee resolve {service} --format json")).out,
        )
        .unwrap()
    }

    pub(crate) fn git(&self, words: &str) -> Ran {
        run(self.program("git").args(words.split(' ')), "")
    }

    pub(crate) fn commit(&self) {
        self.git("add --all");
        assert_eq!(self.git("commit --message=test").code, Some(0));
    }
}

pub(crate) fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let spawned =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

#[track_caller]
pub(crate) fn succeed(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let ran = run(command, input);
    assert_eq!(ran.code, Some(0), "{command:?}: {}", ran.err);
    ran
}
