//! Holds speed in CI by instruction counts, which do not vary as times do.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::cargo::{ROOT, output};

const FILE: &str = "crates/varlace/benches/instructions.json";
const WORKLOADS: [&str; 14] = [
    "release_typical",
    "release_all",
    "url",
    "check",
    "check_tenfold",
    "set",
    "set_tenfold",
    "snapshot_set",
    "snapshot_set_hundredfold",
    "snapshot_password",
    "snapshot_password_hundredfold",
    "build",
    "build_tenfold",
    "mask",
];
/// How many times its own count a workload may take among a hundred times the services.
const ALLOWED_SCALING: [(&str, f64); 2] = [("snapshot_set", 1.5), ("snapshot_password", 2.0)];
const ALLOWED_GROWTH: f64 = 1.10;

#[derive(Serialize, Deserialize)]
struct Figures {
    toolchain: String,
    instructions: BTreeMap<String, u64>,
}

pub(crate) fn run(update: bool) -> Result<()> {
    let rustc =
        |arguments: &[&str]| output(Command::new("rustc").current_dir(ROOT).args(arguments));
    let toolchain =
        format!("{} {}", rustc(&["--version"])?.trim(), rustc(&["--print", "host-tuple"])?.trim());
    let instructions = WORKLOADS
        .into_iter()
        .map(|name| Ok((name.to_owned(), count(name)?)))
        .collect::<Result<_>>()?;
    let (now, path) = (Figures { toolchain, instructions }, format!("{ROOT}/{FILE}"));
    check_scaling(&now.instructions)?;
    if update {
        return Ok(fs::write(path, serde_json::to_string_pretty(&now)? + "\n")?);
    }
    let committed: Figures = serde_json::from_slice(&fs::read(path)?)?;
    compare(&now, &committed)
        .context("if that is meant, run `cargo xtask counts --update` and commit the result")
}

fn compare(now: &Figures, committed: &Figures) -> Result<()> {
    ensure!(
        now.toolchain == committed.toolchain,
        "{FILE} is for {}, and this is {}",
        committed.toolchain,
        now.toolchain
    );
    for (name, &count) in &now.instructions {
        let ratio = count as f64
            / *committed.instructions.get(name).with_context(|| format!("{FILE} has no {name}"))?
                as f64;
        println!("{name}: {count} instructions, {ratio:.3} of the committed figure");
        ensure!(ratio <= ALLOWED_GROWTH, "{name} takes over 10% more instructions than it did");
    }
    Ok(())
}

fn check_scaling(counts: &BTreeMap<String, u64>) -> Result<()> {
    for (name, allowed) in ALLOWED_SCALING {
        let count =
            |name: &str| counts.get(name).with_context(|| format!("{name} was not counted"));
        let ratio = *count(&format!("{name}_hundredfold"))? as f64 / *count(name)? as f64;
        println!("{name}: {ratio:.3} times the instructions among a hundred times the services");
        ensure!(ratio <= allowed, "{name} may take at most {allowed} times");
    }
    Ok(())
}

fn count(workload: &str) -> Result<u64> {
    let profile = tempfile::NamedTempFile::new()?;
    let runner = format!(
        "target.'cfg(all())'.runner = ['valgrind', '--quiet', '--tool=callgrind', '--toggle-collect=*counted*', '--callgrind-out-file={}']",
        profile.path().display()
    );
    let bench = [
        "bench",
        "--quiet",
        "--locked",
        "--workspace",
        "--exclude=fuzz",
        "--bench=instructions",
        "--config",
        &runner,
        "--",
        workload,
    ];
    let printed = output(Command::new(env!("CARGO")).current_dir(ROOT).args(bench))?;
    let variables: u64 = printed.trim().parse().unwrap_or(1);
    let total = fs::read_to_string(profile)?
        .lines()
        .find_map(|line| line.strip_prefix("summary: ")?.parse::<u64>().ok());
    total
        .and_then(|total| total.checked_div(variables))
        .filter(|&total| total > 0)
        .with_context(|| format!("valgrind counted nothing for {workload}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn over_ten_percent_more_or_another_toolchain_fails() {
        let figures = |toolchain: &str, count: u64| Figures {
            toolchain: toolchain.into(),
            instructions: [("a".into(), count)].into(),
        };
        assert!(compare(&figures("1", 109), &figures("1", 100)).is_ok());
        assert!(compare(&figures("1", 111), &figures("1", 100)).is_err());
        assert!(compare(&figures("2", 100), &figures("1", 100)).is_err());
    }

    #[test]
    fn a_write_that_grows_with_the_project_fails() {
        let counts = |set: u64, password: u64| {
            let large =
                [("snapshot_set_hundredfold", set), ("snapshot_password_hundredfold", password)];
            let all = large.into_iter().chain([("snapshot_set", 100), ("snapshot_password", 100)]);
            all.map(|(name, count)| (name.to_owned(), count)).collect()
        };
        assert!(check_scaling(&counts(150, 200)).is_ok());
        assert!(check_scaling(&counts(151, 200)).is_err());
        assert!(check_scaling(&counts(150, 201)).is_err());
    }
}
