//! The client that the manual shows.

use crate::output;
use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs python3"]
fn the_python_client_runs() {
    let page = include_str!("../../../../docs/rpc.md");
    let client = page.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    let printed = output(Sandbox::with("").program("python3").args(["-c", client]));
    assert_eq!(printed, "redis://default:***@svc-cache:6379\n");
}
