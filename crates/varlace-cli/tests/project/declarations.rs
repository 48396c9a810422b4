//! Declarations in a config, its layers and its templates.

use serde_json::json;

use crate::sandbox::{Sandbox, run};

fn project(config: &str) -> Sandbox {
    Sandbox::with(&format!("project = 'p'\n{config}\n"))
}

#[test]
fn a_declaration_holds_for_every_layer_and_for_set() {
    let project = project(
        "[services.web.env]\nWORKERS = { value = 4, type = 'integer', description = 'Processes' }\n\
         [environments.production]\nservices.web.env.WORKERS = '16'",
    );
    assert_eq!(project.values("web")["WORKERS"], "4");
    let told = project.refuses("-e production set web WORKERS many", "wrong_shape");
    assert!(told.contains("web.WORKERS (Processes)"), "{told}");
    project.write(".env", "WORKERS=4.5\n");
    project.refuses("import web .env", "wrong_shape");

    project.edit("varlace.toml", "'16'", "'sixteen'");
    let told = project.refuses("check", "wrong_shape");
    assert!(told.contains("varlace.toml:5") && told.contains("in production"), "{told}");
    project.refuses("-e production run web -- true", "wrong_shape");
    let listed = project.json("-e production list web");
    assert_eq!(listed[0]["declaration"], json!({ "type": "integer", "description": "Processes" }));
}

#[test]
fn the_more_specific_of_required_and_optional_wins() {
    let (required, optional) = ("{ required = true }", "{ optional = true }");
    for base in ["env", "services.web.env"] {
        for layer in ["env", "services.web.env"] {
            for (weaker, stronger) in
                [(required, optional), (optional, required), ("'dev'", optional)]
            {
                let project = project(&format!(
                    "services.web.port = 80\n{base}.DSN = {weaker}\n[environments.production]\n{layer}.DSN = {stronger}"
                ));
                if stronger == required {
                    project.refuses("-e production resolve web", "unset");
                    assert!(!project.values("web").contains_key("DSN"));
                } else {
                    assert!(
                        !project.values("web -e production").contains_key("DSN"),
                        "{base} {layer}"
                    );
                }
                project.ok("-e production set --shared DSN live");
                assert_eq!(project.values("web -e production")["DSN"], "live");
            }
        }
    }
}

#[test]
fn a_table_without_a_value_takes_any_other_and_is_else_required() {
    let project = project(
        "env = { LEVEL = 'info', DSN = 'shared' }\n[services.db]\nkind = 'postgres'\n\
         env.POSTGRES_PASSWORD.description = 'Of the owner'\n[services.web]\nport = 80\n[services.web.env]\n\
         LEVEL.one_of = ['info', 1.10]\nPORT.type = 'port'\nDSN.optional = true\nKEY.description = 'From the bank'",
    );
    project.ok("apply");
    let told = project.refuses("check", "unset");
    assert!(
        told.contains("KEY (From the bank) is required") && told.contains("set web KEY"),
        "{told}"
    );
    assert!(told.contains("varlace.toml:12"), "{told}");
    for words in ["list", "list web", "explain web KEY"] {
        let shown = project.ok(words).out;
        assert!(shown.contains("(required)") && shown.contains("From the bank"), "{shown}");
    }
    project.write(".env", "KEY=\n");
    assert!(project.ok("import web .env").err.starts_with("Imported 0"));

    project.ok("set web KEY k");
    project.ok("set web LEVEL 1.10");
    let values = project.values("web");
    assert_eq!([&values["LEVEL"], &values["PORT"], &values["DSN"]], ["1.10", "80", "shared"]);
    assert_eq!(project.values("db")["POSTGRES_PASSWORD"].len(), 24);
}

#[test]
fn a_rename_takes_the_declaration_along_and_rewrites_only_the_value() {
    let project = project(
        "[services.api.env]\nN = '4'\nMAYBE = { optional = true }\n[services.web.env]\n\
         A = { value = '${{ api.N }}', type = 'integer' } # kept\n\
         [services.web.env.B]\ndescription = 'of api.N'\nvalue = \"${{ api.MAYBE | default(api.N) }}\"",
    );
    for words in ["api core", "core.N M", "core.MAYBE PERHAPS", "web.A C"] {
        project.ok(&format!("rename {words}"));
    }
    let config = project.read("varlace.toml");
    assert!(
        config.contains("C = { value = '${{ core.M }}', type = 'integer' } # kept"),
        "{config}"
    );
    assert!(
        config.contains("'of api.N'\nvalue = \"${{ core.PERHAPS | default(core.M) }}\""),
        "{config}"
    );
    project.refuses("set core M x", "wrong_shape");
}

