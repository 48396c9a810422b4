//! What must hold after each step. That a refusal changes nothing is asserted where it happens.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::Tally;
use crate::commands::{Address, Command, Renamed};
use crate::sandbox::{Sandbox, run};
use crate::world::{Entry, FIRST_START, SHARED, World};

/// No secret is gone or different, unless the command named it or had the flag for that.
pub(crate) fn no_secret_is_lost(
    before: &World,
    after: &World,
    command: &Command,
    tally: &mut Tally,
) {
    for name in before.environments.keys() {
        let is_its_own = *name == command.environment;
        if is_its_own && command.kind == "env remove" && command.has("--prune") {
            continue;
        }
        let new_name = match &command.renamed {
            Renamed::Environment(to) if is_its_own => to,
            _ => name,
        };
        let step = Step { before, after, command, name, new_name, is_its_own };
        for entry in before.entries(name) {
            step.check_entry(entry, tally);
        }
        if !command.has("--force") && before.environments[name].entries.is_some() {
            step.check_databases();
        }
    }
}

/// A command, as one environment meets it.
struct Step<'a> {
    before: &'a World,
    after: &'a World,
    command: &'a Command,
    name: &'a str,
    new_name: &'a str,
    is_its_own: bool,
}

impl Step<'_> {
    fn moved(&self, service: &str, key: &str) -> Address {
        match &self.command.renamed {
            Renamed::Service(from, to) if from == service => (to.clone(), key.into()),
            Renamed::Key(from, to) if *from == (service.into(), key.into()) => {
                (service.into(), to.clone())
            }
            _ => (service.into(), key.into()),
        }
    }

    fn names(&self, service: &str, key: &str) -> bool {
        self.is_its_own && self.command.named.contains(&(service.into(), key.into()))
    }

    fn check_entry(&self, entry: &Entry, tally: &mut Tally) {
        let Some(secret) = &entry.secret else { return };
        let is_overwritten = self.is_its_own && !entry.is_draw && self.command.has("--overwrite");
        if self.names(&entry.service, &entry.key) || is_overwritten {
            return;
        }
        let (service, key) = self.moved(&entry.service, &entry.key);
        let is_it =
            |new: &Entry| (&new.service, &new.key, &new.secret) == (&service, &key, &entry.secret);
        let is_kept = self.after.entries(self.new_name).iter().any(is_it);
        let may_be_pruned = self.is_its_own && self.command.has("--prune");
        assert!(is_kept || may_be_pruned, "{} lost {entry:?}", self.name);
        tally.add("secrets kept", usize::from(is_kept));

        for reader in self.before.services() {
            let old =
                self.before.release(self.name, reader).and_then(|values| values.get(&entry.key));
            let is_its_own = entry.service == reader || entry.service == SHARED;
            // Another variable of that key may hold it by a reference.
            let own = |other: &Entry| other.service == reader && other.key == entry.key;
            let is_covered = entry.service == SHARED
                && (self.before.entries(self.name).iter().any(own)
                    || self.is_in_config(reader, &entry.key));
            if !is_its_own || is_covered || old != Some(secret) || self.names(reader, &entry.key) {
                continue;
            }
            assert!(is_kept, "{} lost {entry:?}, which was in use", self.name);
            let new = self.after.release(self.new_name, &self.moved(reader, "").0);
            if let Some(new) = new.filter(|_| !self.command.has("--force")) {
                assert_eq!(
                    new.get(&key),
                    old,
                    "{reader} in {} no longer gets {entry:?}",
                    self.name
                );
                tally.add("secrets still in effect", 1);
            }
        }
    }

    fn is_in_config(&self, service: &str, key: &str) -> bool {
        let has = |services: Option<&toml::Value>| {
            services.and_then(|services| services.get(service)?.get("env")?.get(key)).is_some()
        };
        let mut layers = self.before.config["environments"].as_table().unwrap().values();
        has(self.before.config.get("services")) || layers.any(|layer| has(layer.get("services")))
    }

    /// To name one of these is not enough.
    fn check_databases(&self) {
        for service in
            self.before.services().into_iter().filter(|name| self.before.is_database(name))
        {
            let old = self.before.release(self.name, service);
            let new = self.after.release(self.new_name, &self.moved(service, "").0);
            let Some((old, new)) = old.zip(new) else { continue };
            for key in FIRST_START {
                assert_eq!(old[key], new[key], "{service}.{key} in {}", self.name);
            }
        }
    }
}

/// If `check` passes, every service of every environment with state releases. Gives whether it passes.
pub(crate) fn a_passing_check_means_releases(
    project: &Sandbox,
    world: &World,
    tally: &mut Tally,
) -> bool {
    let ran = run(&mut project.varlace("check"), "");
    if ran.code != Some(0) {
        assert_eq!(ran.code, Some(1), "{}", ran.err);
        return false;
    }
    for (name, _) in
        world.environments.iter().filter(|(_, environment)| environment.entries.is_some())
    {
        for service in world.services() {
            assert!(world.release(name, service).is_some(), "{service} fails in {name}");
        }
    }
    tally.add("passing checks", 1);
    true
}

/// `plan` lists exactly the services whose `resolve` differs from that of `HEAD`.
pub(crate) fn the_plan_is_exact(
    project: &Sandbox,
    head: &World,
    now: &World,
    check_passes: bool,
    tally: &mut Tally,
) {
    let ran = run(&mut project.varlace("plan --json"), "");
    if ran.code != Some(0) {
        assert!(ran.code == Some(1) && !check_passes, "{}", ran.err);
        return;
    }
    let plans = &ran.out.parse::<Value>().unwrap()["environments"];
    let planned: BTreeSet<&str> = plans.as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(planned, &head.running() | &now.running());
    for name in planned {
        let plan = &plans[name];
        let has = |list: &Value, service: &str| list.as_array().unwrap().contains(&service.into());
        for service in BTreeSet::from_iter([head.services(), now.services()].concat()) {
            let is_there = now.running().contains(name) && now.services().contains(&service);
            let was = head.release(name, service);
            let redeploys =
                plan["redeploy"].as_array().unwrap().iter().any(|wave| has(wave, service));
            let (is_blocked, is_removed) =
                (plan["blocked"].get(service).is_some(), has(&plan["removed"], service));
            let is_right = match now.release(name, service) {
                _ if !is_there => !redeploys && !is_blocked && (is_removed || was.is_none()),
                Some(is) => redeploys == (was != Some(is)) && !is_blocked && !is_removed,
                // One that failed at `HEAD` too is shown only if it has changed, and never as ready.
                None => is_blocked == (was.is_some() || redeploys) && !is_removed,
            };
            assert!(is_right, "{service} in {name}: {plan:#}");
            tally.add(
                if redeploys { "planned redeploys" } else { "services rightly left out of a plan" },
                1,
            );
        }
    }
    tally.add("plans", 1);
}
