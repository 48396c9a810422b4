//! The recipe for a new password, on a real PostgreSQL, cut off at each of its steps.

use crate::sandbox::{Sandbox, run};
use crate::servers::{Postgres, free_port};

/// In place of `varlace`. It kills the script before or after the call that `CUT` names.
const CUTTING: &str = r#"
cut() { echo >>cuts; [ "$(wc -l <cuts)" -lt "$CUT" ] || kill -KILL 0; }
cut; "$REAL" "$@"; status=$?; cut; exit $status"#;

const NEVER: usize = 1_000;

#[test]
#[ignore = "needs PostgreSQL and setsid"]
fn a_new_password_locks_nobody_out() {
    let recipe =
        include_str!("../../../../docs/recipes.md").split("## A new password").nth(1).unwrap();
    let recipe = recipe.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    let (shop, port) = (Sandbox::shop(), free_port());
    let settings = format!(
        "host = '127.0.0.1'\nservices.db.port = {port}\nservices.db.connection.POSTGRES_DB = 'postgres'"
    );
    shop.edit("varlace.toml", "host = \"localhost\"", &settings);
    let mut postgres = Postgres::start(port, &shop.values("db")["POSTGRES_PASSWORD"]);
    shop.stand_in("varlace", CUTTING);
    let follow = |cut: usize| {
        shop.write("cuts", "");
        let mut script = shop.program("setsid");
        script.args(["--wait", "sh", "-c", recipe]).env("CUT", cut.to_string());
        // The server logs each statement, and sends its log to the client too.
        script.env("PGOPTIONS", "-c log_statement=all -c client_min_messages=log");
        let ran = run(script.env("REAL", env!("CARGO_BIN_EXE_varlace")), "");
        assert!(!ran.err.contains("ALTER ROLE"), "{}", ran.err);
        assert!(ran.code != Some(0) || ran.err.contains("statement: SET log_statement"));
        ran.code == Some(0)
    };
    let value = |service: &str, key: &str| {
        let mut get = shop.program(env!("CARGO_BIN_EXE_varlace"));
        run(get.args(["get", service, key]), "").out.trim().to_owned()
    };
    let logs_in = |url: &str| {
        !url.is_empty()
            && run(shop.program("psql").args(["--no-password", url, "--command=select 1"]), "").code
                == Some(0)
    };

    let mut cuts = 0;
    loop {
        let old = value("web", "DATABASE_URL");
        let has_finished = follow(cuts + 1);
        if !has_finished {
            cuts += 1;
            assert!(
                logs_in(&value("db", "DATABASE_URL")) || logs_in(&value("db", "OLD_URL")),
                "cut {cuts}"
            );
            // A second cut must do no more harm than the first.
            assert!(follow(cuts) || follow(NEVER), "cut {cuts}");
        }
        assert!(logs_in(&value("web", "DATABASE_URL")) && !logs_in(&old), "cut {cuts}");
        assert_eq!(value("db", "OLD_URL"), "");
        if has_finished {
            break;
        }
    }
    assert_eq!(cuts, 14);

    postgres.kill();
    let before = value("db", "DATABASE_URL");
    assert!(!follow(NEVER) && value("db", "DATABASE_URL") == before);
}
