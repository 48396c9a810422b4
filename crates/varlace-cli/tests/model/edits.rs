//! What people do to a project without the program. Each says what it did.

use std::fs;

use toml::{Table, Value};

use crate::commands::{address, new_service, reference};
use crate::dice::Dice;
use crate::sandbox::Sandbox;
use crate::world::{SHARED, World};

pub(crate) fn edit(project: &Sandbox, world: &World, dice: &mut Dice) -> String {
    let mut config = world.config.clone();
    let service = dice.any(world.services()).unwrap();
    let done = match dice.below(12) {
        0 => {
            let name = new_service(world, dice);
            table(&mut config, &["services", name]);
            format!("add {name}")
        }
        1 if world.services().len() > 2 => {
            each_services_table(&mut config, |services| drop(services.remove(service)));
            format!("remove {service}")
        }
        2 => {
            let to = new_service(world, dice);
            each_services_table(&mut config, |services| {
                let moved = services.remove(service);
                services.extend(moved.map(|table| (to.to_owned(), table)));
            });
            let text = config.to_string().replace(&format!("{service}."), &format!("{to}."));
            config =
                text.replace(&format!("host({service})"), &format!("host({to})")).parse().unwrap();
            format!("rename {service} to {to}")
        }
        _ => edit_a_value(&mut config, world, dice),
    };
    project.write("varlace.toml", config.to_string());
    format!("by hand: {done}")
}

fn edit_a_value(config: &mut Table, world: &World, dice: &mut Dice) -> String {
    let (service, key) = address(world, dice);
    let layers = world.config["environments"].as_table().unwrap().keys();
    let layer = dice.any(layers).filter(|_| dice.one_in(2));
    let mut path = layer.map_or(Vec::new(), |name| vec!["environments", name]);
    path.extend(if service == SHARED { vec!["env"] } else { vec!["services", &service, "env"] });
    let value = match dice.below(7) {
        0 => None,
        1 => Some(Value::from(Table::from_iter([("required".to_owned(), true.into())]))),
        2 => Some(reference(world, "development", dice).into()),
        3 | 4 => Some(format!("${{{{ secret({}) }}}}", dice.pick(&["20", "30"])).into()),
        _ => Some(dice.pick(&["red", "green"]).into()),
    };
    let done = format!("{}.{key} = {value:?}", path.join("."));
    match value {
        Some(value) => table(config, &path).insert(key, value),
        None => table(config, &path).remove(&key),
    };
    done
}

fn table<'a>(config: &'a mut Table, path: &[&str]) -> &'a mut Table {
    let mut table = config;
    for name in path {
        table = table.entry(*name).or_insert(Table::new().into()).as_table_mut().unwrap();
    }
    table
}

fn each_services_table(config: &mut Table, mut edit: impl FnMut(&mut Table)) {
    edit(table(config, &["services"]));
    for (_, layer) in table(config, &["environments"]).iter_mut() {
        edit(table(layer.as_table_mut().unwrap(), &["services"]));
    }
}

pub(crate) fn git(project: &Sandbox, world: &World, dice: &mut Dice) -> String {
    let commit = "commit --allow-empty --message=step";
    let commands = match dice.below(12) {
        0 => {
            let name = dice.any(world.running()).unwrap();
            let _ = fs::remove_file(project.path(&format!(".varlace/{name}.state")));
            return format!("by hand: delete the state of {name}");
        }
        1 => vec!["checkout HEAD -- varlace.toml"],
        2 => vec!["checkout HEAD -- .varlace"],
        3 | 4 => vec!["reset --hard", "clean --force -d"],
        5 => vec!["stash --include-untracked", "switch --force-create older HEAD~"],
        6 => vec!["stash --include-untracked", "switch main"],
        _ => vec!["add --all", commit],
    };
    let codes: Vec<_> = commands.iter().map(|words| project.git(words).code).collect();
    format!("git {commands:?}: {codes:?}")
}

/// Takes the files of an earlier commit, and stays on this one.
pub(crate) fn give_up(project: &Sandbox, commit: &str) -> String {
    for words in ["add --all", &format!("read-tree --reset -u {commit}")] {
        assert_eq!(project.git(words).code, Some(0));
    }
    "git: back to the last commit that passed".to_owned()
}
