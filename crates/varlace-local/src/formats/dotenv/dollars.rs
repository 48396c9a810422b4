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
    Expand { service: Option<&'a str>, has: &'a dyn Fn(&str) -> bool },
}

/// A fault and its fix.
type Refusal = (&'static str, &'static str);

const AMBIGUOUS: Refusal = (
    "this value has $NAME for a key of this file, which may be text or a reference",
    "add --expand to make each a reference, or --literal to keep every value as text",
);
const INEXPRESSIBLE: Refusal = (
    "this value has a ${…} that cannot become a reference",
    "--expand takes $NAME, ${NAME} and ${NAME:-text}, for a key that the file has once",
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
}

impl Dollars<'_> {
    /// The text to import for `key`.
    pub(super) fn settle(
        &self,
        key: &str,
        value: &Text,
        file: &Parsed<'_>,
        syntax: &Syntax,
    ) -> Result<String, Refusal> {
        let (mut text, mut copied, mut next) = (String::new(), 0, 0);
        for &at in &value.dollars {
            let rest = value.text.get(at..).filter(|_| at >= next).unwrap_or_default();
            if rest.starts_with("$$") {
                next = at + "$$".len();
            }
            let Some(variable) = ShellVariable::at(rest) else { continue };
            if let Some(replacement) = self.replacement(key, &variable, file, syntax)? {
                text.extend([value.text.get(copied..at).unwrap_or_default(), &replacement]);
                (copied, next) = (at + variable.length, at + variable.length);
            }
        }
        Ok(text + value.text.get(copied..).unwrap_or_default())
    }

    fn replacement(
        &self,
        key: &str,
        &ShellVariable { name, modifier, .. }: &ShellVariable<'_>,
        file: &Parsed<'_>,
        syntax: &Syntax,
    ) -> Result<Option<String>, Refusal> {
        let is_repeated = file.repeated.contains(name);
        // In `PATH=$PATH:bin`, it means the one of whoever reads the file.
        let in_file = file.values.get(name).filter(|_| name != key || is_repeated);
        let (service, has) = match self {
            Self::Unsaid if in_file.is_some() => return Err(AMBIGUOUS),
            Self::Unsaid | Self::Literal => return Ok(None),
            Self::Expand { service, has } => (service, has),
        };
        let modifier = modifier.filter(|_| !is_repeated).ok_or(INEXPRESSIBLE)?;
        let is_there = in_file.is_some() || name != key && has(name);
        let is_empty = in_file.is_some_and(|(value, _)| value.text.is_empty());
        let (counts_empty, operation) =
            modifier.strip_prefix(':').map_or((false, modifier), |rest| (true, rest));
        match operation.strip_prefix('-') {
            Some(default) if !is_there || counts_empty && is_empty => {
                return Ok(Some(default.to_owned()));
            }
            None if !modifier.is_empty() && !operation.starts_with('?') => {
                return Err(INEXPRESSIBLE);
            }
            _ => {}
        }
        let owner =
            service.filter(|_| !syntax.own_keys).and_then(|name| syntax.spell_service(name));
        let prefix = owner.map(|owner| owner + ".").unwrap_or_default();
        Ok(is_there.then(|| format!("${{{{ {prefix}{name} }}}}")))
    }
}

/// Whether `text` has `$NAME` or `${NAME}`, which a shell would expand.
pub(crate) fn has_shell_variable(text: &str) -> bool {
    text.match_indices('$').any(|(at, _)| text.get(at..).and_then(ShellVariable::at).is_some())
}
