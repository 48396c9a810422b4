//! Any state file is refused, or gives a drawn value that is the true one.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use tempfile::TempDir;
use varlace_local::{Keyring, Project, Source};

macro_rules! sample {
    ($extension:literal) => {
        include_str!(concat!(
            "../../../../crates/varlace-cli/tests/project/samples/format-1.",
            $extension
        ))
    };
}

static PROJECT: LazyLock<(TempDir, Keyring)> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join(".varlace")).unwrap();
    fs::write(folder.path().join("varlace.toml"), sample!("toml")).unwrap();
    let keyring = Keyring::in_folder(folder.path().join("keys"));
    keyring.import(&Source::read(sample!("test-key").as_bytes(), "key").unwrap()).unwrap();
    (folder, keyring)
});

libfuzzer_sys::fuzz_target!(|state: &[u8]| {
    let (folder, keyring) = &*PROJECT;
    fs::write(folder.path().join(".varlace/development.state"), state).unwrap();
    let project = Project::open(folder.path(), keyring.clone()).unwrap();
    let Ok(loaded) = project.load("development") else { return };
    if let Ok(release) = loaded.release_to_run("web", None) {
        assert!(
            sample!("json")
                .contains(&format!("\"URL\": \"{}\"", release.get("URL").unwrap().expose()))
        );
    }
});
