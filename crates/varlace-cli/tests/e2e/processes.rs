//! Away from a terminal, a command does the same with masking as without.

use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Ran, Sandbox, run};

pub(crate) const WAYS_TO_RUN: [&str; 2] = ["varlace run web --no-mask --", "varlace run web --"];

/// `await FILE` waits for a file, in the script and in its commands, and `gone PID` for a process's end.
pub(crate) const HELPERS: &str = r#"
await() { until [ -s "$1" ]; do sleep 0.02; done; }
gone() { while ps -o stat= -p "$1" | grep -qv Z; do sleep 0.02; done; }
export -f await
"#;

/// Runs a script without masking and with it. `$RUN` is how to run a command.
fn each_way(script: &str) -> [Ran; 2] {
    WAYS_TO_RUN.map(|way| {
        let shop = Sandbox::shop();
        shop.write("bare", "echo no first line $1");
        std::fs::set_permissions(shop.path("bare"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = shop.program("timeout");
        run(command.args(["60", "bash", "-c", &format!("{HELPERS}{script}")]).env("RUN", way), "")
    })
}

#[track_caller]
fn both_print(script: &str, expected: &str) {
    for (ran, way) in each_way(script).iter().zip(WAYS_TO_RUN) {
        assert_eq!((ran.out.as_str(), ran.code), (expected, Some(0)), "{way}: {}", ran.err);
    }
}

#[test]
#[ignore = "needs bash and /dev/full"]
fn a_failed_write_is_a_failure() {
    for (script, cause) in [
        ("$RUN seq 1000 >/dev/full", "No space left"),
        ("$RUN seq 1000000 >/dev/full", "No space left"),
        ("trap '' XFSZ; ulimit -f 1; $RUN seq 1000 >file", "File too large"),
    ] {
        for ran in each_way(script) {
            assert!(ran.code == Some(1) && ran.err.contains(cause), "{script}: {}", ran.err);
        }
    }
    both_print("(ulimit -c 0 -f 1; $RUN seq 1000 >file) 2>told || grep -c 'File ' told", "1\n");
    both_print("$RUN sh -c 'echo a >&2' 2>/dev/full || echo failed", "failed\n");
}

#[test]
#[ignore = "needs bash and python3"]
fn readers_that_leave_or_lag() {
    both_print("$RUN yes 2>told | head -n 1; echo ${PIPESTATUS[0]}; cat told", "y\n141\n");
    both_print(
        "$RUN sh -c 'exec >&-; exec bash -c \"await seen\"' | (cat; echo so | tee seen)",
        "so\n",
    );
    let unblock = "python3 -c 'import os; os.set_blocking(1, False)'";
    let script = format!("({unblock}; varlace run web -- seq 200000) | (sleep 0.5; tail -n 1)");
    both_print(&script, "200000\n");
}

#[test]
#[ignore = "needs bash"]
fn what_is_ignored_stays_ignored() {
    let command = "bash -c 'echo $$ >pid; await go'";
    let script =
        "& await pid; kill -HUP $! $(cat pid); kill -INT $!; sleep 0.2; echo >go; wait $!; echo $?";
    both_print(&format!("nohup $RUN {command} {script}"), "0\n");
}

#[test]
#[ignore = "needs bash"]
fn a_job_outlives_the_command() {
    let job = "(await go; echo late $TOKEN; echo >done) &";
    let script = format!(
        "$RUN bash -c '{job} printf \"early t\"' >log 2>&1; cat log; echo >go; await done
        until grep -q late log; do sleep 0.02; done; cat log"
    );
    let [bare, masked] = each_way(&script);
    assert_eq!(bare.out, "early tearly tlate tulip-4471\n");
    assert_eq!(masked.out, "early tearly tlate ***\n");
    both_print("$RUN sh -c 'yes & echo $! >pid' >log 2>&1; kill $(cat pid); echo back", "back\n");
}

#[test]
#[ignore = "needs bash"]
fn two_streams_to_one_place_keep_their_order() {
    let command = "sh -c 'for n in $(seq 1 2 2000); do echo $n; echo $((n + 1)) >&2; done'";
    both_print(&format!("$RUN {command} >log 2>&1; seq 2000 | cmp - log"), "");
    both_print(&format!("$RUN {command} 2>&1 | cmp - <(seq 2000)"), "");
}

#[test]
#[ignore = "needs bash and ps"]
fn killing_run_kills_the_command() {
    let command = "sh -c 'echo $$; exec sleep 100'";
    both_print(&format!("$RUN {command} >pid & await pid; kill -9 $!; gone $(cat pid)"), "");
}

#[test]
#[ignore = "needs bash and python3"]
fn it_ends_as_the_command_does() {
    let parent =
        "python3 -c 'import subprocess, sys; print(subprocess.run(sys.argv[1:]).returncode)'";
    let script = format!(
        "ulimit -c 0; for end in 'exit 7' 'kill -'{{TERM,KILL,SEGV,USR1}}' $$'; do {parent} $RUN sh -c \"$end\"; done"
    );
    both_print(&script, "7\n-15\n-9\n-11\n-10\n");
    both_print("$RUN no-such-program; echo $?; $RUN ./varlace.toml; echo $?", "127\n126\n");
    both_print("$RUN ./bare here", "no first line here\n");
    both_print("$RUN sh -c 'echo third >&3' 3>&1", "third\n");
}

#[test]
#[ignore = "needs bash and python3"]
fn no_process_is_left_for_others_to_collect() {
    // It adopts orphans, as the first process of a container does.
    let parent = "python3 -c 'import ctypes, os, subprocess, sys
ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)
subprocess.run(sys.argv[1:])
try: print(os.wait())
except ChildProcessError: print(\"none\")'";
    both_print(&format!("{parent} $RUN true; {parent} $RUN no-such-program"), "none\nnone\n");
}
