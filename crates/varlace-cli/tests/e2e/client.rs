//! The client that the manual shows.

use std::process::Command;

use crate::{output, path_with_varlace};

#[test]
#[ignore = "needs python3"]
fn the_python_client_runs() {
    let page = include_str!("../../../../docs/rpc.md");
    let client = page.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    let printed =
        output(Command::new("python3").args(["-c", client]).env("PATH", path_with_varlace()));
    assert_eq!(printed, "redis://default:***@svc-cache:6379\n");
}