#[test]
fn a_wrong_table_is_named_with_its_fix() {
    for (entry, code, fix) in [
        ("A = { descripton = 'x' }", "bad_config", "did you mean description?"),
        ("A = { value = '1', type = 'int' }", "bad_config", "url, port, integer"),
        ("discovery.type = 'single-node'", "bad_config", "a dot in quotes"),
        ("A = { required = true, optional = true }", "bad_config", "both"),
        ("A = { value = '1', required = true }", "bad_config", "only one of"),
        ("A = { required = false }", "bad_config", "optional = true"),
        ("A = { optional = 'yes' }", "bad_config", "without quotes"),
        ("A = { one_of = 'a' }", "bad_config", "varlace.toml:3"),
        ("A = { value = [1] }", "bad_config", "in quotes"),
        ("A = {}", "bad_config", "a value is"),
        ("A = { value = '1', pattern = '(' }", "invalid_declaration", "varlace.toml:3"),
    ] {
        let told = project(&format!("[services.web.env]\n{entry}")).refuses("check", code);
        assert!(told.contains(fix), "{entry}: {told}");
    }
}

#[test]
fn an_outside_value_is_checked_when_it_is_fetched() {
    let project = project("[services.web.env]\nN = { from = 'file:n', type = 'integer' }");
    project.ok("check");
    project.write("bin/varlace-provider-file", "#!/bin/sh\nprintf tulip\n");
    assert_eq!(
        run(project.program("chmod").args(["+x", "bin/varlace-provider-file"]), "").code,
        Some(0)
    );
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let mut get = project.program(env!("CARGO_BIN_EXE_varlace"));
    let told = run(get.env("PATH", path).args(["get", "web", "N"]), "").failed("wrong_shape").err;
    assert!(!told.contains("tulip"), "{told}");
}

#[test]
fn a_template_writes_its_declarations_into_the_config() {
    let project = project("[environments.production]");
    project.write(
        "wiki.toml",
        "[inputs]\nOWNER = { type = 'email', description = 'Gets the alerts' }\nDSN = { optional = true, type = 'url' }\n\
         TOKEN = { secret = true, pattern = 'k_.+' }\n[services.wiki.env]\nOWNER = '${{ inputs.OWNER }}'\n\
         DSN = '${{ inputs.DSN }}'\nTOKEN = '${{ inputs.TOKEN }}'\nTHEME = { value = 'light', one_of = ['light', 'dark'] }\n",
    );
    project.refuses("install wiki.toml --input OWNER=nobody --input TOKEN=k_4471", "wrong_shape");
    project
        .ok("install wiki.toml --input OWNER=ops@example.com --plain OWNER --input TOKEN=k_4471");
    let config = project.read("varlace.toml");
    for line in [
        r#"DSN = { optional = true, type = "url" }"#,
        r#"OWNER = { value = "ops@example.com", type = "email", description = "Gets the alerts" }"#,
        r#"THEME = { value = "light", one_of = ["light", "dark"] }"#,
        r#"TOKEN = { required = true, pattern = "k_.+" }"#,
    ] {
        assert!(config.contains(line), "{config}");
    }
    assert!(!project.values("wiki").contains_key("DSN"));
    project.refuses("-e production set wiki TOKEN tulip", "wrong_shape");
}

#[test]
fn an_example_file_blanks_no_value_with_a_shape() {
    let project = project("[services.web.env]\nWORKERS = { value = 4, type = 'integer' }");
    project.write(".env.example", "WORKERS=\nTHEME=dark\n");
    project.ok("import web .env.example");
    let values = project.values("web");
    assert_eq!((values["WORKERS"].as_str(), values["THEME"].as_str()), ("4", "dark"));
}

#[test]
fn a_check_shows_no_credential_of_the_wrong_shape() {
    let project =
        project("[services.web.env]\nSTRIPE_KEY = { value = 'sk_tulip', pattern = 'pk_.+' }");
    let told = project.refuses("check", "wrong_shape");
    assert!(told.contains("varlace.toml:3") && !told.contains("tulip"), "{told}");
}

#[test]
fn a_preview_does_without_an_optional_secret() {
    let project = project(
        "[services.web.env]\nDSN = { optional = true }\n[environments.staging]\n[environments.'pr-*']",
    );
    project.ok("-e staging set web DSN tulip-4471 --secret");
    let told = project.ok("-e pr-7 apply --from staging").err;
    assert!(told.contains("are optional here: web.DSN;"), "{told}");
    assert!(!project.values("web -e pr-7").contains_key("DSN"));
}

#[test]
fn an_optional_secret_input_stays_secret_and_leaves_no_reference_dangling() {
    let project = project("[environments.production]");
    project.write(
        "wiki.toml",
        "[inputs]\nHOOK = { optional = true, secret = true }\nWORD = { optional = true, secret = true }\n\
         COUNT = { optional = true, default = '4' }\n[services.wiki.env]\nALERT_URL = '${{ inputs.HOOK }}'\n\
         WORD = '${{ inputs.WORD }}'\nHASH = '${{ WORD | sha256 }}'\nCOUNT = '${{ inputs.COUNT }}'\n",
    );
    project.ok("install wiki.toml --input WORD=tulip-4471 --input COUNT=");
    assert!(project.read("varlace.toml").contains("WORD = { required = true }"));
    project.ok("check");
    let values = project.values("wiki");
    assert!(values["COUNT"] == "4" && !values.contains_key("ALERT_URL"));
    let told = project.ok("set wiki ALERT_URL https://alerts.example/room").err;
    assert!(told.contains("as a secret"), "{told}");
}
