//! `init --from`, for the files that need no other program.

use crate::sandbox::{STATE, Sandbox};

fn moved_in(name: &str, text: &str) -> (Sandbox, String) {
    let user = Sandbox::of_files(&[(name, text)]);
    let told = user.ok(&format!("init --from {name}")).err;
    assert_eq!(user.read(name), text);
    (user, told)
}

const ENV: &str = r#"####### Web #######
# Where it listens,
# on any address.
HOST=0.0.0.0
PORT=3000
URL=http://$HOST:${PORT}/${BASE:-app}  # The public address.
PRICE='$5 and ${HOST}'
ODD=pa$$word${{ db.X }}$UNKNOWN

# OLD_KEY=sk_old_9023aster
API_KEY=sk_live_4471tulip
# The same as sk_live_4471tulip for now.
HOOK=/hooks/sk_live_4471tulip
# Was Zx81Qp0vLm42Rt7Y until May.
SMTP_PASSWORD=
MAIL=smtp://mail:${SMTP_PASSWORD}@mail.example
LICENCE_KEY=${LICENCE_KEY:?ask for one}
DB_PASSWORD=poppy-1188
ADMIN_PASSWORD=poppy-1188
DATABASE_URL=postgres://app:poppy-1188@db.example/app
FLAGS=a
FLAGS=${FLAGS},b
"#;

#[test]
fn a_lone_env_file() {
    let (user, told) = moved_in(".env", ENV);
    assert!(
        told.contains("Required, so give each a value with `varlace set`: app.LICENCE_KEY."),
        "{told}"
    );
    user.ok("set app LICENCE_KEY lupin");
    let values = user.values("app");
    for (key, text) in [
        ("PORT", "3000"),
        ("URL", "http://0.0.0.0:3000/app"),
        ("PRICE", "$5 and ${HOST}"),
        ("ODD", "pa$$word${{ db.X }}$UNKNOWN"),
        ("HOOK", "/hooks/sk_live_4471tulip"),
        ("MAIL", "smtp://mail:@mail.example"),
        ("FLAGS", "a,b"),
    ] {
        assert_eq!(values[key], text);
    }
    assert!(!values.contains_key("SMTP_PASSWORD"));

    let config = user.read("varlace.toml");
    for secret in ["4471", "9023", "1188", "Zx81", "pa$$"] {
        assert!(!config.contains(secret) && !told.contains(secret), "{secret}: {config}");
    }
    for line in [
        "port = 3000",
        r#"HOST = { value = "0.0.0.0", description = "Web Where it listens, on any address." }"#,
        r#"URL = { value = "http://${{ HOST }}:${{ PORT }}/app", description = "The public address." }"#,
        "SMTP_PASSWORD = { optional = true, secret = true }",
    ] {
        assert!(config.contains(line), "{line}: {config}");
    }

    user.ok("set app DB_PASSWORD a/b");
    let values = user.values("app");
    assert_eq!(
        (&*values["DATABASE_URL"], &*values["ADMIN_PASSWORD"]),
        ("postgres://app:a%2Fb@db.example/app", "poppy-1188")
    );
    assert_eq!(user.ok("check").out, "errors: 0, warnings: 0\n");
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_config() {
    let (clean, _) = moved_in(".env", ENV);
    let (saved, _) = moved_in(".env", &format!("\u{feff}{}", ENV.replace('\n', "\r\n")));
    assert_eq!(clean.read("varlace.toml"), saved.read("varlace.toml"));
}

#[test]
fn the_user_has_the_last_word_on_secrets_and_their_environment() {
    let user = Sandbox::of_files(&[(".env", "MOTTO=Always open\nREGION=eu")]);
    user.refuses("init --from .env --plain MOTO", "unknown_key");
    user.ok("-e production init --from .env --plain MOTTO --secret REGION");
    assert!(
        user.read("varlace.toml")
            .contains("MOTTO = \"Always open\"\nREGION = { required = true, secret = true }")
    );
    assert_eq!(user.ok("-e production get app REGION").out, "eu\n");
}

#[test]
fn it_overwrites_nothing_and_a_fault_writes_nothing() {
    let (user, _) = moved_in(".env", "API_KEY=tulip");
    user.refuses("init --from .env", "exists");
    std::fs::remove_file(user.path("varlace.toml")).unwrap();
    assert!(user.refuses("init --from .env", "exists").contains(STATE));

    let doubling = "A=tulip\n".to_owned() + &"A=$A$A\n".repeat(64);
    for text in [
        "",
        "A='tulip",
        "tulip is here",
        "A=encrypted:BDtulip",
        "{ \"A\": \"tulip\" }",
        "{ tulip",
        &doubling,
    ] {
        let refusal =
            Sandbox::of_files(&[("file", text)]).refuses("init --from file", "bad_import");
        assert!(!refusal.contains("tulip"), "{refusal}");
    }
}

#[test]
fn what_cannot_be_a_variable_is_named() {
    let (user, told) =
        moved_in(".env", &format!("A=1\n9LIVES=tulip\nMIIEvQtulip\nBIG={}", "a".repeat(70_000)));
    for note in [".env:2 is left out", ".env:3 is left out", "app.BIG is left out"] {
        assert!(told.contains(note) && !told.contains("tulip"), "{told}");
    }
    user.refuses("resolve app", "unset");
}

#[test]
fn a_comment_that_may_hold_a_secret_is_left_out_and_named() {
    let described = |key: &str, comment: &str| {
        let (user, told) = moved_in(".env", &format!("# {comment}\n{key}=eu"));
        let is_kept = user.read("varlace.toml").contains("description");
        assert_eq!(told.contains("may hold a secret"), !is_kept, "{told}");
        is_kept
    };
    for comment in [
        "was sk_live_51Habcdefgh",
        "old: hunter2",
        "Log in as admin / tulip",
        "user admin, pw tulip",
        "root/toor",
        "旧密码是hunter2",
        "login admin / tulip",
        "For the admin panel, sign in with hunter2 there",
    ] {
        assert!(!described("REGION", comment), "{comment}");
    }
    assert!(!described("API_KEY", "tulip") && !described("API_KEY", "backup: tulip"));
    for comment in [
        "A 32-byte key in base64, for OAuth2 and S3_BUCKET.",
        "DOCS: https://example.com/v2/keys",
        "Signs cookies.",
        "用于签名的API密钥",
    ] {
        assert!(described("API_KEY", comment), "{comment}");
    }
}

#[test]
fn it_keeps_the_files_order_its_blanks_and_the_shells_path() {
    let (user, told) = moved_in(".env", "ZONE=eu\nPATH=$PATH:./bin\nTHEME=\nCACHE=$HOME/cache");
    assert!(
        told.contains("left to the shell: app.PATH") && told.contains("file: app.CACHE"),
        "{told}"
    );
    assert!(user.read("varlace.toml").contains("ZONE = \"eu\"\nPATH = { optional = true }\nTHEME"));
    user.ok("run app -- true");
    user.ok("set app THEME dark");
    assert_eq!(user.ok("check").out, "errors: 0, warnings: 0\n");
}

const RAILWAY: &str = r#"{ "data": { "template": { "serializedConfig": { "services": {
  "1": { "name": "My App", "source": { "repo": "a/b" },
    "networking": { "serviceDomains": { "<hasDomain>:8080": { "port": 8080 } } },
    "variables": {
      "DB": { "defaultValue": "${{Postgres.DATABASE_URL}}" },
      "CACHE": { "defaultValue": "${{Redis.REDIS_URL}}" },
      "COOKIE_KEY": { "defaultValue": "ck_${{secret(12, \"abcdef\")}}", "description": "Signs\ncookies" },
      "ADMIN_PASSWORD": { "defaultValue": "tulip-4471" },
      "URL": { "defaultValue": "https://${{RAILWAY_PUBLIC_DOMAIN}}/${{shared.BASE}}" },
      "OWNER": { "isOptional": false },
      "THEME": { "isOptional": true, "defaultValue": "" } } },
  "2": { "name": "Postgres", "source": { "image": "ghcr.io/railwayapp-templates/postgres-ssl:17" },
    "variables": {
      "POSTGRES_DB": { "defaultValue": "railway" },
      "POSTGRES_PASSWORD": { "defaultValue": "${{secret(32)}}" },
      "DATABASE_PUBLIC_URL": { "defaultValue": "postgresql://${{RAILWAY_TCP_PROXY_DOMAIN}}" } } },
  "3": { "name": "Redis", "source": { "image": "redis:8" } } },
  "sharedVariables": { "BASE": { "defaultValue": "app" } } } } } }"#;

