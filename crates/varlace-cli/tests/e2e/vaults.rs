//! Outside values from a real Vault, and from the real `aws` against moto.

use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use crate::output;
use crate::sandbox::{Ran, Sandbox, run};
use crate::servers::{free_port, wait_until};

const AWKWARD: &str = "pa$$ \"word\"\n${{ X }} é\n";

/// A user with a server of their own, and a home that has no other login.
struct User {
    sandbox: Sandbox,
    server: Child,
    variables: Vec<(&'static str, String)>,
}

impl User {
    fn start(server: &str, variables: Vec<(&'static str, String)>, port: u16) -> Self {
        let sandbox = Sandbox::with("project = 'shop'\n[services.web.env]\n");
        let mut words = server.split(' ');
        let mut command = sandbox.program(words.next().unwrap());
        command
            .args(words)
            .env("HOME", sandbox.0.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let server = command.spawn().unwrap_or_else(|error| panic!("cannot run {server}: {error}"));
        let user = Self { sandbox, server, variables };
        wait_until("the server", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        user
    }

    fn command(&self, words: &str) -> Command {
        let mut words = words.split(' ');
        let mut command = self.sandbox.program(words.next().unwrap());
        command.args(words).env("HOME", self.sandbox.0.path());
        let is_login = |name: &str| name.starts_with("AWS_") || name.starts_with("VAULT_");
        for (name, _) in std::env::vars().filter(|(name, _)| is_login(name)) {
            command.env_remove(name);
        }
        command.envs(self.variables.clone());
        command
    }

    fn get(&self, address: &str) -> Ran {
        let config = format!("project = 'shop'\nservices.web.env.A = {{ from = '{address}' }}");
        self.sandbox.write("varlace.toml", config);
        run(&mut self.command("varlace get web A"), "")
    }

    fn assert_refused(&self, address: &str, why: &str) {
        let said = self.get(address).failed("not_fetched").err;
        assert!(said.contains(why) && !said.contains("history"), "{said}");
    }

    fn assert_not_on_disk(&self, secret: &str) {
        for (path, bytes) in self.sandbox.files() {
            assert!(!String::from_utf8_lossy(&bytes).contains(secret), "{path:?}");
        }
    }
}

impl Drop for User {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

#[test]
#[ignore = "needs vault"]
fn values_come_from_vault() {
    let port = free_port();
    let server = format!(
        "vault server -dev -dev-no-store-token -dev-root-token-id=root -dev-listen-address=127.0.0.1:{port}"
    );
    let login =
        vec![("VAULT_ADDR", format!("http://127.0.0.1:{port}")), ("VAULT_TOKEN", "root".into())];
    let mut user = User::start(&server, login, port);
    wait_until("Vault's engine", || {
        run(&mut user.command("vault kv put secret/gone a=b"), "").code == Some(0)
    });
    output(&mut user.command("vault kv delete secret/gone"));
    output(&mut user.command("vault secrets enable -path=old kv"));
    let fields = serde_json::json!({ "key": "tulip-4471", "odd": AWKWARD, "port": 5432, "list": [{ "a": "\\\" b" }], "data": "d", "metadata": "m" });
    for path in ["secret/prod/stripe", "old/stripe"] {
        run(&mut user.command(&format!("vault kv put {path} -")), fields.to_string()).ok();
        for (field, value) in
            [("odd", AWKWARD), ("port", "5432"), ("list", r#"[{"a":"\\\" b"}]"#), ("data", "d")]
        {
            assert_eq!(user.get(&format!("vault:{path}#{field}")).ok().out, format!("{value}\n"));
        }
        user.assert_refused(&format!("vault:{path}#none"), "no field `none`");
    }
    user.assert_refused("vault:secret/none#key", "No value found");
    user.assert_refused("vault:secret/gone#a", "is deleted");

    user.get("vault:secret/prod/stripe#key").ok();
    assert_eq!(output(&mut user.command("varlace run web --mask -- printenv A")), "***\n");
    output(&mut user.command("vault kv patch secret/prod/stripe key=poppy-4471"));
    assert_eq!(
        output(&mut user.command("varlace run web --no-mask -- printenv A")),
        "poppy-4471\n"
    );
    user.assert_not_on_disk("-4471");

    user.variables.push(("VAULT_TOKEN", "expired".into()));
    user.assert_refused("vault:secret/prod/stripe#key", "permission denied");
}

#[test]
#[ignore = "needs aws and moto"]
fn values_come_from_aws() {
    let port = free_port();
    let login = vec![
        ("AWS_ENDPOINT_URL", format!("http://127.0.0.1:{port}")),
        ("AWS_EC2_METADATA_DISABLED", "true".into()),
        ("AWS_ACCESS_KEY_ID", "test".into()),
        ("AWS_SECRET_ACCESS_KEY", "test".into()),
        ("AWS_DEFAULT_REGION", "us-east-1".into()),
    ];
    let user = User::start(&format!("moto_server -H 127.0.0.1 -p {port}"), login, port);
    let create = |options: &str, secret: &str| {
        let words = format!("aws secretsmanager create-secret --query=ARN --output=text {options}");
        output(user.command(&words).arg(secret)).trim().to_owned()
    };
    create("--name=prod/odd --secret-string", AWKWARD);
    create("--name=prod/db --secret-string", r#"{"password": "tulip-4471", "rate": 1.10}"#);
    create("--name=bytes --secret-binary", "AAEC");
    let far = create("--name=far --region=eu-west-1 --secret-string", "poppy-4471");
    user.sandbox.write("../.aws/config", "[default]\ncli_history = enabled\noutput = table\n");

    for (address, value) in [
        ("prod/odd", AWKWARD),
        ("prod/db#password", "tulip-4471"),
        ("prod/db#rate", "1.10"),
        (&far, "poppy-4471"),
    ] {
        assert_eq!(user.get(&format!("aws:{address}")).ok().out, format!("{value}\n"));
    }
    user.assert_refused("aws:none", "ResourceNotFoundException");
    user.assert_refused("aws:prod/odd#key", "no JSON object");
    user.assert_refused("aws:bytes", "binary");
    user.assert_not_on_disk("-4471");
}
