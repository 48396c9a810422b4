//! `import`: a file's variables, as one change set.

use varlace::Plan;

use super::{Editor, Value};
use crate::import::{has_shell_variable, read};
use crate::load::stored;
use crate::secrecy::{Said, masks_a_word};
use crate::{Address, Error, Result, Source};

/// How to import a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct ImportOptions<'a> {
    /// Whether every value is text, whatever it holds.
    pub literal: bool,
    /// The keys that are no secrets.
    pub plain: &'a [String],
    /// The keys that are secrets, however harmless they look.
    pub secret: &'a [String],
    /// Allows changing what a database reads only at its first start.
    pub force: bool,
}

/// What `import` did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// Its plan.
    pub plan: Plan,
    /// How many variables it set.
    pub count: usize,
    /// The keys that it made secret.
    pub secret: Vec<String>,
    /// The other keys.
    pub plain: Vec<String>,
    /// The secret keys whose values are or hold a word that a log may have by chance.
    pub words: Vec<String>,
    /// The keys whose values have `$NAME` or `${NAME}`, which stay text.
    pub unexpanded: Vec<String>,
}

impl Editor {
    /// Sets the variables of a `.env` or JSON file in `service`, or with `None` in the shared tier.
    pub fn import(
        self,
        environment: &str,
        service: Option<&str>,
        source: &Source,
        options: ImportOptions<'_>,
    ) -> Result<Imported> {
        let pairs = read(source, &self.0.engine.dialect().key)?;
        let said = Said { plain: options.plain, secret: options.secret };
        said.check(&source.name, |key| pairs.contains_key(key))?;
        if pairs.is_empty() {
            return Err(Error::new(
                "bad_import",
                format!("{} has no variables; is it the right file?", source.name),
            ));
        }
        let value = |(key, text): (&String, &String)| Value {
            address: Address::new(service, key),
            text: text.as_str().into(),
            literal: options.literal,
            secret: said.is_secret(key),
        };
        let plan =
            self.set(environment, &Vec::from_iter(pairs.iter().map(value)), options.force)?;
        let is_secret = |key: &String| {
            stored(plan.environment(), &Address::new(service, key)).is_some_and(|it| it.is_secret())
        };
        let (secret, plain): (Vec<_>, _) = pairs.keys().cloned().partition(is_secret);
        let has_word = |key: &&String| pairs.get(*key).is_some_and(|text| masks_a_word(text));
        let words = secret.iter().filter(has_word).cloned().collect();
        let unexpanded = pairs
            .iter()
            .filter(|(_, text)| !options.literal && has_shell_variable(text))
            .map(|(key, _)| key.clone());
        Ok(Imported {
            count: pairs.len(),
            secret,
            plain,
            words,
            unexpanded: unexpanded.collect(),
            plan,
        })
    }
}
