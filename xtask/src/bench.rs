//! Runs the benchmarks, and prints ratios of their times. Only those carry over to another machine.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::cargo::{ROOT, output};

/// Each benchmark prints a line `NAME: FIRST / SECOND ns`, and this says what the two are.
const TIMES: &[(&str, &str)] = &[
    ("typical", "release an app of *typical* / the baseline"),
    ("typical_floor", "the same / clone the finished map"),
    ("large", "release every service of *large* / the baseline"),
    ("large_floor", "the same / clone the finished maps"),
    ("lazy", "release an app of *large* / of a project a tenth its size"),
    ("subst", "one URL of four references, with `varlace-resolve` / `subst`"),
    ("minijinja", "the same / `minijinja`"),
    ("shellexpand", "the same / `shellexpand`"),
    ("check_wide", "check 1,000 services / 100"),
    (
        "snapshot_set",
        "on a snapshot, `set` a value that nothing references among 10,000 services / among 100",
    ),
    ("snapshot_password", "the same for a database's password, which reaches 23 variables / 28"),
    ("snapshot_gain", "that first `set` among 1,000 services, on a snapshot / on an environment"),
    ("snapshot_build", "make a snapshot of *large* / check it"),
    ("set_wide", "on an environment, one `set` among 1,000 services / among 100"),
    ("hub", "`set` one of a value's 4,000 references, with 4,000 apps that use it / 400 and 400"),
    ("import", "import 10,000 variables / 1,000"),
    (
        "set_password",
        "on an environment, `set` a database's password among 1,000 services / release them all",
    ),
    ("set_shared", "`set` a shared value that 750 apps inherit / release all 1,000"),
    ("many_sets", "10,000 `set`s among 1,000 services / 1,000 `set`s"),
    ("many_new", "10,000 changes that build a project / 1,000"),
    ("many_renames", "10,000 `rename_key`s / 1,000"),
    ("ring", "check and explain a ring of 10,000 services / of 1,000"),
    ("mask_10", "mask 1 MiB of log, 10 secrets / a bare `aho-corasick` search"),
    ("mask_100", "the same, 100 secrets"),
    ("mask_1000", "the same, 1,000 secrets"),
    ("mask_100_short", "the same, 100 secrets and one of 4 bytes"),
    ("mask_1000_short", "the same, 1,000 secrets and one of 4 bytes"),
    ("mask_marks", "the same, 100 passwords full of punctuation"),
    ("mask_escaped", "the same, with each line of the log quoted in JSON"),
    ("mask_floor", "mask 1 MiB of log, 100 secrets / copy it"),
    ("near_misses", "mask 6.25 MiB of secrets that lack their last byte / a tenth of it"),
    ("repeats", "mask 6.25 MiB of `a`, with secrets of 8 and 65,536 `a` / a tenth of it"),
    ("build_long", "build a redactor for 1 MiB in 16 secrets / a tenth of it"),
    ("build_short", "build a redactor for 1 MiB in secrets of 24 bytes / a tenth of it"),
    ("openers", "write 64 KiB of `${{` / 8 KiB"),
    ("quotes", "write 64 KiB of quotes / 8 KiB"),
    ("bars", "write 64 KiB of filters / 8 KiB"),
    ("doubling_refused", "refuse a graph that doubles 60 times / 20 times"),
    ("doubling_empty", "release it with an empty leaf, 60 times / 20 times"),
    ("suggestions", "100 misspelt references to 100,000 variables / 100 right ones"),
    ("hashes", "check a service with 16 bcrypt hashes / release it"),
    (
        "pattern",
        "release the longest value that a pattern made to be slow may match / an eighth of it",
    ),
    ("startup", "the command `resolve` among 10 services / `varlace --version`"),
    ("startup_member", "the same as one of 20 members, after 20 rotations / `varlace --version`"),
    ("resolve_large", "the same among 1,000 services / parse their TOML"),
    ("resolve_shared", "the same with 2,000 shared values and 2,000 apps / 200 and 200"),
    (
        "resolve_filters",
        "the same with 20 shared values that each filter 40 KB, and 5,000 apps / 500 apps",
    ),
    ("check_errors", "the command `check` with an error in each of 4,000 services / of 400"),
    ("store_set", "PostgreSQL: one `set` among 1,000 services / among 10"),
    ("store_set_floor", "the same / a bare transaction that writes two rows"),
    ("store_release", "PostgreSQL: release an app of *large* from a warm node / a bare `SELECT 1`"),
    ("store_load", "the same from a cold node / make its snapshot from JSON"),
    (
        "store_one_node",
        "PostgreSQL: a commit of 12 writers over 1,000 environments, on 1 node / their bare transaction",
    ),
    ("store_three_nodes", "the same on 3 nodes / on 1"),
];

