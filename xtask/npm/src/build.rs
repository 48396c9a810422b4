//! From a crate to a tarball: the module, its bindings, and the TypeScript around them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use cargo_metadata::{Message, MetadataCommand};
use wasm_bindgen_cli_support::Bindgen;

use crate::{ROOT, cargo, output, run, types};

const SOURCES: &str = "crates/varlace-wasm/package";
const PROFILE: [&str; 4] = ["opt-level='z'", "lto=true", "codegen-units=1", "strip='debuginfo'"];

pub(crate) struct Package {
    pub(crate) folder: PathBuf,
    pub(crate) tarball: PathBuf,
}

pub(crate) fn presets() -> Result<Package> {
    let module =
        compile(cargo().args(["build", "--locked", "-pvarlace-wasm", "--example=presets"]))?;
    pack(&module, "varlace", env!("CARGO_PKG_VERSION"))
}

pub(crate) fn own(folder: &Path) -> Result<Package> {
    let manifest = folder.join("Cargo.toml");
    let manifest = manifest.canonicalize().with_context(|| format!("cannot open {manifest:?}"))?;
    let metadata = MetadataCommand::new().manifest_path(&manifest).no_deps().exec()?;
    let own = metadata.packages.iter().find(|package| package.manifest_path == manifest);
    let own = own.with_context(|| format!("{manifest:?} has no [package]"))?;
    let module = compile(cargo().args(["build", "--lib", "--manifest-path"]).arg(&manifest))?;
    pack(&module, &own.name, &own.version.to_string())
}

/// Runs a `cargo build` for WebAssembly, and gives the module's path.
fn compile(build: &mut Command) -> Result<PathBuf> {
    build.args(["--release", "--target=wasm32-unknown-unknown", "--target-dir=target/wasm"]);
    build.args(PROFILE.map(|setting| format!("--config=profile.release.{setting}")));
    if let Some(rustc) = env::var_os("WASM_RUSTC") {
        build.env("RUSTC", rustc);
    }
    let messages = output(build.arg("--message-format=json-render-diagnostics"))?;
    let mut files = Vec::new();
    for message in Message::parse_stream(messages.as_bytes()) {
        if let Message::CompilerArtifact(artifact) = message? {
            files.extend(artifact.filenames);
        }
    }
    let module = files.into_iter().rfind(|file| file.extension() == Some("wasm"));
    Ok(module
        .context("the crate made no module; give its [lib] `crate-type = [\"cdylib\"]`")?
        .into())
}

fn pack(module: &Path, name: &str, version: &str) -> Result<Package> {
    let root = fs::canonicalize(ROOT)?;
    let all = root.join("target/npm");
    let folder = all.join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    let mut files = Vec::from(["LICENSE-APACHE", "LICENSE-MIT"].map(|file| root.join(file)));
    for entry in fs::read_dir(root.join(SOURCES))? {
        files.push(entry?.path());
    }
    for file in files {
        fs::copy(&file, folder.join(file.file_name().unwrap_or_default()))?;
    }

    for name in ["request", "answer"] {
        let schema = fs::read(root.join(format!("docs/rpc/{name}.schema.json")))?;
        let mut declarations = types::declarations(&serde_json::from_slice(&schema)?)?;
        // What is only read may be `as const`.
        if name == "request" {
            declarations = declarations.replace("Array<", "ReadonlyArray<");
        }
        fs::write(folder.join(format!("{name}.d.ts")), declarations)?;
    }

    bind(module, &folder, "core", &["core_answer_editor"])?;
    bind(module, &folder, "editor_core", &["core_answer", "core_log", "log_push", "log_finish"])?;

    let npm =
        |words: &[&str]| run(Command::new("npm").arg("--silent").args(words).current_dir(&folder));
    npm(&["pkg", "set", &format!("name={name}"), &format!("version={version}")])?;
    npm(&["install", "--no-audit", "--no-fund"])?;
    npm(&["run", "build"])?;
    npm(&["pack", "--pack-destination=.."])?;
    Ok(Package { tarball: all.join(format!("{name}-{version}.tgz")), folder })
}

/// Writes `NAME.js` and `NAME_bg.wasm`, less some exports and all the code that only they reach.
fn bind(module: &Path, folder: &Path, name: &str, left_out: &[&str]) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(name).typescript(true).remove_name_section(true);
    let mut output = bindgen.omit_default_module_path(true).web(true)?.generate_output()?;
    for export in left_out {
        let removed = output.wasm_mut().exports.remove(export);
        removed.context("the module lacks varlace's exports; its `start` must give a `Core`")?;
    }
    walrus::passes::gc::run(output.wasm_mut());
    output.emit(folder)
}
