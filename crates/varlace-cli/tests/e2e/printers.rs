//! No secret gets through the programs that really print them.

use crate::sandbox::{Sandbox, succeed};

/// Each has `Tr0ub` and `horse9`, and neither may show.
const PASSWORDS: [&str; 11] = [
    "Tr0ub'dor-horse9",
    "Tr0ub$dor-horse9",
    r"Tr0ub\dor-horse9",
    r"Tr0ub\nor-horse9",
    "Tr0ub\"dor-horse9",
    "Tr0ub&dor-horse9",
    "Tr0ub<dor-horse9",
    "Tr0ubédor-horse9",
    "Tr0ub+dor/horse9==",
    "Tr0ub$$'é\"\\&<%41 horse9",
    "Tr0ub is a phrase of so many words that a printer of YAML folds it, and then folds it once \
     more, since it goes on for well over two lines of eighty columns before it ends in horse9",
];

const GSON: &str = r#"class Print { public static void main(String[] none) {
  System.out.println(new com.google.gson.Gson().toJson(System.getenv().entrySet().stream()
    .filter(entry -> entry.getKey().startsWith("PW")).map(entry -> entry.getValue()).toList()));
} }"#;
const DOTNET: &str = r#"for n in 0 .. 10 do
  printfn "%s" (System.Text.Json.JsonSerializer.Serialize(System.Environment.GetEnvironmentVariable($"PW{n}")))"#;

fn project(secrets: &[(String, String)]) -> Sandbox {
    let project = Sandbox::with("project = 'p'\n[services.web]");
    for (key, secret) in secrets {
        succeed(&mut project.varlace(&format!("set web {key}")), secret);
    }
    project
}

/// What a script prints on both streams under `run`.
fn printed(project: &Sandbox, flag: &str, script: &str) -> String {
    let mut command = project.varlace(&format!("run web {flag} -- bash -ec"));
    let ran = succeed(command.arg(script).env("LC_ALL", "C.UTF-8"), "");
    ran.out + &ran.err
}

/// The script prints each of `pieces`, and none of them once it is masked.
#[track_caller]
fn check(project: &Sandbox, script: &str, pieces: &[&str]) {
    let bare = printed(project, "--no-mask", script);
    let masked = printed(project, "--mask", script);
    for piece in pieces {
        assert!(bare.contains(piece), "{script} does not print {piece}: {bare}");
        assert!(!masked.contains(piece), "{script} lets {piece} through: {masked}");
    }
}

#[test]
#[ignore = "needs bash, jq, node, python3 with PyYAML, docker-compose, java with Gson, and dotnet"]
fn a_password_with_marks() {
    let secrets: Vec<_> =
        (0..).zip(PASSWORDS).map(|(n, it)| (format!("PW{n}"), it.into())).collect();
    let project = project(&secrets);
    project.write("compose.yaml", "services: { web: { image: none, env_file: web.env } }");
    project.write("web.env", project.ok("resolve web --format dotenv").out);
    project.write("Print.java", GSON);
    project.write("print.fsx", DOTNET);
    let each =
        |script: &str| format!("for key in PW{{0..10}}; do export S=${{!key}}; {script}; done");
    let node = |code: &str| each(&format!("node -p 'const s = process.env.S; {code}'"));
    let python = |code: &str| {
        let imports = "import html, os, shlex, xml.sax.saxutils as sax, yaml";
        each(&format!("python3 -c '{imports}; s = os.environ[\"S\"]; print({code})'"))
    };
    for script in [
        each("(set -x; : \"$S\")"),
        each("(LC_ALL=C; set -x; : \"$S\")"),
        each("printf '%q\\n' \"$S\"; LC_ALL=C printf '%q\\n' \"$S\""),
        each("jq -n 'env.S | ., @html, @uri, @sh, ([.] | @csv), tojson'; jq -aCn env.S"),
        each("echo \"$S\" | grep --color=always -e '[dn]or' -e phrase -e 41"),
        "export -p; sh -c 'export -p'".into(),
        "docker-compose config; docker-compose config --format json".into(),
        "for f in json shell dotenv docker; do varlace resolve web --format $f; done".into(),
        node("[{ s }, encodeURI(s), escape(s), JSON.stringify(JSON.stringify(s))]"),
        python("repr(s), ascii(s), s.encode(), shlex.quote(s)"),
        python("html.escape(s), sax.escape(s), sax.quoteattr(s), s.encode(\"ascii\", \"xmlcharrefreplace\")"),
        python("yaml.dump({\"k\": s}), yaml.dump([s], default_style=\"\\\"\"), yaml.dump(s, allow_unicode=True)"),
        "java -cp \"${GSON_JAR:-/usr/share/java/gson.jar}\" Print.java".into(),
        "DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 dotnet fsi print.fsx".into(),
    ] {
        check(&project, &script, &["Tr0ub", "horse9"]);
    }
    // `Tr0`, in base64.
    check(&project, "varlace resolve web --format kubernetes", &["VHIw"]);
}

