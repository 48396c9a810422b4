//! `varlace compose`.

use super::{DATABASES, composed, moved_in};
use crate::sandbox::{Sandbox, succeed};

#[test]
#[ignore = "needs docker-compose"]
fn containers_get_what_varlace_has_now_and_not_what_the_files_had() {
    let (user, _) = moved_in(&[("compose.yaml", DATABASES)], &[]);
    let odd = "a'\"\\ $b ${c} #\r\n\u{7f}\u{85}\u{2028}\u{feff}é🌷: ";
    succeed(&mut user.varlace("set --local celery-worker ODD"), odd);
    user.ok("rotate main-db MYSQL_PASSWORD --force");
    let password = &user.values("main-db")["MYSQL_PASSWORD"];
    let services = composed(&user, "");
    let worker = &services["celery_worker"]["environment"];
    assert_eq!(services["main_db"]["environment"]["MYSQL_PASSWORD"], **password);
    assert_eq!(worker["DB_PASSWORD"], **password);
    assert_eq!(worker["ODD"], odd.replace('$', "$$"));
    assert!(worker["PORT"].is_null() && worker["VARLACE_SERVICE_NAME"].is_null());

    let ran = user.ok("compose --mask config");
    assert!(
        ran.err.contains("varlace's win: celery-worker.DB_PASSWORD, main-db.MYSQL_PASSWORD\n"),
        "{}",
        ran.err
    );
    let log = ran.out;
    assert!(log.contains("DB_PASSWORD: ***") && !log.contains(password) && !log.contains("4471"));
    user.append("[environments.production]");
    user.refuses("-e production compose config", "unset");
}

#[test]
#[ignore = "needs docker-compose"]
fn it_lays_its_file_over_those_that_compose_would_read() {
    let user = Sandbox::of_files(&[
        (
            "deploy/stack.yml",
            "services: { vars: { image: app, environment: [A=old], volumes: ['${HOME}/a:/a'] } }",
        ),
        ("more.yml", "services: { added: { image: app, environment: [B=own] } }"),
    ]);
    let told = user.ok("init --from deploy/stack.yml").err;
    assert!(told.contains("`varlace compose -f deploy/stack.yml up`"), "{told}");
    assert!(!user.read("varlace.toml").contains("HOME"));
    user.ok("set vars-2 A new");
    user.refuses("compose config", "compose");
    for options in
        ["-f deploy/stack.yml -f more.yml", "--dry-run -p name --file=deploy/stack.yml -fmore.yml"]
    {
        let services = composed(&user, options);
        assert_eq!(
            [&services["vars"]["environment"]["A"], &services["added"]["environment"]["B"]],
            ["new", "own"]
        );
    }
    let mut listed = user.varlace("compose --mask config");
    let ran = succeed(listed.env("COMPOSE_FILE", "deploy/stack.yml:more.yml"), "");
    assert!(ran.out.contains("A: new") && ran.err.contains("gives them: added"), "{}", ran.err);
}

#[test]
#[ignore = "needs docker-compose"]
fn an_outside_value_is_fetched_once_for_all_containers() {
    let user = Sandbox::with(
        "project = 'p'\nenv.TOKEN = { from = 'mine:token' }\nservices = { web = {}, job = {} }",
    );
    user.write("compose.yaml", "services: { web: { image: app }, job: { image: app } }");
    user.stand_in("varlace-provider-mine", "echo asked >> asked; echo tulip-4471");
    let services = composed(&user, "");
    for name in ["web", "job"] {
        assert_eq!(services[name]["environment"]["TOKEN"], "tulip-4471");
    }
    assert_eq!(user.read("asked"), "asked\n");
}

#[test]
#[ignore = "needs docker-compose"]
fn it_looks_for_the_files_in_the_project_directory() {
    let user = Sandbox::of_files(&[
        ("varlace.toml", "project = 'p'"),
        ("compose.yaml", "services: { outer: { image: app } }"),
        ("deploy/compose.yaml", "services: { inner: { image: app } }"),
    ]);
    for option in ["--project-directory deploy", "--project-directory=deploy"] {
        let words = format!("{option} config --services");
        let own = succeed(user.program("docker-compose").args(words.split(' ')), "").out;
        assert_eq!([own, user.ok(&format!("compose {words}")).out], ["inner\n"; 2]);
    }
}
