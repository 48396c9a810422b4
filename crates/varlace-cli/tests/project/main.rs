//! The real program, on projects in temporary folders.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, clippy::string_slice)]

mod commands;
mod files;
mod import;
mod safety;
#[path = "../program/sandbox.rs"]
mod sandbox;

/// Runs the manual's `console` examples, from top to bottom in one new folder for each page.
#[test]
fn the_manual_is_true() {
    for page in ["cli.md", "teams.md"] {
        let user = sandbox::Sandbox(tempfile::tempdir().unwrap());
        let (folder, name) =
            (user.path("shop"), format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR")));
        user.write("shop/.env", "STRIPE_KEY=sk_test_4471\nWORKERS=4\n");
        let text = std::fs::read_to_string(&name).unwrap();
        let examples = text
            .split("```console\n")
            .skip(1)
            .map(|block| block.split("```").next().unwrap())
            .collect::<String>();
        assert!(examples.starts_with("$ "), "{page}");
        for example in format!("\n{examples}").split("\n$ ").skip(1) {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            let ran = sandbox::run(
                user.program("sh").current_dir(&folder).args(["-c", &format!("exec 2>&1; {line}")]),
                "",
            );
            snapbox::assert_data_eq!(ran.out.trim_end(), expected.trim_end());
        }
    }
}
