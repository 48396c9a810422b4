//! The playground: in a real browser, and for those who lack its URL.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use crate::output;
use crate::sandbox::Sandbox;

struct Playground(Child, String);

impl Playground {
    fn start(project: &Sandbox, words: &str) -> Self {
        let mut child =
            project.varlace(words).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self(child, url)
    }
}

impl Drop for Playground {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
#[ignore = "needs node, playwright-core and chromium"]
fn a_browser_edits_jumps_and_reveals() {
    let databases = (0..20).map(|n| format!("[services.db-{n}]\nkind = 'postgres'\n"));
    let apps = (0..180)
        .map(|n| format!("[services.app-{n}.env]\nDB = '${{{{ db-{}.DATABASE_URL }}}}'\n", n % 20));
    let project =
        Sandbox::with(&format!("project = 'large'\n{}", databases.chain(apps).collect::<String>()));
    project.ok("apply");
    let before = project.files();
    let (sample, large) = (
        Playground::start(&project, "playground --sample"),
        Playground::start(&project, "playground"),
    );
    output(Command::new("node").args([
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/playground.cjs"),
        &sample.1,
        &large.1,
    ]));
    assert!(before == project.files());
}

#[test]
#[ignore = "runs with the browser's test"]
fn only_the_printed_url_is_answered() {
    let playground = Playground::start(&Sandbox::with(""), "playground --sample");
    let (address, query) = playground.1.strip_prefix("http://").unwrap().split_once('/').unwrap();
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
    for line in ["GET /", "GET /page.js", "GET /?token=", "POST /ask", &format!("{ask}x")] {
        assert_eq!(status(line, address, "{}"), "403", "{line}");
    }
    assert_eq!(status(&ask, "rebound.example", "{}"), "403");
    assert_eq!(status(&ask, address, &" ".repeat((2 << 20) + 1)), "413");
}
