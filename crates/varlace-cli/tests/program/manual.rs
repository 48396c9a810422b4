//! The manual's examples, run as they stand.

use std::path::Path;

use crate::sandbox::{Sandbox, run};

/// Runs a page's `console` examples in `folder`, from top to bottom.
pub(crate) fn follow(page: &str, user: &Sandbox, folder: &Path) {
    let text =
        std::fs::read_to_string(format!("{}/../../{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let examples = text
        .split("```console\n")
        .skip(1)
        .map(|block| block.split("```").next().unwrap())
        .collect::<String>();
    assert!(examples.starts_with("$ "), "{page}");
    for example in format!("\n{examples}").split("\n$ ").skip(1) {
        let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
        let ran = run(
            user.program("sh")
                .env("HOME", user.0.path())
                .current_dir(folder)
                .args(["-c", &format!("exec 2>&1; {line}")]),
            "",
        );
        snapbox::assert_data_eq!(ran.out.trim_end(), expected.trim_end());
    }
}
