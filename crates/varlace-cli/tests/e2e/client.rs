//! The client that the manual shows.

use crate::output;
use crate::sandbox::Sandbox;

/// The Python blocks of a page.
fn blocks(page: &str) -> Vec<&str> {
    page.split("```python\n").skip(1).map(|block| block.split("```").next().unwrap()).collect()
}

#[test]
#[ignore = "needs python3"]
fn the_python_client_runs() {
    let client = blocks(include_str!("../../../../docs/rpc.md"))[0];
    let python = |script: &str| output(Sandbox::with("").program("python3").args(["-c", script]));
    let first = "redis://default:***@svc-cache:6379\n";
    assert_eq!(python(client), first);

    // These go on from it, and have what they print in a comment.
    for page in [
        include_str!("../../../../docs/access.md"),
        include_str!("../../../../docs/outside.md"),
        include_str!("../../../../docs/reviews.md"),
    ] {
        let script = blocks(page).concat();
        let shown =
            script.lines().filter_map(|line| Some(format!("{}\n", line.split_once(")   # ")?.1)));
        assert_eq!(
            python(&format!("{client}{script}")),
            format!("{first}{}", String::from_iter(shown))
        );
    }
}
