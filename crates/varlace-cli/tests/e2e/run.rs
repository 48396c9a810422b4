//! `varlace run` and `varlace redact`, with real children.

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::sandbox::{Sandbox, run, succeed};
use crate::servers::{Postgres, free_port, wait_until};

fn script(shop: &Sandbox, service: &str, script: &str) -> Command {
    let mut command = shop.varlace(&format!("run {service} --mask -- sh -c"));
    command.arg(script);
    command
}

/// Reads until `wanted` has come, and gives all that has.
fn expect(reader: &mut impl Read, wanted: &str) -> String {
    let mut seen = Vec::new();
    while !seen.ends_with(wanted.as_bytes()) {
        let mut byte = [0];
        reader
            .read_exact(&mut byte)
            .unwrap_or_else(|_| panic!("no {wanted:?} in {:?}", String::from_utf8_lossy(&seen)));
        seen.extend(byte);
    }
    String::from_utf8(seen).unwrap()
}

fn signal(child: &Child, name: &str) {
    succeed(Command::new("kill").args([&format!("-{name}"), &child.id().to_string()]), "");
}

#[test]
#[ignore = "needs PostgreSQL and Redis"]
fn clients_connect_through_references() {
    let shop = Sandbox::shop();
    for password in [None, Some("p@ss/w#rd?:%41&+ é$$'\"")] {
        let (db, cache) = (free_port(), free_port());
        let config = format!(
            "host = '127.0.0.1'\nservices.db.port = {db}\nservices.cache.port = {cache}\nservices.db.connection.POSTGRES_DB = 'postgres'"
        );
        shop.write(
            "varlace.toml",
            include_str!("../../examples/shop/varlace.toml")
                .replace("host = \"localhost\"", &config),
        );
        if let Some(password) = password {
            succeed(&mut shop.varlace("set db POSTGRES_PASSWORD --force"), password);
            succeed(&mut shop.varlace("set cache REDIS_PASSWORD"), password);
        }
        let _postgres = Postgres::start(db, &shop.values("db")["POSTGRES_PASSWORD"]);
        let serve = r#"exec timeout 60 redis-server --bind 127.0.0.1 --port "$VARLACE_PRIVATE_PORT" --requirepass "$REDIS_PASSWORD" --save ''"#;
        let mut redis = script(&shop, "cache", serve).stdout(Stdio::null()).spawn().unwrap();
        wait_until("Redis", || std::net::TcpStream::connect(("127.0.0.1", cache)).is_ok());

        let ask = r#"psql "$DATABASE_URL" -Atc 'select 6 * 7' && redis-cli -u "$REDIS_URL" ping && echo "$DATABASE_URL" && echo "$REDIS_URL" >&2"#;
        let ran = succeed(&mut script(&shop, "web", ask), "");
        assert_eq!(
            ran.out,
            format!("42\nPONG\npostgresql://postgres:***@127.0.0.1:{db}/postgres\n")
        );
        assert!(
            ran.err.ends_with(&format!("redis://default:***@127.0.0.1:{cache}\n")),
            "{}",
            ran.err
        );
        assert!(
            run(Command::new("redis-cli").args(["-p", &cache.to_string(), "ping"]), "")
                .out
                .contains("NOAUTH")
        );
        signal(&redis, "TERM");
        redis.wait().unwrap();
    }
}

#[test]
#[ignore = "needs sh"]
fn input_status_and_a_prompt_get_through_and_the_key_does_not() {
    let shop = Sandbox::shop();
    let mut command = script(
        &shop,
        "web",
        r#"printf 'Name? '; read name; echo "$name $TOKEN ${VARLACE_KEY-none}"; exit 7"#,
    );
    let mut child = command
        .env("VARLACE_KEY", shop.ok("key show").out)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut output = child.stdout.take().unwrap();
    expect(&mut output, "Name? ");
    // The project is not locked while a child runs.
    shop.ok("set web N 1");
    child.stdin.take().unwrap().write_all(b"x\n").unwrap();
    assert_eq!(
        (expect(&mut output, "\n").as_str(), child.wait().unwrap().code()),
        ("x *** none\n", Some(7))
    );

    assert_eq!(run(&mut shop.varlace("run web -- no-such-program"), "").code, Some(127));
    assert_eq!(shop.ok("run web --no-mask -- printenv TOKEN").out, "tulip-4471\n");
    assert_eq!(succeed(&mut shop.varlace("redact web"), "a tulip-4471 tulip").out, "a *** tulip");
}

#[test]
#[ignore = "needs sh"]
fn signals_get_through() {
    let shop = Sandbox::shop();
    let start = |text: &str| {
        let mut child = script(&shop, "web", text).stdout(Stdio::piped()).spawn().unwrap();
        expect(child.stdout.as_mut().unwrap(), "ready\n");
        child
    };
    for name in ["TERM", "INT", "HUP", "USR1"] {
        let mut child = start(&format!(
            "trap 'exit 9' {name}; echo ready; for n in $(seq 600); do sleep 0.05; done"
        ));
        signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), Some(9), "{name}");
    }
    let mut child = start("echo ready; exec sleep 30");
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}

#[test]
#[ignore = "needs sh, pgrep and /proc"]
fn a_gibibyte_passes_in_flat_memory() {
    let shop = Sandbox::shop();
    let peak = |bytes: u64| {
        let text = format!(
            "yes 'a log line of some length' | tr -d '\\n' | head -c {bytes}; for process in $PPID $(pgrep -P $PPID varlace); do grep VmHWM /proc/$process/status; done >&2"
        );
        let mut child = script(&shop, "web", &text)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        assert_eq!(
            std::io::copy(&mut child.stdout.take().unwrap(), &mut std::io::sink()).unwrap(),
            bytes
        );
        let status = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
        // `run` and its two relays.
        let peaks: Vec<u64> = status.split_whitespace().filter_map(|it| it.parse().ok()).collect();
        assert_eq!(peaks.len(), 3, "{status}");
        peaks.iter().sum::<u64>()
    };
    let (small, large) = (peak(1 << 20), peak(1 << 30));
    assert!(large < small + 2_048, "{small} KiB, then {large} KiB");
}
