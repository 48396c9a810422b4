//! The commands that change a project.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::path::Path;

use varlace::Plan;
use varlace_local::{
    Address, ApplyOptions, ImportOptions, Said, Source, Value, masks_a_word, read_template,
};

use super::input;
use crate::arguments::{Global, Import, Install, Variable};
use crate::failure::{Failure, Outcome};
use crate::print::{self, list, status};

const WORD_NOTE: &str = "a secret that is an ordinary word, or has one for a password, \
    is masked wherever a log has that word";

pub(super) fn init(global: &Global) -> Outcome {
    varlace_local::init(&global.folder)?;
    status("Wrote varlace.toml. Edit it, then run `varlace apply` and `varlace resolve web`.");
    Ok(())
}

pub(super) fn apply(global: &Global, options: ApplyOptions<'_>) -> Outcome {
    let applied = global.editor()?.apply(&global.environment, options)?;
    let done =
        [("Drew", &applied.drawn), ("Copied", &applied.copied), ("Deleted", &applied.pruned)];
    let done: Vec<String> = done
        .iter()
        .filter(|(_, it)| !it.is_empty())
        .map(|(verb, it)| format!("{verb} {}.", list(*it)))
        .collect();
    match done.is_empty() {
        true => status(format_args!("{} is up to date.", global.environment)),
        false => status(format_args!("{} Commit .varlace/ with the config.", done.join(" "))),
    }
    print::warnings(&applied.remaining);
    Ok(())
}

pub(super) fn set(
    global: &Global,
    variable: &Variable,
    literal: bool,
    secret: Option<bool>,
) -> Outcome {
    let (address, given) = variable.address(1)?;
    let text = given.cloned().map_or_else(|| input::hidden(&format!("value of {address}")), Ok)?;
    let value = Value {
        address: address.clone(),
        text: text.as_str().into(),
        literal: literal || given.is_none(),
        // Nobody hides a harmless value from their shell's history.
        secret: secret.or(given.is_none().then_some(true)),
    };
    let plan = global.editor()?.set(&global.environment, &[value], variable.force)?;
    let is_secret = is_secret(&plan, &address);
    if is_secret && masks_a_word(&text) {
        print::notes([format!("{WORD_NOTE}; if this is no secret, set it again with --plain")]);
    }
    let kind = if is_secret { "a secret" } else { "plain text" };
    changed(format!("Set {address} in {}, as {kind}.", global.environment), &plan)
}

pub(super) fn import(global: &Global, import: &Import) -> Outcome {
    let (service, file) = match (import.shared, import.words.as_slice()) {
        (true, [file]) => (None, file),
        (false, [service, file]) => (Some(service.as_str()), file),
        _ => return Err(Failure::usage("name a service and a file; or --shared and a file")),
    };
    let source = if file == "-" {
        Source::read(io::stdin(), "standard input")
    } else {
        Source::open(Path::new(file), file)
    }?;
    let options = ImportOptions {
        literal: import.literal,
        plain: &import.plain,
        secret: &import.secret,
        force: import.force,
    };
    let imported = global.editor()?.import(&global.environment, service, &source, options)?;
    if !imported.unexpanded.is_empty() {
        print::notes([format!(
            "$NAME and ${{NAME}} stay text, in {}; a reference is ${{{{ NAME }}}}",
            list(&imported.unexpanded)
        )]);
    }
    if !imported.words.is_empty() {
        print::notes([format!(
            "{WORD_NOTE}; if one of these is no secret, import again with --plain KEY: {}",
            list(&imported.words)
        )]);
    }
    changed(format!("Imported {} into {}.", imported.count, global.environment), &imported.plan)?;
    for (side, keys) in [("Secret", &imported.secret), ("Plain", &imported.plain)] {
        let keys = if keys.is_empty() { "none".to_owned() } else { list(keys) };
        status(format_args!("{side}: {keys}."));
    }
    Ok(())
}

fn is_secret(plan: &Plan, Address { service, key }: &Address) -> bool {
    let environment = plan.environment();
    let variable = service
        .as_ref()
        .map_or(environment.shared.get(key), |it| environment.variable(it, key).map(|it| it.1));
    variable.is_some_and(varlace::Variable::is_secret)
}

pub(super) fn unset(global: &Global, variable: &Variable) -> Outcome {
    let (address, _) = variable.address(0)?;
    let plan = global.editor()?.unset(&global.environment, &address, variable.force)?;
    changed(format!("Unset {address} in {}.", global.environment), &plan)
}

pub(super) fn rotate(global: &Global, variable: &Variable) -> Outcome {
    let (address, _) = variable.address(0)?;
    let plan = global.editor()?.rotate(&global.environment, &address, variable.force)?;
    changed(format!("Drew {address} again in {}.", global.environment), &plan)
}

fn changed(what: String, plan: &Plan) -> Outcome {
    print::engine_warnings(plan.warnings());
    let waves: Vec<String> = plan.redeploy().iter().map(list).collect();
    status(if waves.is_empty() {
        what
    } else {
        format!("{what} Redeploy {}.", waves.join("; then "))
    });
    Ok(())
}

pub(super) fn rename(global: &Global, old: &str, new: &str, shared: bool) -> Outcome {
    let editor = global.editor()?;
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
        let described = question.description.as_ref().map(|text| format!("{key} ({text})"));
        let prompt = print::inert(described.as_ref().unwrap_or(key));
        let looks_secret = secret_inputs.contains(key) || secret.contains(key);
        if looks_secret && !install.plain.contains(key) {
            answers.insert(key.clone(), input::hidden(&prompt)?);
            secret.push(key.clone());
        } else {
            answers.insert(key.clone(), input::shown(&prompt)?);
        }
    }
    let answers = answers.into_iter().map(|(key, text)| (key, text.into())).collect();
    let said = Said { plain: &install.plain, secret: &secret };
    let installed =
        global.editor()?.install(&global.environment, &template, answers, &names, said)?;
    status(format_args!(
        "Added {} to varlace.toml. Run `varlace apply` to draw their secrets.",
        list(&installed.services)
    ));
    let sealed = installed.sealed.iter();
    print::notes(sealed.map(|it| {
        format!(
            "{it} holds a secret answer, so it is set in {} and required elsewhere",
            global.environment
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
