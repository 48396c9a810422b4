//! A database keeps the password that it had, and gets none that it had not.

use std::collections::BTreeSet;

use varlace::Address;
use varlace::dialect::Piece;

use super::kinds::Marks;
use crate::init::sketch::{Content, Sketch, Variable};

/// Each database's own passwords.
pub(super) fn passwords(sketch: &Sketch) -> Vec<(Address, &'static Marks)> {
    let mut passwords = Vec::new();
    for (name, service) in &sketch.services {
        let Some(marks) = Marks::of(&service.settings.kind) else { continue };
        let keys = service.variables.keys().filter(|key| marks.is_own_password(key));
        passwords.extend(keys.map(|key| (Address::new(Some(name), key), marks)));
    }
    passwords
}

pub(super) fn keep_passwords_as_draws(sketch: &mut Sketch) {
    for (address, _) in passwords(sketch) {
        if let Some(variable) = sketch.get_mut(&address)
            && let Some(text) = variable.literal()
        {
            (variable.content, variable.is_secret) = (Content::Password(text.to_owned()), true);
        }
    }
}

/// A kind gives a user, a password and a name. The database may have started with others, or with none.
pub(super) fn withhold_what_they_lack(sketch: &mut Sketch) {
    for (name, service) in sketch.services.iter_mut().filter(|(_, service)| !service.is_stock) {
        let Some(database) = sketch.dialect.database(&service.settings) else { continue };
        let own = &mut service.variables;
        let has_value = |variable: &Variable| {
            !matches!(variable.content, Content::Optional | Content::Withheld)
        };
        let mut valued = BTreeSet::from_iter(
            own.iter().filter(|(_, variable)| has_value(variable)).map(|(key, _)| key.clone()),
        );

        // PostgreSQL's image has the user `postgres` by default, and names its database after the user.
        let is_default =
            |key: &str| !own.contains_key(key) && !own.contains_key(&format!("{key}_FILE"));
        if database.variables.contains_key("POSTGRES_USER") && valued.contains("POSTGRES_PASSWORD")
        {
            let (has_default_user, has_default_name) =
                (is_default("POSTGRES_USER"), is_default("POSTGRES_DB"));
            if has_default_user {
                own.insert("POSTGRES_USER".to_owned(), Variable::text("postgres"));
                valued.insert("POSTGRES_USER".to_owned());
            }
            if has_default_name && valued.contains("POSTGRES_USER") {
                own.insert(
                    "POSTGRES_DB".to_owned(),
                    Variable::reference(Address::new(Some(name), "POSTGRES_USER")),
                );
                valued.insert("POSTGRES_DB".to_owned());
            }
        }
        // A URL stays if all that it is made of does. One may be made of another.
        for _ in 0..database.variables.len() {
            for (key, pieces) in &database.variables {
                let is_own_text = |piece: &Piece| matches!(piece, Piece::Text(_) | Piece::Password);
                let is_there = |piece: &Piece| match piece {
                    Piece::Variable(key) | Piece::UrlPart(key) => valued.contains(key),
                    _ => true,
                };
                if !pieces.iter().all(is_own_text)
                    && pieces.iter().all(is_there)
                    && !own.contains_key(key)
                {
                    valued.insert(key.clone());
                }
            }
        }
        for key in database.variables.keys().filter(|key| !valued.contains(*key)) {
            own.entry(key.clone()).or_insert(Variable::new(Content::Withheld));
        }
    }
}
