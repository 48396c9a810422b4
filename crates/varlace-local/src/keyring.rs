//! The user's keys: those in `VARLACE_KEY`, and those in their config folder.

use std::os::unix::fs::OpenOptionsExt as _;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use atomic_write_file::unix::OpenOptionsExt as _;
use etcetera::BaseStrategy;
use varlace::seal::Key;

use crate::store::{Repository, find_root, write_durably};
use crate::{Error, Result, Source};

/// Where keys are found and kept. A key is never overwritten or deleted, so old branches still open.
#[derive(Clone, Debug)]
pub struct Keyring {
    given: Vec<Key>,
    folder: Option<PathBuf>,
    /// Where no key may be written, since it could be committed.
    forbidden: Option<PathBuf>,
}

impl Keyring {
    /// The environment variable that holds keys, separated by commas or white space.
    pub const VARIABLE: &str = "VARLACE_KEY";

    /// The keys of `VARLACE_KEY`, and the folder `varlace/keys` in the user's config folder.
    pub fn of_user() -> Result<Self> {
        let given = std::env::var_os(Self::VARIABLE).unwrap_or_default();
        let folder = etcetera::choose_base_strategy()
            .ok()
            .map(|user| user.config_dir().join("varlace/keys"));
        Ok(Self {
            given: parse(&given.to_string_lossy(), Self::VARIABLE)?,
            folder,
            forbidden: None,
        })
    }

    /// The keys in `folder` alone.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { given: Vec::new(), folder: Some(folder.into()), forbidden: None }
    }

    /// Refuses to write a key into the project at or above `folder`, or into that project's repository.
    pub fn kept_outside(self, folder: &Path) -> Result<Self> {
        let widen = |root: PathBuf| Repository::around(&root).map_or(root, |git| git.top);
        Ok(Self { forbidden: find_root(folder)?.map(widen), ..self })
    }

    /// Keeps the keys that `source` holds, and gives their ids.
    pub fn import(&self, source: &Source) -> Result<Vec<String>> {
        let keys = parse(&source.text, &source.name)?;
        if keys.is_empty() {
            return Err(Error::new("bad_key", format!("{} holds no key", source.name)));
        }
        keys.iter().map(|key| self.keep(key).map(|()| key.id().to_owned())).collect()
    }

    pub(crate) fn find(&self, id: &str) -> Result<Option<Key>> {
        match self.given.iter().find(|key| key.id() == id) {
            Some(key) => Ok(Some(key.clone())),
            None => self.kept(id),
        }
    }

    fn kept(&self, id: &str) -> Result<Option<Key>> {
        let Some(path) =
            self.folder.as_ref().map(|folder| folder.join(id)).filter(|path| path.exists())
        else {
            return Ok(None);
        };
        let name = path.display().to_string();
        let damaged = || {
            Error::new("bad_key", format!("{name} is not the key {id}"))
                .with_help("move it away, and import the key again")
        };
        Source::open(&path, &name)?
            .text
            .parse::<Key>()
            .ok()
            .filter(|key| key.id() == id)
            .map(Some)
            .ok_or_else(damaged)
    }

    /// The key `id`, which `environment` is sealed with.
    pub(crate) fn require(&self, id: &str, environment: &str) -> Result<Key> {
        self.find(id)?.ok_or_else(|| self.lacks(id, environment))
    }

    pub(crate) fn lacks(&self, id: &str, environment: &str) -> Error {
        let given: Vec<&str> = self.given.iter().map(Key::id).collect();
        let (code, why) = match given.as_slice() {
            [] => ("missing_key", "you don't have it".to_owned()),
            _ => ("wrong_key", format!("{} holds only {}", Self::VARIABLE, given.join(", "))),
        };
        Error::new(code, format!("{environment} is sealed with the key {id}, and {why}")).with_help(
            format!(
                "have a teammate run `varlace -e {environment} key show`, and give that to \
             `varlace key import` or put it in {}",
                Self::VARIABLE
            ),
        )
    }

    /// The key for an environment's first write.
    pub(crate) fn first(&self) -> Result<Key> {
        self.given.first().cloned().map_or_else(|| self.generate(), Ok)
    }

    /// A new key, which is on disk before anything is sealed with it.
    pub(crate) fn generate(&self) -> Result<Key> {
        let key = Key::generate()?;
        self.keep(&key).map(|()| key)
    }

    fn keep(&self, key: &Key) -> Result<()> {
        if self.kept(key.id())?.is_some() {
            return Ok(());
        }
        let no_home = || {
            Error::new("bad_key", "there is no home folder to keep a key in")
                .with_help("set HOME, or give one in VARLACE_KEY")
        };
        let path = self.folder.as_ref().ok_or_else(no_home)?.join(key.id());
        let nearest = path.ancestors().find_map(|folder| folder.canonicalize().ok());
        if nearest.zip(self.forbidden.as_ref()).is_some_and(|(folder, top)| folder.starts_with(top))
        {
            let message = "your config folder is inside the project or its repository, \
                           where a key could be committed";
            return Err(Error::new("bad_key", message)
                .with_help("set XDG_CONFIG_HOME to a folder outside them"));
        }
        let mut options = AtomicWriteFile::options();
        options.mode(0o600).preserve_mode(false);
        write_durably(&path, &key.expose(), &options)
            .map_err(|error| Error::io("write", &path.display().to_string(), &error))
    }
}

fn parse(text: &str, name: &str) -> Result<Vec<Key>> {
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    words
        .map(|word| word.parse().map_err(|error| Error::new("bad_key", format!("{name}: {error}"))))
        .collect()
}