#[test]
fn a_railway_template() {
    let (user, told) = moved_in("template.json", RAILWAY);
    assert!(
        told.contains(": My App.OWNER, My App.RAILWAY_PUBLIC_DOMAIN.")
            && told.contains("left out: Postgres.DATABASE_PUBLIC_URL"),
        "{told}"
    );
    assert!(user.refuses("check", "unset").contains("set 'My App' OWNER`"));
    user.ok("rename Postgres db");
    crate::sandbox::succeed(user.program("varlace").args(["rename", "My App", "app"]), "");
    user.ok("set app OWNER lead");
    user.ok("set app RAILWAY_PUBLIC_DOMAIN app.example");

    let (app, password) = (user.values("app"), &user.values("db")["POSTGRES_PASSWORD"]);
    assert_eq!(
        app["DB"],
        format!("postgresql://postgres:{password}@db.railway.internal:5432/railway")
    );
    assert_eq!(
        [&app["URL"], &app["PORT"], &app["ADMIN_PASSWORD"]],
        ["https://app.example/app", "8080", "tulip-4471"]
    );
    assert!(
        password.len() == 32
            && app["COOKIE_KEY"].len() == 15
            && app["CACHE"].starts_with("redis://default:")
    );
    let config = user.read("varlace.toml");
    assert!(
        config.contains("ck_${{secret(12")
            && config.contains("Signs cookies")
            && !config.contains("tulip"),
        "{config}"
    );
    assert!(!app.contains_key("THEME"));
    assert_eq!(user.ok("check").out, "errors: 0, warnings: 0\n");
}
