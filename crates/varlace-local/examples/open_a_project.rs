//! Starts a project in a new folder, draws its secrets, and resolves a service.

use varlace_local::{ApplyOptions, Editor, Keyring, Project, init};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, keys) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let keyring = Keyring::in_folder(keys.path());
    init(folder.path())?;
    Editor::open(folder.path(), keyring.clone())?.apply("development", ApplyOptions::default())?;

    let project = Project::open(folder.path(), keyring)?;
    let development = project.load("development")?;
    let release = development.release_to_run("web", None)?;
    let url = release.get("DATABASE_URL").ok_or("no URL")?.masked();
    println!("{url}");
    assert_eq!(url, "postgresql://postgres:***@localhost:5432/app");
    Ok(())
}
