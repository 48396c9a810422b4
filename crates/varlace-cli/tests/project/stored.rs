//! State as users have committed it. Never edit the samples.

use std::fs;

use serde_json::{Value, json};
use varlace::seal::{Key, Sealed};

use crate::sandbox::{STATE, Sandbox, succeed};

const KEY_1: &str = include_str!("samples/format-1.test-key");

fn format_1() -> Sandbox {
    let project = Sandbox::with(include_str!("samples/format-1.toml"));
    project.write(STATE, include_str!("samples/format-1.state"));
    succeed(&mut project.varlace("key import"), KEY_1);
    project
}

#[test]
fn state_of_format_1_opens() {
    let project = format_1();
    let expected: Value = include_str!("samples/format-1.json").parse().unwrap();
    assert_eq!(json!(project.values("web")), expected);
    let before = project.files();
    project.ok("apply");
    assert!(before == project.files());
}

#[test]
fn two_branches_move_format_1_on_alike() {
    let lead = format_1().in_git();
    let (dev, mut expected) = (lead.cloned(), lead.values("web"));
    assert!(lead.ok("set web A 1").err.contains("must upgrade"));
    assert!(!lead.ok("set web B 1").err.contains("must upgrade"));
    dev.job(KEY_1, "set web C 1").ok();
    let others = |user: &Sandbox| {
        let is_new = |line: &&str| {
            ["web A ", "web B ", "web C "].iter().any(|start| line.starts_with(start))
        };
        Vec::from_iter(user.read(STATE).lines().filter(|line| !is_new(line)).map(str::to_owned))
    };
    assert_eq!(others(&lead), others(&dev));
    assert!(lead.read(STATE).starts_with("varlace state 2\nkey 8981a61a0b0813a9\n"));
    let plan: Value = lead.job("", "-e development plan --json").out.parse().unwrap();
    assert_eq!(plan["differences"].as_array().unwrap().len(), 2);

    lead.commit();
    dev.commit();
    lead.merge(&dev);
    expected.extend(["A", "B", "C"].map(|key| (key.to_owned(), "1".to_owned())));
    assert_eq!(lead.values("web"), expected);
}

/// A line as the first release wrote it.
fn old_line(key: &Key, name: &str, value: &str) -> String {
    let label = format!("{name} set");
    format!("{label} {}\n", Sealed::new(&value, key, &["development", &label]).unwrap())
}

#[test]
fn a_branch_in_format_1_merges_into_format_2() {
    let lead = format_1().in_git();
    let (old, key) = (lead.cloned(), KEY_1.parse().unwrap());
    lead.ok("key rotate");
    let line = crate::members::line_of(&old, "* MODE");
    old.edit(STATE, &line, old_line(&key, "* MODE", "${{ db.REDIS_PASSWORD }}").trim());
    lead.commit();
    old.commit();
    lead.merge(&old);
    assert_eq!(lead.values("web")["MODE"], lead.values("db")["REDIS_PASSWORD"]);
    assert!(lead.ok("check").err.contains("warning[outdated_line]"));
    lead.ok("apply");
    assert!(lead.read(STATE).contains("* MODE set plain uses=db.REDIS_PASSWORD"));
}

#[test]
fn a_rename_in_format_1_does_not_bring_a_stale_value_back() {
    let (lead, key) =
        (Sandbox::with("project = 'p'\nservices.web = {}\n"), KEY_1.parse::<Key>().unwrap());
    let state = |name: &str| {
        format!("varlace state 1\nkey {}\n\n{}", key.id(), old_line(&key, name, "tulip-4471"))
    };
    lead.write(STATE, state("web TOKEN"));
    succeed(&mut lead.varlace("key import"), KEY_1);
    let lead = lead.in_git();
    let old = lead.cloned();
    old.edit("varlace.toml", "web", "app");
    old.write(STATE, state("app TOKEN"));
    old.commit();
    lead.ok("set web TOKEN poppy-9023");
    lead.commit();
    assert!(!lead.pull(&old));
    lead.ok("merge --ours web.TOKEN");
    lead.refuses("check", "stranded_value");
    lead.ok("rename web app");
    assert_eq!(lead.values("app")["TOKEN"], "poppy-9023");
}

#[test]
fn format_1_with_two_keys_comes_under_one() {
    let (project, other) = (format_1(), Key::generate().unwrap());
    project.write(STATE, project.read(STATE) + &old_line(&other, "web OTHER", "poppy-9023"));
    assert!(project.ok("check").err.contains("warning[stray_key]"));
    succeed(&mut project.varlace("key import"), &*other.expose());
    assert_eq!(project.ok("key show").out.lines().count(), 2);
    project.ok("set web A 1");
    assert_eq!(project.job(KEY_1, "get web OTHER").ok().out, "poppy-9023\n");
}

#[test]
fn state_of_format_2_opens() {
    let project = Sandbox::with(include_str!("samples/format-2.toml"));
    project.write(STATE, include_str!("samples/format-2.state"));
    project.write(".varlace/pr-1.state", include_str!("samples/format-2.preview"));
    fs::create_dir_all(project.keys()).unwrap();
    let identity = include_str!("samples/format-2.test-identity");
    fs::write(project.keys().with_file_name("identity"), identity).unwrap();
    let expected: Value = include_str!("samples/format-2.json").parse().unwrap();
    for name in ["development", "pr-1"] {
        assert_eq!(json!(project.values(&format!("site -e {name}"))), expected[name]);
    }
    let before = project.files();
    project.ok("apply");
    assert!(before == project.files());
    assert_eq!(crate::members::members(&project), ["lead"]);
    assert!(
        project
            .ok("check")
            .err
            .contains("site.TYPED can still be opened by a former member: leaver")
    );
}

#[test]
fn local_values_of_format_1_open() {
    let project = Sandbox::with(include_str!("samples/local-1.toml"));
    project.write(".varlace/.development.local", include_str!("samples/local-1.local"));
    fs::create_dir_all(project.keys()).unwrap();
    let key = include_str!("samples/local-1.test-key");
    fs::write(project.keys().with_file_name("local-key"), key).unwrap();
    let values = project.values("web");
    assert_eq!(values["URL"], "https://example.com/fast");
    assert_eq!(values["PAIR"], "é tulip-4471:XAMxhW2jYRQ8fBM4");
    assert!(!project.ok("resolve web").out.contains("tulip-4471"));
}