#[test]
#[ignore = "needs bash, jq, node and python3"]
fn a_service_accounts_key() {
    let mut draws = varlace::eval::Draws::from_seed(4);
    let alphabet = format!("{}+/", varlace::eval::ALPHANUMERIC);
    let lines: Vec<String> = [64, 64, 64, 24].map(|length| draws.text(length, &alphabet)).into();
    let key =
        format!("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n", lines.join("\n"));
    let account =
        serde_json::json!({ "type": "service_account", "enabled": true, "private_key": key });
    let windows =
        lines.iter().flat_map(|line| (0..=line.len() - 8).filter_map(|at| line.get(at..at + 8)));
    let windows: Vec<&str> = windows.collect();
    for secret in [format!("{account}"), format!("{account:#}")] {
        let project = project(&[("S".into(), secret)]);
        for script in [
            "echo \"$S\" | jq .; echo \"$S\" | jq -cS .; echo \"$S\" | jq -C .",
            "echo \"$S\" | jq -r .private_key | sed 's/^/web | /'",
            "node -e 'console.log({ a: process.env.S }, JSON.parse(process.env.S))'",
            "python3 -c 'import os, json; s = os.environ[\"S\"]; print(repr(s), json.loads(s))'",
        ] {
            check(&project, script, &windows);
        }
        let harmless = "  \"enabled\": true,\nsigned in as a service_account\n";
        assert_eq!(printed(&project, "--mask", &format!("printf '{harmless}'")), harmless);
    }
}

#[test]
#[ignore = "needs bash and node"]
fn a_secret_inside_a_secret() {
    let secrets = [
        ("HEADER", "Bearer tok_0123456789abcdef"),
        ("DSN", "host=db user=app password=Sup3rS3cretPw"),
        ("URL", "https://app:made up-login9@h.example/"),
    ];
    let project = project(&secrets.map(|(key, secret)| (key.into(), secret.into())));
    check(&project, "echo ${HEADER#* } ${DSN##*=}", &["tok_0123", "Sup3rS3c"]);
    let script = "node -p 'btoa(`app:made up-login9`) + encodeURI(` made up-login9`)'";
    check(&project, script, &["hZGUgdXAt", "login9"]);
}

#[test]
#[ignore = "needs bash"]
fn a_draw_that_is_wrapped_or_cut_off() {
    let shop = Sandbox::shop();
    // Every place of the wrap within the draw, and every alignment.
    for before in 8..58 {
        let script = format!("printf '%{before}s%s' '' \"$SESSION_KEY\" | base64");
        let masked = printed(&shop, "--mask", &script);
        let left = masked.replace("ICAg", "").replace(['\n', '='], "");
        assert!(left.contains("***") && left.len() <= "ICB***x".len(), "{before}: {masked}");
    }
    let killed = "exec 2>/dev/null; sh -c 'printf %.47s \"$SESSION_KEY\"; kill -9 $$' || true";
    assert_eq!(printed(&shop, "--mask", killed), "***");
}
