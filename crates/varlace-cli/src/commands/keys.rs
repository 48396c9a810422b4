//! The `key` commands.

use std::io::{self, IsTerminal};

use varlace_local::{Membership, Rotated, Source};

use super::{input, keyring};
use crate::arguments::Global;
use crate::failure::{Failure, Outcome};
use crate::print::{self, list, status};

pub(super) fn init(global: &Global) -> Outcome {
    let (public_key, path) = keyring()?.kept_outside(&global.folder)?.init()?;
    print::line(&public_key)?;
    status(format_args!(
        "That is your public key, with the fingerprint {}. Send it to a member, for `varlace key grant`.",
        public_key.fingerprint()
    ));
    status(format_args!(
        "Its secret half is in {}. Back that up, and give it to nobody.",
        path.display()
    ));
    Ok(())
}

pub(super) fn grant(global: &Global, name: &str, public_key: &str) -> Outcome {
    let public_key = match public_key {
        // A terminal would cut so long a line short.
        "-" if io::stdin().is_terminal() => {
            return Err(Failure::usage("`-` reads a pipe or a file"));
        }
        "-" => Source::read_exactly(io::stdin(), "standard input")?.parse(),
        text => text.parse(),
    }?;
    let environment = global.environment();
    let granted = global.editor()?.grant(environment, name, &public_key)?;
    let (id, fingerprint) = (granted.id, public_key.fingerprint());
    status(match granted.is_new {
        true => format!(
            "Granted {name} ({fingerprint}) the key {id} of {environment}. Commit .varlace/."
        ),
        false => format!("{name} is a member of {environment} already."),
    });
    if !granted.are_you_a_member {
        print::notes([format!(
            "you are no member yourself, so you would not get a key that {name} makes; `varlace -e \
             {environment} key grant YOU \"$(varlace key init)\"` adds you"
        )]);
    }
    Ok(())
}

pub(super) fn revoke(global: &Global, name: &str) -> Outcome {
    let rotated = global.editor()?.revoke(global.environment(), name)?;
    status(format_args!("Revoked {name}."));
    report(global.environment(), &rotated);
    if !rotated.secrets.is_empty() {
        let secrets = list(&rotated.secrets);
        status(format_args!(
            "{name} can still open these, so `rotate` or issue them again: {secrets}."
        ));
    }
    Ok(())
}

pub(super) fn rotate(global: &Global) -> Outcome {
    let rotated = global.editor()?.rotate_key(global.environment())?;
    report(global.environment(), &rotated);
    if !rotated.secrets.is_empty() {
        let secrets = list(&rotated.secrets);
        status(format_args!(
            "If an old key is in the wrong hands, `rotate` or issue these again: {secrets}."
        ));
    }
    Ok(())
}

fn report(environment: &str, rotated: &Rotated) {
    let Rotated { id, members, left_out, shared_with, .. } = rotated;
    let members =
        if members.is_empty() { String::new() } else { format!(", for {}", list(members)) };
    status(format_args!("{environment} has the new key {id}{members}. Commit .varlace/."));
    status(format_args!(
        "A job or a person that is no member needs `varlace -e {environment} key show` again."
    ));
    if !left_out.is_empty() {
        print::notes([format!(
            "these do not get it, since only one branch or an older key had them, or no holder granted \
             them: {}; grant again whoever belongs",
            list(left_out)
        )]);
    }
    if !shared_with.is_empty() {
        print::notes([format!(
            "the old key stays that of {}, so each value is sealed anew",
            list(shared_with)
        )]);
    }
}

pub(super) fn members(global: &Global) -> Outcome {
    let listed = global.project()?.members(global.environment())?;
    if global.json {
        return Ok(print::json(&listed)?);
    }
    let opened = listed.opened_by.iter().map(|id| format!(", which the key {id} opens"));
    print::line(format_args!("key {}{}", list(&listed.keys), String::from_iter(opened)))?;
    let mut rows = Vec::new();
    for member in listed.members {
        let standing = match member.membership {
            Membership::Granted if member.is_you => "member (you)",
            Membership::Granted => "member",
            Membership::Lapsed => "no member: has only an older key",
            Membership::Forged => "no member: no holder made this line",
            _ => "listed; only a holder can verify that",
        };
        let side =
            if listed.keys.len() > 1 { format!(", under {}", member.key) } else { String::new() };
        rows.push([member.name, member.fingerprint, format!("{standing}{side}")]);
    }
    rows.extend(
        listed.former.into_iter().map(|name| [name, String::new(), "former member".into()]),
    );
    Ok(print::table(rows)?)
}

pub(super) fn trust(global: &Global, id: &str) -> Outcome {
    global.project()?.trust(global.environment(), id)?;
    status(format_args!("This machine now trusts the key {id} for {}.", global.environment()));
    Ok(())
}

pub(super) fn show(global: &Global) -> Outcome {
    let keys = global.project()?.keys(global.environment())?;
    Ok(keys.iter().try_for_each(|key| print::line(key.expose().as_str()))?)
}

pub(super) fn import(global: &Global) -> Outcome {
    let keyring = keyring()?.kept_outside(&global.folder)?;
    let text = input::hidden("key", "pipe in what `varlace key show` prints")?;
    let ids = keyring.import(&Source::read(text.as_bytes(), "the input")?)?;
    status(format_args!("Kept the key {}.", list(ids)));
    Ok(())
}
