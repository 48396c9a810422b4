//! The time and the peak memory of importing ten times the variables.
#![allow(clippy::unwrap_used)]

use std::time::Instant;

use varlace_local::{Editor, ImportOptions, Keyring, Source};

/// Nanoseconds and bytes.
fn import(count: usize) -> [u128; 2] {
    let (folder, keys) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::fs::write(
        folder.path().join("varlace.toml"),
        "project = 'p'\nservices.db.kind = 'postgres'\n[services.web]",
    )
    .unwrap();
    let line = |n: usize| {
        if n % 10 < 3 {
            format!("V{n}=${{{{ db.DATABASE_URL }}}}\n")
        } else {
            format!("V{n}=the value of {n}\n")
        }
    };
    let text: String = (0..count).map(line).collect();

    let start = Instant::now();
    let held = allocation_counter::measure(|| {
        let (source, editor) = (
            Source::read(text.as_bytes(), "file").unwrap(),
            Editor::open(folder.path(), Keyring::in_folder(keys.path())),
        );
        assert_eq!(
            editor
                .unwrap()
                .import("development", Some("web"), &source, ImportOptions::default())
                .unwrap()
                .count,
            count
        );
    });
    [start.elapsed().as_nanos(), held.bytes_max.into()]
}

fn main() {
    let rounds: Vec<[[u128; 2]; 2]> = (0..9).map(|_| [10_000, 1_000].map(import)).collect();
    let least = |side: usize, measure: usize| {
        rounds.iter().filter_map(|round| round.get(side)?.get(measure)).min().unwrap()
    };
    for (measure, unit) in ["ns", "bytes"].into_iter().enumerate() {
        println!("import: {} / {} {unit}", least(0, measure), least(1, measure));
    }
}