/// The same for peak memory, in `bytes`.
const PEAKS: &[(&str, &str)] = &[
    ("check_wide", "check 1,000 services / 100"),
    ("snapshot_build", "make a snapshot of *large* / load the environment"),
    ("set_wide", "on an environment, one `set` among 1,000 services / among 100"),
    ("many_new", "10,000 changes that build a project / 1,000"),
    ("import", "import 10,000 variables / 1,000"),
    ("long_line", "mask one line of 1 GiB / of 1 MiB"),
    ("build_long", "build a redactor for 1 MiB in 16 secrets / a tenth of it"),
    ("build_short", "build a redactor for 1 MiB in secrets of 24 bytes / a tenth of it"),
    (
        "refusals",
        "the program's refusal of 60 MiB as a config, a `.env` file or a request / that size",
    ),
    ("cache_typical", "a snapshot of *typical* / the estimate by which a node bounds its cache"),
    ("cache_large", "the same for *large*"),
    ("cache_databases", "the same for 1,000 databases"),
];

pub(crate) fn run(quick: bool) -> Result<()> {
    let benches = "bench --workspace --exclude=fuzz --exclude=npm --bench import --bench engine --bench memory --bench commands --bench store --bench store_memory --locked";
    let options = if quick {
        println!("This is the tests' build, so its figures show only that each benchmark runs.");
        "--profile test --all-features -- --quick --measurement-time 0.1"
    } else {
        "-- --warm-up-time 0.3 --measurement-time 4"
    };
    let arguments = benches.split(' ').chain(options.split(' '));
    let printed = output(Command::new(env!("CARGO")).current_dir(ROOT).args(arguments))?;

    println!(
        "\n| the first / the second | time or peak memory of the first | ratio |\n|---|--:|--:|"
    );
    for (name, meaning) in TIMES {
        let (first, second) = pair(&printed, name, "ns")?;
        println!(
            "| {meaning} | {:.1?} | {:.3} |",
            Duration::from_secs_f64(first / 1e9),
            first / second
        );
    }
    for (name, meaning) in PEAKS {
        let (first, second) = pair(&printed, name, "bytes")?;
        println!(
            "| memory: {meaning} | {:.2} MiB | {:.2} |",
            first / f64::from(1 << 20),
            first / second
        );
    }
    let (first, second) = pair(&printed, "store_sent", "bytes")?;
    let meaning = "sent to PostgreSQL: one `set` among 1,000 services / among 10";
    println!("| {meaning} | {first} bytes | {:.2} |", first / second);
    Ok(())
}

fn pair(printed: &str, name: &str, unit: &str) -> Result<(f64, f64)> {
    let read = |line: &str| {
        let figures = line.strip_prefix(name)?.strip_prefix(": ")?.strip_suffix(unit)?;
        let (first, second) = figures.trim_end().split_once(" / ")?;
        first.parse().ok().zip(second.parse().ok())
    };
    printed.lines().find_map(read).with_context(|| format!("`{name}` printed no {unit}"))
}
