//! A variable with `file = true` is a private file for just as long as its command runs.

use crate::processes::{HELPERS, WAYS_TO_RUN};
use crate::sandbox::{Sandbox, run, succeed};

const KEY: &str = "line one of a key\nline two of a key\n";

/// What a script prints, without masking and with it. The folder for the files must be empty after each.
#[track_caller]
fn both_print(script: &str, expected: &str) {
    for way in WAYS_TO_RUN {
        let user = Sandbox::starter(
            "[environments.development.env]\nKEY = { required = true, file = true }\nCOPY = '${{ KEY }}'",
        );
        succeed(&mut user.varlace("set --shared KEY"), format!("{KEY}\n"));
        user.write("key", KEY);
        std::fs::create_dir(user.path("private")).unwrap();
        let mut command = user.program("timeout");
        command.args(["60", "bash", "-c", &format!("{HELPERS}{script}")]);
        let ran = run(command.env("RUN", way).env("XDG_RUNTIME_DIR", user.path("private")), "");
        assert_eq!((ran.out.as_str(), ran.code), (expected, Some(0)), "{way}: {}", ran.err);
        assert_eq!(std::fs::read_dir(user.path("private")).unwrap().count(), 0, "{way}");
    }
}

#[test]
#[ignore = "needs bash"]
fn it_is_private_whole_and_gone_afterwards() {
    let command = r#"bash -c 'cmp key "$KEY" && cmp key <(printf %s "$COPY") && stat -c %a "$KEY" "${KEY%/*}"; exit 7'"#;
    both_print(&format!("umask 0; $RUN {command}; echo $?"), "600\n700\n7\n");
    both_print("$RUN no-such-program 2>/dev/null; echo $?", "127\n");
}

#[test]
#[ignore = "needs bash and procps"]
fn it_is_gone_however_the_run_ends() {
    let start = r#"set -m; $RUN sh -c 'echo $$ >pid; exec sleep 60' & await pid; ls private/*"#;
    let swept = "gone $(cat pid); while [ -n \"$(ls private)\" ]; do sleep 0.02; done";
    for end in ["kill -TERM $!", "kill -KILL $!", "kill -KILL -- -$!", "kill -KILL $(cat pid)"] {
        both_print(&format!("{start}; {end}; {swept}"), "KEY\n");
    }
}
