//! Runs the benchmarks, and prints ratios of their times. Only those carry over to another machine.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;
use serde::Deserialize;

use crate::cargo::{ROOT, cargo};

/// Each group has two benchmarks, `measured` and `reference`, and this says what they are.
const GROUPS: &[(&str, &str)] = &[
    ("typical", "release an app of *typical* / the baseline"),
    ("typical_floor", "the same / clone the finished map"),
    ("large", "release every service of *large* / the baseline"),
    ("large_floor", "the same / clone the finished maps"),
    ("lazy", "release an app of *large* / of a project a tenth its size"),
    ("subst", "one URL of four references, with `varlace-resolve` / `subst`"),
    ("minijinja", "the same / `minijinja`"),
    ("shellexpand", "the same / `shellexpand`"),
    ("check_wide", "check 1,000 services / 100"),
    ("set_wide", "one `set` among 1,000 services / among 100"),
    ("import_time", "import 10,000 variables / 1,000"),
    ("set_password", "`set` a database's password among 1,000 services / release them all"),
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
];

/// The same for peak memory.
const PEAKS: &[(&str, &str)] = &[
    ("check_wide", "check 1,000 services / 100"),
    ("set_wide", "one `set` among 1,000 services / among 100"),
    ("many_new", "10,000 changes that build a project / 1,000"),
    ("import", "import 10,000 variables / 1,000"),
    ("long_line", "mask one line of 1 GiB / of 1 MiB"),
    ("build_long", "build a redactor for 1 MiB in 16 secrets / a tenth of it"),
    ("build_short", "build a redactor for 1 MiB in secrets of 24 bytes / a tenth of it"),
];

pub(crate) fn run(quick: bool) -> Result<()> {
    let results = MetadataCommand::new()
        .current_dir(ROOT)
        .no_deps()
        .exec()?
        .target_directory
        .join("criterion");
    // Results of an earlier run must not stand in for a benchmark that is gone.
    if results.exists() {
        fs::remove_dir_all(&results)?;
    }
    let samples = if quick {
        "--quick --measurement-time 0.1"
    } else {
        "--warm-up-time 0.2 --measurement-time 1"
    };
    cargo(
        &format!(
            "bench --workspace --exclude=fuzz --bench import --bench engine --bench memory --bench startup --locked -- {samples}"
        ),
        &[("CRITERION_HOME", results.as_str())],
    )?;

    let pair = |name: &str| -> Result<[f64; 2]> {
        Ok(serde_json::from_slice(&fs::read(results.join(format!("{name}.pair")))?)?)
    };
    println!("\n| time of the first / time of the second | first | ratio |\n|---|--:|--:|");
    for (group, meaning) in GROUPS {
        let time = |side: &str| nanoseconds(results.join(group).join(side).as_std_path());
        // A benchmark that does not use criterion saves its two times as a pair.
        let [measured, reference] = if results.join(group).exists() {
            [time("measured")?, time("reference")?]
        } else {
            pair(group)?
        };
        let duration = std::time::Duration::from_secs_f64(measured / 1e9);
        println!("| {meaning} | {duration:.1?} | {:.2} |", measured / reference);
    }
    println!("\n| peak memory of the first / of the second | first | ratio |\n|---|--:|--:|");
    for (name, meaning) in PEAKS {
        let [measured, reference] = pair(name)?;
        println!(
            "| {meaning} | {:.2} MiB | {:.2} |",
            measured / f64::from(1 << 20),
            measured / reference
        );
    }
    let [resolve, version] = pair("startup")?.map(|nanoseconds| nanoseconds / 1e6);
    println!(
        "\n`varlace resolve` on 10 services takes {resolve:.1} ms, which is {:.1} ms more than `varlace --version`.",
        resolve - version
    );
    Ok(())
}

/// What criterion saves of one round.
#[derive(Deserialize)]
struct Samples {
    iters: Vec<f64>,
    times: Vec<f64>,
}

/// The time of the fastest sample of any round: other work on the machine only ever adds to it.
fn nanoseconds(benchmark: &Path) -> Result<f64> {
    let mut times = Vec::new();
    for round in
        fs::read_dir(benchmark).with_context(|| format!("no result in {}", benchmark.display()))?
    {
        let samples: Samples =
            serde_json::from_slice(&fs::read(round?.path().join("new/sample.json"))?)?;
        times.extend(
            samples.times.iter().zip(&samples.iters).map(|(time, iterations)| time / iterations),
        );
    }
    times.into_iter().reduce(f64::min).context("no samples")
}
