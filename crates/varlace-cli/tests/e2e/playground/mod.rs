//! The playground: in a real browser, and for those who lack its URL.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::output;
use crate::sandbox::Sandbox;

/// Runs one script of this folder in `project`. It starts the playground itself.
fn browse(script: &str, project: &Sandbox) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/playground");
    output(project.program("node").arg(format!("{folder}/{script}.cjs")));
}

#[test]
#[ignore = "needs node, playwright-core and chromium"]
fn the_sample_is_edited_in_each_dialect() {
    browse("sample", &Sandbox::with(""));
}

#[test]
#[ignore = "needs node, playwright-core and chromium"]
fn the_page_shows_the_project_as_it_is() {
    browse("truth", &Sandbox::shop().in_git());
}

#[test]
#[ignore = "needs node, playwright-core and chromium"]
fn a_secret_is_hidden_without_the_server_and_no_edit_is_saved() {
    let project = Sandbox::shop();
    let before = project.files();
    browse("secrets", &project);
    assert!(before == project.files());
}

#[test]
#[ignore = "needs node, playwright-core and chromium"]
fn the_editor_follows_the_caret() {
    browse("editor", &Sandbox::with(""));
}

#[test]
#[ignore = "needs node, playwright-core and chromium"]
fn the_canvas_can_be_read_and_agrees_with_plan() {
    browse("canvas", &Sandbox::with("project = 'empty'").in_git());
}

struct Playground(Child);

impl Drop for Playground {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
#[ignore = "runs with the browser's test"]
fn only_the_printed_url_is_answered() {
    let sandbox = Sandbox::with("");
    let mut start = sandbox.varlace("playground --sample");
    let mut playground =
        Playground(start.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let url = BufReader::new(playground.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (address, query) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
    assert!(address.starts_with("127.0.0.1:"));
    let status = |line: &str, host: &str, body: &str| {
        let mut stream = TcpStream::connect(address).unwrap();
        let headers = format!(
            "Host: {host}\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        // The server may answer, and close, before it has read a body that is too large.
        let _ = stream.write_all(format!("{line} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes());
        BufReader::new(stream)
            .lines()
            .next()
            .unwrap()
            .unwrap()
            .split(' ')
            .nth(1)
            .unwrap()
            .to_owned()
    };
    let ask = format!("POST /ask{query}");
    assert_eq!(
        [status(&format!("GET /{query}"), address, ""), status(&ask, address, "{}")],
        ["200"; 2]
    );
    for line in
        ["GET /", "GET /page.js", "GET /?token=", "POST /ask", "POST /edits", &format!("{ask}x")]
    {
        assert_eq!(status(line, address, "{}"), "403", "{line}");
    }
    assert_eq!(status(&ask, "rebound.example", "{}"), "403");
    assert_eq!(status(&ask, address, &" ".repeat((16 << 20) + 1)), "413");
}
