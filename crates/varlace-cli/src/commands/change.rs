//! The commands that change a project.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, IsTerminal};

use varlace::Plan;
use varlace_local::{Address, Changed, Loaded, Said, Source, Value, read_template};

use super::input;
use crate::arguments::{Force, Global, Install, Local, Variable};
use crate::failure::{Failure, Outcome};
use crate::print::{self, list, status};

pub(super) const WORD_NOTE: &str = "a secret that is an ordinary word, or has one for a password, \
    is masked wherever a log has that word";

pub(super) fn set(
    global: &Global,
    variable: &Variable,
    local: &Local,
    literal: bool,
    secret: Option<bool>,
) -> Outcome {
    let (address, given) = variable.address(true)?;
    let text = given.cloned().map_or_else(|| ask_for_value(global, &address), Ok)?;
    let value = Value {
        address: address.clone(),
        text: text.as_str().into(),
        literal: literal || given.is_none(),
        // Nobody hides a harmless value from their shell's history.
        secret: secret.or(given.is_none().then_some(true)),
    };
    let editor = global.editor()?.force(variable.force.force).local(local.local);
    let set = editor.set(global.environment(), &[value])?;
    if !set.words.is_empty() {
        print::notes([format!("{WORD_NOTE}; if this is no secret, set it again with --plain")]);
    }
    print::notes(what_hides(&set));
    let kind = if set.secret.is_empty() { "plain text" } else { "a secret" };
    changed(format!("Set {address} in {}, as {kind}.", place(global, local)), &set.plan)
}

/// Where a value goes, after "in".
pub(super) fn place(global: &Global, local: &Local) -> String {
    let whose = if local.local { " for you alone" } else { "" };
    format!("{}{whose}", global.environment())
}

pub(super) fn what_hides(changed: &Changed) -> Vec<String> {
    let mut notes = Vec::from_iter(changed.hidden.iter().map(print::hidden));
    for address in &changed.beneath_local {
        notes.push(format!("for you, {address} is hidden by your local value"));
    }
    notes
}

fn ask_for_value(global: &Global, address: &Address) -> Outcome<String> {
    // If the project does not load, the write says why.
    let declared = || {
        let project = global.project().ok()?;
        let loaded = project.load(global.environment()).ok()?;
        loaded.environment().declaration(address.service(), &address.key).map(Cow::into_owned)
    };
    let declaration = io::stdin().is_terminal().then(declared).flatten();
    let prompt = input::prompt(&format!("value of {address}"), declaration.as_ref());
    input::hidden(&prompt, "pass '' as an argument for empty text")
}

pub(super) fn unset(global: &Global, variable: &Variable, local: &Local) -> Outcome {
    let (address, _) = variable.address(false)?;
    if !local.local {
        note_local_value(global, &address);
    }
    let editor = global.editor()?.force(variable.force.force).local(local.local);
    let plan = editor.unset(global.environment(), &address)?;
    changed(format!("Unset {address} in {}.", place(global, local)), &plan)
}

pub(super) fn rotate(global: &Global, variable: &Variable) -> Outcome {
    let (address, _) = variable.address(false)?;
    note_local_value(global, &address);
    let plan =
        global.editor()?.force(variable.force.force).rotate(global.environment(), &address)?;
    changed(format!("Drew {address} again in {}.", global.environment()), &plan)
}

/// If the project or the local values do not load, the write goes on, and says why it fails.
fn note_local_value(global: &Global, address: &Address) {
    let Ok(project) = global.project() else { return };
    let loaded = project.load(global.environment()).and_then(Loaded::with_local);
    if loaded.is_ok_and(|loaded| loaded.has_local(address)) {
        print::notes([format!("your local value of {address} stays; only --local changes that")]);
    }
}

pub(super) fn changed(what: String, plan: &Plan) -> Outcome {
    print::engine_warnings(plan.warnings());
    let waves: Vec<String> = plan.redeploy().iter().map(list).collect();
    status(if waves.is_empty() {
        what
    } else {
        format!("{what} Redeploy {}.", waves.join("; then "))
    });
    Ok(())
}

pub(super) fn rename(
    global: &Global,
    old: &str,
    new: &str,
    shared: bool,
    force: &Force,
) -> Outcome {
    let editor = global.editor()?.force(force.force);
    let renamed = if shared {
        editor.rename_key(&Address::new(None, old), new)
    } else {
        editor.rename_either(old, new)
    }?;
    status(format_args!("Renamed {old} to {new}."));
    print::notes(
        renamed.hosts.iter().map(|(name, (old, new))| {
            format!("in {name}, its host name changes from {old} to {new}")
        }),
    );
    Ok(())
}

pub(super) fn install(global: &Global, install: &Install) -> Outcome {
    let path = &install.template;
    let template = read_template(Source::open(path, &path.display().to_string())?)?;
    let mut answers = pairs(&install.input, "--input takes KEY=VALUE")?;
    let names = pairs(&install.name, "--name takes OLD=NEW")?;
    let secret_inputs = global.project()?.secret_inputs(&template);
    let mut secret = install.secret.clone();
    for (key, question) in &template.inputs {
        if answers.contains_key(key) || question.default.is_some() || !io::stdin().is_terminal() {
            continue;
        }
        let prompt = input::prompt(key, Some(&question.declaration()));
        let looks_secret = secret_inputs.contains(key) || secret.contains(key);
        if looks_secret && !install.plain.contains(key) {
            let answer = match question.optional {
                true => input::hidden_or_empty(&prompt),
                false => input::hidden(&prompt, "type it, or give it with --input KEY=VALUE"),
            };
            answers.insert(key.clone(), answer?);
            secret.push(key.clone());
        } else {
            answers.insert(key.clone(), input::shown(&prompt)?);
        }
    }
    let mut change = varlace::Install::new(template);
    change.inputs = answers.into_iter().map(|(key, text)| (key, text.into())).collect();
    change.names = names;
    change.inherit = install.inherit;
    let said = Said { plain: &install.plain, secret: &secret };
    let editor = global.editor()?.force(install.force.force);
    let installed = editor.install_with(global.environment(), change, said)?;
    status(format_args!(
        "Added {} to varlace.toml. Run `varlace apply` to draw their secrets.",
        list(&installed.services)
    ));
    let sealed = installed.sealed.iter();
    print::notes(sealed.map(|address| {
        format!(
            "{address} holds a secret answer, so it is set in {} and has no value elsewhere",
            global.environment()
        )
    }));
    print::notes(installed.apart.iter().map(|app| {
        format!(
            "{app} does not get the shared variables; if it is to, delete its `inherit = false`"
        )
    }));
    Ok(())
}

fn pairs(words: &[String], usage: &str) -> Outcome<BTreeMap<String, String>> {
    let pairs = words
        .iter()
        .map(|word| word.split_once('=').map(|(name, text)| (name.to_owned(), text.to_owned())));
    pairs.collect::<Option<_>>().ok_or_else(|| Failure::usage(usage))
}

pub(super) fn remove_environment(global: &Global, name: &str, prune: bool) -> Outcome {
    global.editor()?.remove_environment(name, prune)?;
    status(format_args!("Deleted the state of {name}."));
    Ok(())
}

pub(super) fn rename_environment(global: &Global, old: &str, new: &str, force: &Force) -> Outcome {
    global.editor()?.force(force.force).rename_environment(old, new)?;
    status(format_args!("Renamed the environment {old} to {new}. Its key is the same."));
    print::notes([
        "host names and domains that hold the environment's name change with it".to_owned()
    ]);
    Ok(())
}
