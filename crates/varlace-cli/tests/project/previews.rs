//! `apply --from` says what it leaves out, and nothing runs without it.

use crate::sandbox::Sandbox;

fn staging() -> Sandbox {
    let project = Sandbox::starter("[environments.staging]\n[environments.'pr-*']");
    for words in ["apply", "set web TOKEN poppy-9023", "set web AUTH ${{TOKEN}}"] {
        project.ok(&format!("-e staging {words}"));
    }
    project
}

#[test]
fn a_secret_that_is_left_out_is_required_and_named() {
    let project = staging();
    project.ok("-e staging set web SESSION_KEY aster-1188");
    let told = project.ok("-e pr-7 apply --from staging").err;
    assert!(told.contains("are required here: web.TOKEN;"), "{told}");
    assert!(told.contains("the config's value here: web.SESSION_KEY;"), "{told}");
    project.refuses("-e pr-7 run web -- true", "unset");
    project.refuses("check", "unset");
    assert!(project.ok("-e pr-7 set web TOKEN 12").err.contains("as a secret"));
    project.ok("-e pr-7 apply --from staging");
    let values = project.values("web -e pr-7");
    assert_eq!((&*values["AUTH"], values["SESSION_KEY"].len()), ("12", 48));
}

#[test]
fn a_value_of_the_config_satisfies_what_was_left_out() {
    let project = staging();
    project.ok("-e pr-7 apply --from staging");
    project.append("env.TOKEN = 'sandbox'");
    assert_eq!(project.values("web -e pr-7")["AUTH"], "sandbox");
}

#[test]
fn a_copy_that_has_gone_stale_is_named() {
    let (project, words) = (staging(), "-e pr-7 apply --from staging --copy-secrets");
    project.ok(words);
    assert_eq!(project.ok(words).err, "pr-7 is up to date.\n");
    project.ok("-e staging set web TOKEN aster-1188");
    let told = project.ok(words).err;
    assert!(
        told.contains("web.TOKEN") && told.contains("--overwrite") && !told.contains("up to date")
    );
    assert_eq!(project.values("web -e pr-7")["TOKEN"], "poppy-9023");
    project.ok(&format!("{words} --overwrite"));
    assert_eq!(project.values("web -e pr-7")["TOKEN"], "aster-1188");
}

#[test]
fn a_source_with_nothing_to_copy_is_named() {
    let project = staging();
    project.refuses("-e pr-7 apply --from pr-99", "no_state");
    assert!(project.ok("-e pr-7 apply --from production").err.contains("no values of `set`"));
}
