//! A kill or a failed write, at each system call of a command in turn, loses nothing.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;

use crate::sandbox::{Ran, Sandbox, run};

const RENAMES: &str = "rename,renameat,renameat2";
const KILLS: [&str; 5] = ["openat", "write", "fsync", RENAMES, "unlink,unlinkat"];

fn shop() -> Sandbox {
    let shop = Sandbox::shop();
    shop.ok("-e pr-1 apply");
    shop
}

/// Runs `words` with `fault` at its first such call, at its second, and so on. Each time it starts from
/// the same files, and `after` judges what it leaves. Gives how often it was interrupted.
fn interrupt(shop: &Sandbox, words: &str, calls: &str, fault: &str, after: impl Fn(&Ran)) -> usize {
    let files = shop.files();
    let reset = || {
        shop.files().keys().for_each(|path| fs::remove_file(path).unwrap());
        for (path, bytes) in &files {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    };
    for nth in 1..200 {
        let inject = format!("--inject={calls}:{}", fault.replace('#', &nth.to_string()));
        println!("{words} with {inject}");
        let mut strace = shop.program("strace");
        strace.env_remove("LD_LIBRARY_PATH").args(["-o", "/dev/null", &inject, "varlace"]);
        let ran = run(strace.args(words.split(' ')), "");
        assert!(!ran.err.contains("strace:"), "{}", ran.err);
        after(&ran);
        reset();
        if ran.code == Some(0) {
            return nth - 1;
        }
    }
    panic!("{words} never succeeds");
}

fn kill_everywhere(shop: &Sandbox, words: &str, after: impl Fn(&Ran)) {
    let kills = KILLS.map(|calls| interrupt(shop, words, calls, "signal=KILL:when=#", &after));
    assert!(kills.iter().sum::<usize>() > 15, "{words} was killed {kills:?} times");
}

/// The values of the service that was `web`, in both environments, less those that hold a name.
fn secrets(shop: &Sandbox) -> Vec<BTreeMap<String, String>> {
    let name = if shop.ok("graph").out.contains("web") { "web" } else { "app" };
    let preview = if shop.ok("env list").out.contains("pr-1") { "pr-1" } else { "pr-3" };
    let mut all = vec![shop.values(name), shop.values(&format!("{name} -e {preview}"))];
    for values in &mut all {
        values.retain(|key, _| !key.starts_with("VARLACE_") && key != "NEW");
    }
    all
}

/// The secrets are there at once, and after the next write, which also clears up.
fn assert_whole(shop: &Sandbox, before: &[BTreeMap<String, String>]) {
    assert_eq!(secrets(shop), before);
    shop.ok("apply --prune");
    assert_eq!(secrets(shop), before);
    assert_eq!(shop.ok("check").out, "errors: 0, warnings: 0\n");
    for path in shop.files().keys().filter(|path| path.starts_with(shop.path(""))) {
        assert!(!path.ends_with("pending") && path.extension().is_none_or(|end| end != "staged"));
    }
}

#[test]
#[ignore = "needs strace"]
fn every_secret_is_there_afterwards() {
    let shop = shop();
    let before = secrets(&shop);
    for words in [
        "-e pr-2 apply",
        "set web NEW poppy-9023",
        "rename web app",
        "key rotate",
        "env rename pr-1 pr-3",
    ] {
        let after = |_: &Ran| {
            assert_whole(&shop, &before);
            shop.ok("-e pr-2 apply");
        };
        kill_everywhere(&shop, words, after);
        for calls in ["write", "fsync", RENAMES] {
            assert!(interrupt(&shop, words, calls, "error=ENOSPC:when=#", after) > 0);
        }
    }
}

#[test]
#[ignore = "needs strace"]
fn a_full_disk_is_reported_as_it_was() {
    let shop = shop();
    let files = shop.files();
    for calls in ["write", "fsync", RENAMES] {
        // Once, and then for good.
        interrupt(&shop, "rename web app", calls, "error=ENOSPC:when=#", |ran| {
            assert_eq!(ran.code != Some(0), files == shop.files(), "{}", ran.err);
        });
        interrupt(&shop, "rename web app", calls, "error=ENOSPC:when=#+", |ran| {
            let says_so = ran.code == Some(0) || ran.err.contains("the files have the change");
            assert_eq!(says_so, !shop.ok("graph").out.contains("web"), "{}", ran.err);
        });
    }
}

#[test]
#[ignore = "needs strace"]
fn an_edit_after_a_kill_leaves_all_or_none() {
    let shop = shop();
    let before = secrets(&shop);
    kill_everywhere(&shop, "rename web app", |_| {
        shop.append("# a comment");
        assert_whole(&shop, &before);
        assert!(shop.read("varlace.toml").ends_with("# a comment\n"));
    });
}

#[test]
#[ignore = "needs strace and git"]
fn what_git_has_reset_is_not_written_on_another_branch() {
    let shop = shop().in_git();
    shop.git("branch other");
    kill_everywhere(&shop, "rename web app", |_| {
        let status = shop.git("status --porcelain").out;
        assert!(status.lines().all(|line| line.starts_with(" M")), "{status}");
        shop.git("reset --hard");
        shop.git("switch other");
        shop.ok("set worker NEW 1");
        assert_eq!(shop.git("status --porcelain").out, " M .varlace/development.state\n");
        assert_eq!(shop.values("web")["TOKEN"], "tulip-4471");
        shop.git("switch --force main");
    });
}

#[test]
#[ignore = "needs strace and git"]
fn a_moved_state_stays_when_git_has_put_an_older_one_in_its_place() {
    let project = Sandbox::starter("").in_git();
    project.ok("-e production set web TOKEN poppy-9023");
    let moved = Cell::new(0);
    kill_everywhere(&project, "env rename production live", |_| {
        if project.path(".varlace/production.state").exists()
            || project.read("varlace.toml").contains("live")
        {
            return;
        }
        assert!(project.ok("check").err.contains("warning[cut_off]"));
        project.git("checkout HEAD -- .varlace/production.state");
        project.ok("set web WORKERS 4");
        assert!(project.read(".varlace/live.state").contains("web TOKEN set"));
        project.refuses("check", "unused_state");
        moved.set(moved.get() + 1);
    });
    assert!(moved.get() > 0);
}
