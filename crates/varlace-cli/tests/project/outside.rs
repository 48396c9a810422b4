//! Outside values, from providers that are scripts.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Ran, Sandbox, run};

const CONFIG: &str = r#"project = "shop"
env.MAIL = { from = "mine:mail" }
[services.web.env]
AUTH = "Bearer ${{ billing.KEY }}"
AGAIN = { from = "mine:stripe" }
[services.billing]
inherit = false
env = { KEY = { from = "mine:stripe" }, UNUSED = { from = "mine:unused" } }
[environments.production]
"#;

struct User(Sandbox);

impl User {
    /// Each run of the provider is noted in `asked`.
    fn with(config: &str, script: &str) -> Self {
        let user = Self(Sandbox::with(config));
        user.provide(script);
        user
    }

    fn provide(&self, script: &str) {
        let name = "../providers/varlace-provider-mine";
        self.0.write(name, format!("#!/bin/sh\nprintf '%s\\n' \"$@\" >> ../asked\n{script}\n"));
        fs::set_permissions(self.0.path(name), Permissions::from_mode(0o755)).unwrap();
    }

    /// It runs a copy of the script, since another test's fork may still have the first open for writing.
    fn run(&self, line: &str) -> Ran {
        let line = format!("cp -r ../providers ../path.$$; PATH=$PWD/../path.$$:$PATH; {line}");
        run(self.0.program("sh").args(["-c", &line]), "a log with tulip-stripe\n")
    }

    fn asked(&self) -> Vec<String> {
        let asked = fs::read_to_string(self.0.path("../asked")).unwrap_or_default();
        let _ = fs::remove_file(self.0.path("../asked"));
        let mut asked = Vec::from_iter(asked.lines().map(str::to_owned));
        asked.sort();
        asked
    }
}

#[test]
fn only_true_values_fetch_and_each_is_fetched_once() {
    let user = User::with(CONFIG, "echo \"tulip-$1\"");
    user.0.git("init");
    user.0.commit();
    for words in [
        "apply",
        "check",
        "plan",
        "list",
        "resolve web",
        "explain web AUTH",
        "dependents billing",
        "graph",
        "set web OTHER 1",
        "rename billing pay",
        "rename pay.KEY TOKEN",
        "-e production apply --from development",
    ] {
        user.run(&format!("varlace {words}")).ok();
        assert_eq!(user.asked(), [""; 0], "{words}");
    }
    for (words, shown) in [
        ("get web AUTH", "Bearer tulip-stripe\n"),
        ("resolve web --reveal", "Bearer tulip-stripe\n"),
        ("resolve web --format json", "\"tulip-mail\""),
        ("run web --mask -- printenv AUTH", "Bearer ***\n"),
        ("redact web", "a log with ***\n"),
    ] {
        let ran = user.run(&format!("varlace {words}")).ok();
        assert!(ran.out.contains(shown), "{words}: {}", ran.out);
        assert_eq!(user.asked(), ["mail", "stripe"], "{words}");
    }
    let is_value = |text: &Vec<u8>| String::from_utf8_lossy(text).contains("tulip-stripe");
    assert!(!user.0.files().values().any(is_value));
}

#[test]
fn importing_an_export_keeps_the_values_outside() {
    let user = User::with(CONFIG, "echo \"tulip-$1\"");
    let ran =
        user.run("varlace resolve web --format dotenv > ../env; varlace import web ../env").ok();
    assert!(ran.err.contains("Imported 0") && ran.err.contains("in them: AGAIN, AUTH, MAIL."));
    assert!(user.0.ok("import web ../env --secret AUTH").err.contains("Imported 1"));
}

#[test]
fn fetches_run_side_by_side() {
    // Each waits until the other has started.
    let script = "touch \"../started-$1\"; until [ -e ../started-mail -a -e ../started-stripe ]; do sleep 0.01; done; echo x";
    User::with(CONFIG, script).run("varlace get web AUTH").ok();
}

#[test]
fn an_address_is_one_argument_and_a_value_is_text() {
    let config = r#"project = "shop"
services.web.env.A = { from = 'mine:a b;$(touch run)`touch run`*#-f' }"#;
    let user = User::with(config, r#"printf '%s\n\n' "\${{ B }} ${VARLACE_KEY-no key}""#);
    user.0.ok("apply");
    let ran = user.run("VARLACE_KEY=$(varlace key show) varlace get web A").ok();
    assert_eq!(ran.out, "${{ B }} no key\n\n");
    assert_eq!(user.asked(), ["a b;$(touch run)`touch run`*#-f"]);
    assert!(!user.0.path("run").exists());
}

#[test]
fn a_failure_stops_the_release_and_says_why() {
    let user = User::with(CONFIG, "");
    for (script, why) in [
        (
            "echo tulip-4471; echo 'log in, tulip-4471' >&2; exit 3",
            "status: 3, and said: log in, ***",
        ),
        ("true", "printed no value"),
        ("printf '\\377'", "not UTF-8"),
        ("exec yes", "over 4 MiB"),
        (
            "echo waiting >&2; exec sleep 600",
            "took over 2 s (VARLACE_FETCH_TIMEOUT), and said: waiting",
        ),
        ("sleep 5 & echo x", "kept its output open"),
    ] {
        user.provide(script);
        let ran =
            user.run("VARLACE_FETCH_TIMEOUT=2 varlace run web -- touch ran").failed("not_fetched");
        assert!(ran.err.contains(why) && ran.err.contains("mine:mail"), "{}", ran.err);
        assert!(!ran.err.contains("tulip") && !user.0.path("ran").exists());
    }
    user.provide("printf 'a\\0b'");
    user.run("varlace get web AUTH").failed("invalid_value");
    user.provide("head -c 70000 /dev/zero | tr '\\0' x");
    user.run("varlace get web AUTH").failed("value_too_large");
    assert!(user.0.refuses("get web AUTH", "not_fetched").contains("is not on PATH"));
}

#[test]
fn nothing_is_fetched_for_a_release_that_must_fail() {
    for (value, code) in [("{ required = true }", "unset"), ("'${{ secret() }}'", "not_drawn")] {
        let user = User::with(&CONFIG.replace("AGAIN", &format!("Z = {value}\nAGAIN")), "echo x");
        user.run("varlace get web AUTH").failed(code);
        assert_eq!(user.asked(), [""; 0]);
    }
}

#[test]
fn what_is_no_address_is_refused_and_not_shown() {
    for address in [
        "sk_tulip",
        "vault:tulip",
        "mine:-tulip",
        "../mine:tulip",
        "aws:file://tulip",
        "mine:a/../tulip",
    ] {
        let user = Sandbox::with(&format!("project = 'a'\nenv.A = {{ from = '{address}' }}"));
        let said = user.refuses("check", "invalid_address");
        assert!(said.contains("varlace.toml:2") && !said.contains("tulip"), "{said}");
    }
}

#[test]
fn a_template_holds_none() {
    let user = Sandbox::with(CONFIG);
    user.write("wiki.toml", "services.wiki.env.A = { from = 'mine:stripe' }");
    user.refuses("install wiki.toml", "not_allowed_here");
}

#[test]
fn it_satisfies_a_requirement_and_a_plan_shows_its_address() {
    let config =
        "project = 'a'\nservices.web.env.A = { required = true }\n[environments.production]\n";
    let user = Sandbox::with(config).in_git();
    user.append("services.web.env.A = { from = 'mine:a' }");
    assert!(user.ok("-e production resolve web").out.starts_with("A  "));
    assert!(user.ok("-e production plan").out.contains("(required) -> *** (now from mine:a)"));
    user.refuses("resolve web", "unset");
}
