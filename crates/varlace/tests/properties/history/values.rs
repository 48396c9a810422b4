//! Random values, whose references mostly name what exists.

use varlace::{Environment, Kind};

use super::Generator;

pub(crate) const SERVICES: &[&str] = &["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
pub(crate) const KEYS: &[&str] = &["A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L"];

impl Generator {
    /// A value for `owner`, or for the shared tier.
    pub(super) fn value(
        &mut self,
        environment: &Environment,
        owner: Option<&str>,
        may_call: bool,
    ) -> String {
        let is_wide = self.dice.chance(4);
        let mut value = String::new();
        for _ in 0..if is_wide { 24 } else { 1 + self.dice.below(3) } {
            value += &match self.dice.below(12) {
                _ if is_wide => self.reference(environment, owner, 0, false),
                0..5 => self.reference(environment, owner, 8, may_call),
                5 | 6 if may_call && self.dialect != "shed" => "${{ secret(16) }}".into(),
                7 if may_call && matches!(self.dialect, "standard" | "nebula") => {
                    let call = |service: String| format!("${{{{ host({service}) }}}}");
                    self.service(environment).map(call).unwrap_or_default()
                }
                _ => self.text(),
            };
        }
        value
    }

    pub(super) fn text(&mut self) -> String {
        let length = if self.dice.chance(16) { 90 } else { 8 };
        self.dice.pick(&["x", "y", "z"]).repeat(self.dice.below(length))
    }

    pub(super) fn service(&mut self, environment: &Environment) -> Option<String> {
        self.dice.any(environment.services()).map(|(name, _)| name.to_owned())
    }

    fn reference(
        &mut self,
        environment: &Environment,
        owner: Option<&str>,
        percent_blind: usize,
        may_salt: bool,
    ) -> String {
        let is_own = self.dialect != "nebula" && self.dice.chance(25);
        let service = if is_own { owner.map(str::to_owned) } else { self.service(environment) };
        if service.is_none() && !is_own {
            return self.text();
        }
        let mut keys: Vec<&str> = Vec::new();
        let found = service.as_deref().and_then(|name| environment.service(name));
        if let Some(found) = found {
            keys.extend(found.variables.keys().chain(found.file.keys()).map(String::as_str));
            if found.kind != Kind::Group && self.dialect != "nebula" {
                keys.push(if is_own { "COMMIT" } else { "HOST" });
            }
        }
        if found.is_none_or(|found| found.kind == Kind::App) {
            keys.extend(environment.shared.keys().map(String::as_str));
        }
        let is_blind = keys.is_empty() || self.dice.chance(percent_blind);
        let key = if is_blind {
            *self.dice.pick(&["A", "B", "C", "PORT"])
        } else {
            self.dice.pick(&keys)
        };

        let prefix = service.filter(|_| !is_own).map(|name| name + ".").unwrap_or_default();
        let has_filters = self.dialect == "standard";
        let has_default = has_filters && self.dice.chance(if is_blind { 70 } else { 10 });
        let default = match has_default {
            true if self.dice.chance(40) => format!("|default({})", self.argument(environment)),
            true => "|default('d')".to_owned(),
            false => String::new(),
        };
        // Only those with a chance to be blind stand alone, and so can have much done to them.
        let filter = match self.dice.below(if has_filters && percent_blind > 0 { 10 } else { 1 }) {
            1 => format!("|with({})", self.argument(environment)),
            2 | 4 if may_salt => "|hash".to_owned(),
            3 => "|length".to_owned(),
            _ => String::new(),
        };
        let json = if has_filters && self.dice.chance(10) { "|json" } else { "" };
        format!("${{{{{prefix}{key}{default}{filter}{json}}}}}")
    }

    /// A service's own variable, if there is any.
    fn argument(&mut self, environment: &Environment) -> String {
        let own = environment.all_stored().filter(|(address, _)| address.service.is_some());
        self.dice.any(own).map_or("a.A".to_owned(), |(address, _)| address.to_string())
    }
}
