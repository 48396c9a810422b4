//! Random changes that fit a state.

use serde_json::json;
use varlace::{
    AddService, Change, Declaration, Engine, Environment, Install, Kind, Place, Set, UpdateService,
    ValueType, Variable,
};

use super::dice::Dice;
use super::unchecked;
use super::values::{KEYS, SERVICES};

pub(crate) struct Generator {
    pub(super) dialect: &'static str,
    pub(super) dice: Dice,
}

/// A stored variable: its service, its key and its place.
type Stored = (Option<String>, String, Place);

impl Generator {
    pub(crate) fn new(dialect: &'static str, dice: Dice) -> Self {
        Self { dialect, dice }
    }

    /// Six services with a few variables each, and a database.
    pub(super) fn start(&mut self, engine: &Engine) -> Environment {
        let mut changes =
            vec![Change::host_pattern(Some("{slug}")), Change::add_database("g", "redis")];
        for &service in &SERVICES[..6] {
            changes.push(AddService::new(service).port(80).into());
            changes.extend(KEYS[..4].iter().map(|&key| Change::set(service, key, "v")));
        }
        let mut environment =
            engine.apply(&Environment::default(), changes).unwrap().into_environment();
        for _ in 0..12 {
            if let Ok(plan) = engine.apply(&environment, self.set(&environment)) {
                environment = plan.into_environment();
            }
        }
        environment
    }

    pub(crate) fn change_set(&mut self, engine: &Engine, before: &Environment) -> Vec<Change> {
        let length = *self.dice.pick(&[1, 1, 1, 2, 2, 4]);
        let mut changes = Vec::new();
        let mut state = before.clone();
        while changes.len() < length {
            let Some(change) = self.change(&state) else { continue };
            changes.push(change);
            let Ok(next) = unchecked(engine, before, &changes) else { break };
            state = next;
        }
        changes
    }

    fn change(&mut self, state: &Environment) -> Option<Change> {
        Some(match self.dice.below(43) {
            0..14 => self.set(state)?,
            14..18 => {
                let (service, key, place) = self.stored(state, |_| true)?;
                Change::Unset { service, key, place }
            }
            18..20 => Change::Require { service: self.owner(state)?, key: self.key() },
            20..22 => {
                let kind =
                    Kind::from(self.dice.pick(&["app", "app", "group", "redis"]).to_string());
                AddService::new(self.free_name(state)?).kind(kind).into()
            }
            22..25 => Change::remove_service(self.service(state)?),
            25..28 => Change::rename_service(self.service(state)?, self.free_name(state)?),
            28..33 => {
                let (service, key, place) = self.stored(state, |_| true)?;
                let is_renamable = place != Place::File && KEYS.contains(&key.as_str());
                // Every service starts with the first keys.
                let to = self.dice.pick(&KEYS[3..]).to_string();
                is_renamable.then_some(Change::RenameKey { service, key, to })?
            }
            33..36 => {
                let (service, key, _) = self.stored(state, holds_a_draw)?;
                Change::Rotate { service, key }
            }
            36 | 37 => {
                let port = *self.dice.pick(&[None, Some(80), Some(8080)]);
                let update = UpdateService::new(self.service(state)?).port(port);
                if self.dice.chance(40) { update.inherit(self.dice.chance(50)) } else { update }
                    .into()
            }
            38 => Change::host_pattern(Some(
                self.dice.pick::<&str>(&["{slug}", "{slug}.a-long-domain.example"]),
            )),
            39 => self.install(state)?,
            _ => self.declare(state)?,
        })
    }

    fn set(&mut self, state: &Environment) -> Option<Change> {
        let (owner, key) = (self.owner(state)?, self.key());
        let place =
            *self.dice.pick(&[Place::Variable, Place::Variable, Place::Config, Place::File]);
        let place = if owner.is_none() { Place::Variable } else { place };
        let is_literal = self.dice.chance(10);
        let value = match is_literal {
            true if self.dialect == "standard" => self.text() + "${{ A",
            true => self.text(),
            false => self.value(state, owner.as_deref(), place != Place::File),
        };
        let set = match owner {
            Some(service) => Set::new(service, key, value).place(place),
            None => Set::shared(key, value),
        };
        let set = if is_literal { set.literal() } else { set };
        Some(if self.dice.chance(30) { set.secret(self.dice.chance(70)) } else { set }.into())
    }

    fn declare(&mut self, state: &Environment) -> Option<Change> {
        let (service, key, _) = self.stored(state, |_| true)?;
        let key = if self.dice.chance(20) { self.key() } else { key };
        let declaration = Declaration::default();
        let declaration = match self.dice.below(10) {
            0 => declaration,
            1 => declaration.value_type(ValueType::Integer),
            2 => declaration.one_of(["v", "x", "xx"]),
            3 => declaration.description("said"),
            // No pattern may tell one draw from another, since a property draws again.
            4..7 => declaration.pattern("[^+\"]*"),
            _ => declaration.pattern(".{1,20}"),
        };
        let declaration = if self.dice.chance(50) {
            declaration.optional(self.dice.chance(80))
        } else {
            declaration
        };
        Some(Change::Declare { service, key, declaration })
    }

    fn install(&mut self, state: &Environment) -> Option<Change> {
        let has_inputs = matches!(self.dialect, "standard" | "nebula");
        let answer = if has_inputs { "${{ inputs.I }}" } else { "i" };
        let template = json!({
            "inputs": { "I": { "secret": self.dice.chance(50) } },
            "services": { "t": { "variables": { "A": answer, "B": "${{t.A}}" } } },
        });
        let install = Install::new(serde_json::from_value(template).unwrap());
        let install = if self.dice.chance(30) { install.inherit() } else { install };
        Some(install.input("I", self.text()).name("t", self.free_name(state)?).into())
    }

    fn key(&mut self) -> String {
        self.dice.pick(KEYS).to_string()
    }

    /// A service, or the shared tier.
    fn owner(&mut self, state: &Environment) -> Option<Option<String>> {
        if self.dice.chance(15) { Some(None) } else { self.service(state).map(Some) }
    }

    fn free_name(&mut self, state: &Environment) -> Option<&'static str> {
        self.dice.any(SERVICES.iter().copied().filter(|name| state.service(name).is_none()))
    }

    fn stored(&mut self, state: &Environment, fits: fn(&Variable) -> bool) -> Option<Stored> {
        let mut tiers = vec![(None, &state.shared, Place::Variable)];
        for (name, service) in state.services() {
            tiers.push((Some(name), &service.variables, Place::Variable));
            tiers.push((Some(name), &service.file, Place::File));
        }
        let mut all = Vec::new();
        for (service, variables, place) in tiers {
            for (key, _) in variables.iter().filter(|(_, variable)| fits(variable)) {
                all.push((service.map(str::to_owned), key.clone(), place));
            }
        }
        self.dice.any(all)
    }
}

fn holds_a_draw(variable: &Variable) -> bool {
    variable.value().is_some_and(|value| value.written().contains("secret("))
}
