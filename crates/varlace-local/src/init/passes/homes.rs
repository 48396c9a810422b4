//! A password that a database took from `${NAME}` moves into the database's own variable.

use varlace::{Address, Kind};

use super::databases::passwords;
use crate::init::piece::{self, Fallback, Reference};
use crate::init::sketch::{Content, Sketch, Variable};

/// Where a database has `${NAME}` for its password, the two change places.
pub(super) fn move_to_databases(sketch: &mut Sketch) {
    for (home, _) in passwords(sketch) {
        move_default_to(sketch, &home);
        let old = sketch.holder(&home).clone();
        let is_in_a_group = old
            .service()
            .and_then(|name| sketch.services.get(name))
            .is_some_and(|service| service.settings.kind == Kind::Group);
        let Some(variable) = sketch
            .get_mut(&old)
            .filter(|variable| is_in_a_group && !matches!(variable.content, Content::Optional))
        else {
            continue;
        };
        let mut moved = std::mem::replace(variable, copy_of(&home));
        if let Some(variable) = sketch.get_mut(&home) {
            moved.description = moved.description.or(variable.description.take());
            moved.local = variable.local.take().or(moved.local);
            *variable = moved;
        }
        for reference in sketch.references_mut().filter(|reference| reference.target == old) {
            reference.target = home.clone();
        }
    }
}

/// Where it has `${NAME:-text}` and that name has no value, the text is its password. So it is for all who say the same.
fn move_default_to(sketch: &mut Sketch, home: &Address) {
    let Some(own) = sketch.get(home).and_then(Variable::whole_reference).cloned() else { return };
    let Some(Fallback::Text(text)) = &own.default else { return };
    let has_no_value =
        |name: &Variable| matches!(name.content, Content::Optional) && name.local.is_none();
    if text.is_empty() || !sketch.get(&own.target).is_some_and(has_no_value) {
        return;
    }
    let mut has_other_uses = false;
    for reference in sketch.references_mut().filter(|reference| reference.target == own.target) {
        if *reference == own {
            *reference = Reference::to(home.clone());
        } else {
            has_other_uses = true;
        }
    }
    if let Some(variable) = sketch.get_mut(home) {
        variable.content = Content::Value(piece::of_text(text));
    }
    if !has_other_uses && let Some(name) = sketch.get_mut(&own.target) {
        *name = copy_of(home);
    }
}

/// For Compose, which may have the name in a command.
fn copy_of(home: &Address) -> Variable {
    let description = Some(format!("Only a copy. To change it, change {home}."));
    Variable { description, ..Variable::reference(home.clone()) }
}
