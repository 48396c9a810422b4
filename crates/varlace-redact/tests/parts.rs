//! The secrets inside a secret are masked, and what is harmless in it is not.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use varlace_redact::Redactor;

#[track_caller]
fn check(secret: &str, hidden: &[&str], shown: &[&str]) {
    let mask = |text: &str| {
        let masked = Redactor::new([secret]).map(|it| it.redact(format!("<{text}>").as_bytes()));
        String::from_utf8(masked.unwrap_or_default()).unwrap_or_default()
    };
    for text in hidden {
        assert_eq!(mask(text), "<***>", "{text}");
        let encoded = mask(&BASE64_STANDARD.encode(format!("to {text}")));
        assert!(encoded.starts_with("<dG8g***") && encoded.len() <= 12, "{text}: {encoded}");
    }
    for text in shown {
        assert_eq!(mask(text), format!("<{text}>"));
    }
}

#[test]
fn the_fields_of_json() {
    let one_line = r#"{"type":"service_account","project_id":"corner-shop-481516","enabled":true,
        "private_key":"-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkq\nhkiG9w0BAQEFAASC\n-----END PRIVATE KEY-----\n",
        "client_email":"deploy@corner-shop.iam.example","token_uri":"https://login.example/token",
        "nested":{"pin":"4471","codes":[4815162342],"dsn":"pg://app:plum-orchard@db/shop"}}"#
        .replace("\n        ", "");
    let hidden = ["MIIEvQIBADANBgkq", "hkiG9w0BAQEFAASC", "4815162342", "plum-orchard"];
    let shown = [
        "service_account",
        "corner-shop-481516",
        "\"enabled\": true,",
        "deploy@corner-shop.iam.example",
        "https://login.example/token",
        "-----BEGIN PRIVATE KEY-----",
        "4471",
    ];
    check(&one_line, &hidden, &shown);
    check(&one_line.replace(",\"", ",\n  \"").replace("\":", "\": "), &hidden, &shown);
    // An importer has made real line breaks of the escapes, so it is JSON no more.
    check(&one_line.replace("\\n", "\n"), &hidden[..2], &shown);
}

#[test]
fn the_lines_of_a_file() {
    check(
        "[production]\nregion = eu-west-1\nverbose: true\npassword: 'plum orchard'\npin = 4471\nq8Zr1mN0bT5x==\n",
        &["plum orchard", "pin = 4471", "q8Zr1mN0bT5x=="],
        &["[production]", "region = eu-west-1", "verbose: true", "4471"],
    );
}

#[test]
fn a_bearer_token() {
    check("Bearer tok_0123456789abcdef", &["tok_0123456789abcdef"], &["Bearer "]);
    check("Authorization=Bearer swordfish,x-team=checkout", &["swordfish"], &["checkout"]);
}

#[test]
fn a_connection_strings_password() {
    let shown = ["inventory", "majority", "db.c9akciq32x7.rds.example"];
    for (secret, password) in [
        ("host=db.c9akciq32x7.rds.example password=swordfish dbname=inventory", "swordfish"),
        ("password = 'plum orchard' dbname=inventory", "plum orchard"),
        ("Server=db;User Id=sa;Password=plum & orchard;Database=inventory", "plum & orchard"),
        ("Password=plum orchard;Database=inventory", "plum orchard"),
        ("Driver={SQL Server};Pwd={plum;orchard};Database=inventory", "plum;orchard"),
        (
            "jdbc:postgresql://db/inventory?user=app&password=plum%40orchard&w=majority",
            "plum@orchard",
        ),
        ("mongodb://app:swordfish@db.c9akciq32x7.rds.example/inventory?w=majority", "swordfish"),
        ("--dbname inventory --requirepass sword!fish", "sword!fish"),
        ("neo4j/sword!fish", "sword!fish"),
        ("app:swordfish@tcp(db:3306)/inventory", "swordfish"),
        ("{'password': 'swordfish', 'name': 'inventory'}", "swordfish"),
    ] {
        check(secret, &[password], &shown);
    }
    check("https://app:tulip@h.example/", &["app:tulip"], &["tulip", "h.example"]);
}

#[test]
fn a_token_wherever_it_stands() {
    let token = "x9Qm4Lr7Tz2Vb8Nc";
    for secret in
        ["https://hooks.example/services/#", "https://#@errors.example/7", "base64:#", "a,#"]
    {
        check(&secret.replace('#', token), &[token], &["hooks.example/services", "errors.example"]);
    }
}

#[test]
fn a_secret_of_every_format_at_once_stays_small() {
    let middle = "x9Qm".repeat(8_000);
    let secret = format!("a:pw=b:pw=c:pw=d:pw=%25252541{middle}@a;b@c&d@e,f@g");
    let size: usize = varlace_redact::forms(&secret).iter().map(Vec::len).sum();
    assert!(size < 100 * secret.len(), "{size}");
}
