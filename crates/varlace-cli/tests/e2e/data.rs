//! Output that may be data is whole, or `run` fails and says why.

use crate::sandbox::{Ran, Sandbox, run, succeed};
use crate::servers::{Postgres, free_port};

fn shell(shop: &Sandbox, script: &str) -> Ran {
    run(shop.program("bash").args(["-o", "pipefail", "-ec", script]), "")
}

#[track_caller]
fn assert_loud(ran: &Ran, name: &str) {
    assert_eq!(ran.code, Some(1), "{}", ran.err);
    for wanted in ["error[output_masked]", name, "--no-mask", "--mask", "VARLACE_MASK=1"] {
        assert!(ran.err.contains(wanted), "no {wanted} in {}", ran.err);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_dump_restores_or_fails_loudly() {
    let (shop, port) = (Sandbox::shop(), free_port());
    let settings = format!(
        "host = '127.0.0.1'\nservices.db.port = {port}\nservices.db.connection.POSTGRES_DB = 'postgres'"
    );
    shop.edit("varlace.toml", "host = \"localhost\"", &settings);
    let _postgres = Postgres::start(port, &shop.values("db")["POSTGRES_PASSWORD"]);
    let psql = r#"psql "$(varlace get web DATABASE_URL)" -qAt -v ON_ERROR_STOP=1"#;
    let ask = |sql: &str| succeed(shop.program("sh").args(["-c", psql]), sql).out;
    let dump = |flag: &str| {
        shell(&shop, &format!("varlace run web {flag} -- sh -c 'pg_dump $DATABASE_URL' >dump.sql"))
    };
    let restores = |flag: &str| {
        let before = ask("select md5(string_agg(note, '' order by note)) from notes");
        assert_eq!(dump(flag).code, Some(0));
        ask(&format!("drop table notes;\n{}", shop.read("dump.sql")));
        assert_eq!(ask("select md5(string_agg(note, '' order by note)) from notes"), before);
    };

    ask(
        r"create table notes as select n || E'% \\ & ''$$\n' || md5(n::text) as note from generate_series(1, 20000) n",
    );
    restores("");
    ask("insert into notes values ('the token is tulip-4471')");
    assert_loud(&dump(""), "web.TOKEN");
    assert!(
        shop.read("dump.sql").contains("dump complete") && !shop.read("dump.sql").contains("tulip")
    );
    restores("--no-mask");
}

#[test]
#[ignore = "needs bash, tar and gzip"]
fn archives_and_captured_values() {
    let shop = Sandbox::shop();
    shop.write("notes", "tulip-4471");
    assert_loud(&shell(&shop, "varlace run web -- tar c notes >notes.tar"), "web.TOKEN");
    assert_loud(&shell(&shop, "varlace run web -- cat notes | gzip >notes.gz"), "web.TOKEN");
    let captured = shell(&shop, "x=$(varlace run web -- printenv DATABASE_URL)");
    assert_loud(&captured, "db.POSTGRES_PASSWORD");
    let binary =
        "varlace run web -- gzip -c $(command -v bash) | gunzip | cmp - $(command -v bash)";
    assert_eq!(shell(&shop, binary).code, Some(0));
}

#[test]
#[ignore = "needs bash"]
fn a_log_is_masked_quietly() {
    let shop = Sandbox::shop();
    for (script, out, err) in [
        ("varlace run web --mask -- printenv TOKEN", "***\n", ""),
        ("VARLACE_MASK=1 varlace run web -- printenv TOKEN", "***\n", ""),
        ("varlace run web -- printenv TOKEN 2>&1", "***\n", ""),
        ("varlace run web -- sh -c 'echo data; echo $TOKEN >&2'", "data\n", "***\n"),
        ("varlace run web -- printenv TOKEN >/dev/null", "", ""),
        ("VARLACE_MASK=1 varlace run web --no-mask -- printenv TOKEN", "tulip-4471\n", ""),
    ] {
        let ran = shell(&shop, script);
        assert_eq!((ran.code, &*ran.out, &*ran.err), (Some(0), out, err), "{script}");
    }
    let unsaid = shell(&shop, "VARLACE_MASK=0 varlace run web -- sh -c 'echo $TOKEN; echo on'");
    assert_loud(&unsaid, "web.TOKEN");
    assert_eq!(unsaid.out, "***\non\n");
    assert_eq!(shell(&shop, "VARLACE_MASK=off varlace run web -- true").code, Some(2));

    let failing = shell(&shop, "varlace run web -- sh -c 'echo $TOKEN; exit 7'");
    assert!(failing.code == Some(7) && failing.err.contains("web.TOKEN"));
    let job = "(until [ -e go ]; do sleep 0.02; done; echo $TOKEN) &";
    let late = shell(&shop, &format!("varlace run web -- sh -c '{job}'; touch go"));
    assert!(late.out == "***\n" && late.err.contains("web.TOKEN"), "{}", late.err);
}
