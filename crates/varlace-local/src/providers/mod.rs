//! Outside values, fetched by their vendors' own programs and so with the user's own login.

mod aws;
mod fields;
mod other;
mod program;
mod vault;

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use varlace::{OutsideAddress, Written};

const MOST_AT_ONCE: usize = 16;

/// Why an address has no value. It holds no text of one.
type Why = String;

trait Provider {
    /// Refuses an address that it cannot fetch.
    fn check(&self, address: &OutsideAddress) -> Result<(), &'static str>;

    /// The program and its arguments. Addresses with the same ones share a run.
    fn words(&self, address: &OutsideAddress) -> Vec<String>;

    /// What the program needs in its environment, beside the user's own.
    fn variables(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// Whether a line of its standard error only follows from those.
    fn is_noise(&self, _line: &str) -> bool {
        false
    }

    /// The value, from all that the program has printed.
    fn value(&self, address: &OutsideAddress, output: &str) -> Result<String, Why>;
}

fn provider_of(address: &OutsideAddress) -> &'static dyn Provider {
    match address.provider() {
        "vault" => &vault::Vault,
        "aws" => &aws::Aws,
        _ => &other::Other,
    }
}

pub(crate) fn check(address: &OutsideAddress) -> Result<(), &'static str> {
    provider_of(address).check(address)
}

type Fetched<'a> = (&'a OutsideAddress, Result<Written, Why>);

/// Fetches side by side, each within `limit`. After a failure no more are started, and those are left out.
pub(crate) fn fetch<'a>(
    addresses: &BTreeSet<&'a OutsideAddress>,
    limit: Duration,
) -> BTreeMap<&'a OutsideAddress, Result<Written, Why>> {
    // The fields of one secret come from one run, so a user and a password belong together.
    let mut runs: BTreeMap<Vec<String>, Vec<&OutsideAddress>> = BTreeMap::new();
    for &address in addresses {
        runs.entry(provider_of(address).words(address)).or_default().push(address);
    }
    let runs = Vec::from_iter(runs);
    let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let work = || {
        let mut fetched = Vec::new();
        while !has_failed.load(Ordering::Relaxed)
            && let Some((words, addresses)) = runs.get(next.fetch_add(1, Ordering::Relaxed))
        {
            let values = run(words, addresses, limit);
            has_failed.fetch_or(values.iter().any(|(_, value)| value.is_err()), Ordering::Relaxed);
            fetched.extend(values);
        }
        fetched
    };
    thread::scope(|scope| {
        let workers = Vec::from_iter((0..runs.len().min(MOST_AT_ONCE)).map(|_| scope.spawn(work)));
        workers.into_iter().flat_map(|worker| worker.join().unwrap_or_default()).collect()
    })
}

fn run<'a>(
    words: &[String],
    addresses: &[&'a OutsideAddress],
    limit: Duration,
) -> Vec<Fetched<'a>> {
    let (Some((name, arguments)), Some(&first)) = (words.split_first(), addresses.first()) else {
        return Vec::new();
    };
    let provider = provider_of(first);
    let mut command = Command::new(name);
    command.args(arguments).envs(provider.variables());
    match program::output(&mut command, limit, |line| provider.is_noise(line)) {
        Ok(output) => {
            let value = |address| provider.value(address, &output).map(Written::from);
            addresses.iter().map(|&address| (address, value(address))).collect()
        }
        Err(why) => vec![(first, Err(format!("`{name}` {why}")))],
    }
}
