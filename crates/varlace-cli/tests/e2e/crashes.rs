//! A kill or a failed write, at each system call of a command in turn, loses nothing.

use std::collections::BTreeMap;
use std::fs;

use crate::sandbox::{Sandbox, run};

/// The values of the service that was `web`, in both environments, less those that hold its name.
fn secrets(shop: &Sandbox) -> Vec<BTreeMap<String, String>> {
    let name = if shop.ok("graph").out.contains("web") { "web" } else { "app" };
    let mut all = vec![shop.values(name), shop.values(&format!("{name} -e pr-1"))];
    all.iter_mut()
        .for_each(|values| values.retain(|key, _| !key.starts_with("VARLACE_") && key != "NEW"));
    all
}

#[test]
#[ignore = "needs strace"]
fn every_secret_is_there_afterwards() {
    let shop = Sandbox::shop();
    shop.ok("-e pr-1 apply");
    let (files, before) = (shop.files(), secrets(&shop));
    for words in ["-e pr-2 apply", "set web NEW poppy-9023", "rename web app", "key rotate"] {
        let mut interrupted = 0;
        let kills = ["openat", "write", "fsync", "renameat,renameat2", "unlink,unlinkat"]
            .map(|calls| (calls, "signal=KILL"));
        for (calls, fault) in kills
            .into_iter()
            .chain(["write", "fsync", "renameat,renameat2"].map(|calls| (calls, "error=ENOSPC")))
        {
            for nth in 1.. {
                shop.files().keys().for_each(|path| fs::remove_file(path).unwrap());
                files.iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
                let inject = format!("--inject={calls}:{fault}:when={nth}");
                let mut strace = shop.program("strace");
                let ran = run(
                    strace
                        .env_remove("LD_LIBRARY_PATH")
                        .args(["-o", "/dev/null", &inject, "varlace"])
                        .args(words.split(' ')),
                    "",
                );
                assert!(!ran.err.contains("strace:"), "{}", ran.err);

                assert_eq!(secrets(&shop), before, "{words} with {inject}");
                shop.ok("-e pr-2 apply");
                assert_eq!(
                    (secrets(&shop), shop.ok("check").out.as_str()),
                    (before.clone(), "errors: 0, warnings: 0\n"),
                    "{words} with {inject}"
                );
                if ran.code == Some(0) {
                    break;
                }
                interrupted += 1;
            }
        }
        assert!(interrupted > 15, "{words} was interrupted {interrupted} times");
    }
}
