//! What is plainly harmless, and what is not. The values are made up, and model-labelled.

use varlace_redact::is_harmless;

#[track_caller]
fn check(variables: &str, expected: bool) {
    let rows = variables.lines().filter_map(|line| line.trim().split_once('='));
    let wrong: Vec<_> = rows.filter(|(key, value)| is_harmless(key, value) != expected).collect();
    assert_eq!(wrong, []);
}

#[test]
fn switches_are_harmless_under_any_key() {
    check(
        "AUTH_ENABLED=true\nDB_PASSWORD=null\nAPI_KEY=\nSECRET=False\nSKIP_AUTH=1\nTOKEN_MODE=1\nKEY_FILE=0",
        true,
    );
}

#[test]
fn a_key_counts_by_its_whole_words() {
    check(
        "FREE_SHIPPING=25
        BYPASS_PROXY=local
        KEYCLOAK_REALM=staff
        AUTHOR=ada
        TOKENIZER=simple
        PASSENGER_COUNT=4
        VALKEY_PORT=6379",
        true,
    );
    check(
        "PGPASSWORD=lilac
        db_pw=12
        apiKey=lilac
        SMTP2PASS=lilac
        DOOR_PIN=9023
        API_KEYS=a,b
        PASSWORD_USER=lilac
        SECRET_KEY_BASE=lilac
        BASIC_AUTH=lilac
        INVITE_CODE=9023",
        false,
    );
}

#[test]
fn a_setting_about_a_secret_must_have_its_shape() {
    check(
        "TOKEN_TTL=90 days
        PASSWORD_MIN_LENGTH=10
        MAX_TOKENS=8192
        SSH_KEY_FILE=~/.ssh/id_ed25519
        TOKEN_ENDPOINT=https://id.example/oauth2/token
        API_KEY_HEADER=X-Api-Key
        TOKEN_ALGORITHM=HS256
        MAIL_ENCRYPTION=tls
        SMTP_AUTH=login
        SSL_KEY_STORE=classpath:keystore.p12
        SSL_KEY_STORE_TYPE=PKCS12
        COUNTRY_CODE=DE",
        true,
    );
    check("TOKEN_TTL=lilac\nKEY_FILE=lilac\nTOKEN_URL=lilac\nKEY_HEADER=lilac-9023", false);
}

#[test]
fn ordinary_settings_are_harmless() {
    check(
        "DB_USER=postgres
        PGDATABASE=shop_main
        TZ=America/Argentina/Buenos_Aires
        SITE_TITLE=Ada's Corner Shop
        MAIL_FROM=Shop <orders@shop.example>
        DB_IMAGE=postgres:18-alpine
        RUST_LOG=warn,shop::db=debug
        NODE_OPTIONS=--max-old-space-size=4096
        JAVA_OPTS=-Xms256m -XX:+UseG1GC
        MAX_UPLOAD_BYTES=10485760000
        A=https://a.example,http://[::1]:8080/v1?page=2
        B=postgres://app@db:5432/shop?sslmode=require
        C=10.0.0.0/8
        D=*/5 * * * *
        E=1.2.30
        F=./data/shop.db
        G=production",
        true,
    );
}

#[test]
fn a_credential_is_secret_under_any_key() {
    for key in ["A", "DB_URL", "APP_NAME", "CONNECTION", "KEY_PATH", "TIMEOUT"] {
        for value in [
            "redis://:lilac@cache:6379",
            "rediss://lilac@cache:6379",
            "mysql://app:li/lac@db/shop",
            "https://lilac@errors.example/7",
            "https://maps.example/v1?key=lilac",
            "https://hooks.example/T01/Zk3Jd8Qw1Xv6Bn4M",
            "host=db password=lilac",
            "Server=db;Pwd=lilac",
            "--requirepass lilac",
            "app:lilac",
            "app/lilac@db",
            "Basic lilac",
            r#"{"token":"lilac"}"#,
            "4GT7-Q2ZD-88KM-V5XR",
            "0b7a9d3f-2e48-4c1e-9a10-5c1e0b7a9d3f",
            "/k3Jd8Qw1Xv6Bn4MZk3Jd8Q=",
        ] {
            assert!(!is_harmless(key, value), "{key}={value}");
        }
    }
}

#[test]
fn when_unsure_it_is_secret() {
    check("A=marigolds\nB=lilac-9023\nC=lilac and poppy\nD=90239023\nE=hunter2", false);
}
