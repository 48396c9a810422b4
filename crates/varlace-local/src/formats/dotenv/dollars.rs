//! `$NAME` and `${NAME}`, which some readers of a `.env` file expand and others do not.

use varlace::grammar::Syntax;

use super::Parsed;
use super::value::Text;

/// What the user said of them.
pub(crate) enum Dollars<'a> {
    /// They are text, unless one names a key of the file: then it could be either.
    Unsaid,
    /// They are text, and so is `${{ … }}`.
    Literal,
    /// One that names a key of the file, or one that `service` has, is a reference.
    Expand { service: Option<&'a str>, present: &'a dyn Fn(&str) -> Present },
}

/// What the service has under a key, before the import.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Present {
    Nothing,
    Value,
    /// A secret or a required variable, which an empty value of the file does not replace.
    Precious,
}

/// A fault and its fix.
type Refusal = (&'static str, &'static str);

const AMBIGUOUS: Refusal = (
    "this value has $NAME for a key of this file, which may be text or a reference",
    "add --expand to make each a reference, or --literal to keep every value as text",
);
const INEXPRESSIBLE: Refusal = (
    "this value has a ${…} that cannot become a reference",
    "--expand takes $NAME, ${NAME} and ${NAME:-text}, not nested, for another key that the file has once",
);

struct ShellVariable<'a> {
    name: &'a str,
    /// What follows the name inside the braces. `None` if they are not closed, or hold more of them.
    modifier: Option<&'a str>,
    length: usize,
}

impl<'a> ShellVariable<'a> {
    /// The one that `text` starts with.
    fn at(text: &'a str) -> Option<Self> {
        let rest = text.strip_prefix('$')?;
        let (is_braced, rest) = rest.strip_prefix('{').map_or((false, rest), |rest| (true, rest));
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (name, rest) = rest.split_at(end.unwrap_or(rest.len()));
        if name.starts_with(|c: char| c.is_ascii_digit()) || name.is_empty() {
            return None;
        }
        if !is_braced {
            return Some(Self { name, modifier: Some(""), length: "$".len() + name.len() });
        }
        let (modifier, rest) = rest.split_at(rest.find(['}', '$']).unwrap_or(rest.len()));
        let length = "${}".len() + name.len() + modifier.len();
        Some(Self { name, modifier: rest.starts_with('}').then_some(modifier), length })
    }

    /// Its text for when the name has none. `${NAME:?message}` has no such text.
    fn default(&self) -> Result<Option<&'a str>, Refusal> {
        let modifier = self.modifier.ok_or(INEXPRESSIBLE)?;
        let operation = modifier.strip_prefix(':').unwrap_or(modifier);
        match operation.strip_prefix('-') {
            None if !modifier.is_empty() && !operation.starts_with('?') => Err(INEXPRESSIBLE),
            default => Ok(default),
        }
    }

    /// Whether its default also stands in for empty text.
    fn minds_empty(&self) -> bool {
        self.modifier.is_some_and(|modifier| modifier.starts_with(':'))
    }
}

impl Dollars<'_> {
    /// The text to import for `key`. `KEY=${KEY}` has none: it passes on what its reader has.
    pub(super) fn settle(
        &self,
        key: &str,
        value: &Text,
        file: &Parsed<'_>,
        syntax: &Syntax,
    ) -> Result<Option<String>, Refusal> {
        let (mut text, mut copied, mut next) = (String::new(), 0, 0);
        for &at in &value.dollars {
            let rest = value.text.get(at..).filter(|_| at >= next).unwrap_or_default();
            if rest.starts_with("$$") {
                next = at + "$$".len();
            }
            let Some(variable) = ShellVariable::at(rest) else { continue };
            let in_file = file.values.get(variable.name).map(|(value, _)| value.text.as_str());
            let (service, present) = match self {
                Self::Unsaid if in_file.is_some() => return Err(AMBIGUOUS),
                Self::Unsaid | Self::Literal => continue,
                Self::Expand { service, present } => (*service, present(variable.name)),
            };
            if file.repeated.contains(variable.name) {
                return Err(INEXPRESSIBLE);
            }
            let default = variable.default()?;
            if variable.name == key {
                let is_whole = variable.length == value.text.len();
                let default = default.filter(|_| present == Present::Nothing).map(str::to_owned);
                return if is_whole { Ok(default) } else { Err(INEXPRESSIBLE) };
            }
            let is_missing = in_file.is_none() && present == Present::Nothing;
            let is_empty = in_file == Some("") && present != Present::Precious;
            let replacement = match default {
                Some(default) if is_missing || is_empty && variable.minds_empty() => {
                    default.to_owned()
                }
                _ if is_missing => continue,
                _ => reference(syntax, service, variable.name),
            };
            text.extend([value.text.get(copied..at).unwrap_or_default(), &replacement]);
            (copied, next) = (at + variable.length, at + variable.length);
        }
        Ok(Some(text + value.text.get(copied..).unwrap_or_default()))
    }
}

fn reference(syntax: &Syntax, service: Option<&str>, key: &str) -> String {
    let owner = service.filter(|_| !syntax.own_keys).and_then(|name| syntax.spell_service(name));
    let prefix = owner.map(|owner| owner + ".").unwrap_or_default();
    format!("${{{{ {prefix}{key} }}}}")
}

/// Whether `text` has `$NAME` or `${NAME}`, which a shell would expand.
pub(crate) fn has_shell_variable(text: &str) -> bool {
    text.match_indices('$').any(|(at, _)| text.get(at..).and_then(ShellVariable::at).is_some())
}
