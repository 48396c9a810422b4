//! Python's own libraries accept the example backend's tokens, hash and random values.

use std::process::Command;

use serde_json::json;

use crate::sandbox::{Sandbox, succeed};

const VERIFY: &str = r#"
import base64, bcrypt, hashlib, json, jwt, sys, uuid
now, old = json.load(sys.stdin)

key = now["rest"]["PGRST_JWT_SECRET"]
assert len(bytes.fromhex(key)) == 32
for service, name, role in [("web", "ANON_KEY", "anon"), ("dashboard", "SERVICE_ROLE_KEY", "service_role")]:
    assert jwt.decode(now[service][name], key, algorithms=["HS256"], issuer="backend")["role"] == role
    try:
        jwt.decode(old[service][name], key, algorithms=["HS256"])
        sys.exit("a token from before the rotation verifies")
    except jwt.InvalidSignatureError:
        pass

hashed = now["proxy"]["BASIC_AUTH"].removeprefix("admin:").encode()
assert now["proxy"] == old["proxy"] and hashed.startswith(b"$2b$10$")
assert bcrypt.checkpw(now["admin"]["PASSWORD"].encode(), hashed) and not bcrypt.checkpw(b"tulip", hashed)

identity = uuid.UUID(now["dashboard"]["INSTANCE_ID"])
assert (identity.version, identity.variant) == (4, uuid.RFC_4122)
assert len(base64.b64decode(now["dashboard"]["SECRET_KEY_BASE"], validate=True)) == 48

more = now["more"]
text = more["TEXT"].encode()
assert len(text) == 72 and bcrypt.checkpw(text, more["HASH"].encode())
assert not bcrypt.checkpw(text[:71] + b"!", more["HASH"].encode())
assert more["SHA"] == hashlib.sha256(text).hexdigest() and more["HEX"] == text.hex()
assert base64.urlsafe_b64decode(more["URL"]) == text[:70]
assert jwt.decode(more["TOKEN"], text, algorithms=["HS256"]) == {"name": "é\n", "a": {"b": 1}}
print("verified")
"#;

const MORE: &str = r#"
[services.more.env]
SHORT = 'é日本😀?>?>?>$$ "x" 4471 and then some. more text to make seventy'
TEXT = "${{ SHORT }}.."
HASH = "${{ TEXT | bcrypt(4) }}"
SHA = "${{ TEXT | sha256 }}"
HEX = "${{ TEXT | hex }}"
URL = "${{ SHORT | base64url(padded) }}"
TOKEN = '''${{ '{ "name": "é\n", "a": {"b": 1}}' | jwt(more.TEXT) }}'''
"#;

#[test]
#[ignore = "needs python3 with PyJWT and bcrypt"]
fn one_rotation_gives_the_right_plan_and_tokens_that_verify() {
    let project = Sandbox::with(include_str!("../../examples/backend/varlace.toml"));
    project.append(MORE);
    project.ok("apply");
    let project = project.in_git();
    let all = || {
        let services = ["admin", "dashboard", "more", "proxy", "rest", "web"];
        serde_json::Value::from_iter(
            services.map(|service| (service, json!(project.values(service)))),
        )
    };
    let old = all();
    project.ok("rotate auth JWT_SECRET");
    let plan = project.json("-e development plan");
    assert_eq!(plan["redeploy"], json!([["auth"], ["dashboard", "rest", "web"]]));

    let mut python = Command::new("python3");
    python.args(["-c", VERIFY]).env("PYTHONUTF8", "1");
    assert_eq!(succeed(&mut python, json!([all(), old]).to_string()).out, "verified\n");
}
