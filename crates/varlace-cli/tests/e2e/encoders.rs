//! The redactor masks what Node and Python really print.

use std::process::Command;

use varlace::redact::Redactor;

use crate::output;

/// Each prints five whole encodings, one a line, and then base64 of the secret inside longer texts.
const NODE: &str = r#"
const s = process.env.SECRET;
console.log(encodeURIComponent(s));
console.log(new URLSearchParams({ k: s }).toString().slice(2));
console.log(require("querystring").escape(s));
console.log(JSON.stringify(s).slice(1, -1));
console.log(JSON.stringify({ k: s }).slice(6, -2));
for (const before of ["", "u", "u:"])
  for (const alphabet of ["base64", "base64url"]) console.log(Buffer.from(before + s + "!").toString(alphabet));
"#;
const PYTHON: &str = r#"
import base64, json, os, urllib.parse as url
s = os.environ["SECRET"]
print(url.quote(s), url.quote(s, safe=""), url.urlencode({"k": s})[2:], sep="\n")
print(json.dumps(s)[1:-1], json.dumps(s, ensure_ascii=False)[1:-1], sep="\n")
for before in ["", "u", "u:"]:
    for encode in [base64.b64encode, base64.urlsafe_b64encode]:
        print(encode((before + s + "!").encode()).decode())
"#;

#[test]
#[ignore = "needs node and python3"]
fn every_encoding_is_masked() {
    let ascii: String = (1..=127u8).map(char::from).collect();
    for secret in
        [ascii.as_str(), "p@ss w/rd~*'()!+%20", "é日本😀\u{2028}\u{2029}<&>", "???>>>???>>>?"]
    {
        let redactor = Redactor::new([secret]).unwrap();
        for (program, flag, script) in [("node", "-e", NODE), ("python3", "-c", PYTHON)] {
            let printed = output(
                Command::new(program)
                    .args([flag, script])
                    .env("SECRET", secret)
                    .env("PYTHONUTF8", "1"),
            );
            let masked = String::from_utf8(redactor.redact(printed.as_bytes())).unwrap();
            let lines: Vec<&str> = masked.lines().collect();
            assert_eq!(
                (&lines[..5], lines.len()),
                (&["***"; 5][..], 11),
                "{program} on {secret:?}"
            );
            for line in &lines[5..] {
                // What is left encodes the bytes around the secret.
                let (before, after) = line.split_once("***").unwrap();
                assert!(
                    before.len() <= 3 && after.trim_end_matches('=').len() <= 3,
                    "{program}: {line}"
                );
            }
        }
    }
}
