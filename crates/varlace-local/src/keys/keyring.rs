//! What the user has: the contents of `VARLACE_KEY`, and the keys and the identity in their config folder.

use std::os::unix::fs::OpenOptionsExt as _;
use std::path::{Path, PathBuf};

use age::secrecy::ExposeSecret;
use atomic_write_file::AtomicWriteFile;
use atomic_write_file::unix::OpenOptionsExt as _;
use etcetera::BaseStrategy;
use varlace::seal::Key;

use super::identity::Identity;
use super::{KeyId, PublicKey, is_id};
use crate::store::{Repository, find_root, lock_folder, write_durably};
use crate::{Error, Result, Source};

const IDENTITY: &str = "identity";
const LOCAL_KEY: &str = "local-key";

/// Where keys are found and kept. A key is never overwritten or deleted, so old branches still open.
#[derive(Clone, Debug, Default)]
pub struct Keyring {
    pub(super) given: Given,
    home: Option<Home>,
    /// Where nothing may be written, since it could be committed.
    forbidden: Option<PathBuf>,
    tell: Option<fn(String)>,
}

/// What `VARLACE_KEY` holds. None of it is written to the disk.
#[derive(Clone, Debug, Default)]
pub(super) struct Given {
    pub(super) keys: Vec<Key>,
    pub(super) identities: Vec<Identity>,
    /// The ids that stand alone.
    pub(super) ids: Vec<KeyId>,
}

#[derive(Clone, Debug)]
struct Home {
    /// It has the identity, and what the machine remembers.
    folder: PathBuf,
    keys: PathBuf,
}

impl Keyring {
    /// The environment variable that holds keys, identities and pinned ids, between commas or white space.
    pub const VARIABLE: &str = "VARLACE_KEY";

    /// What `VARLACE_KEY` holds, and the folder `varlace` in the user's config folder.
    pub fn of_user() -> Result<Self> {
        let given = std::env::var_os(Self::VARIABLE).unwrap_or_default();
        let given = Given::parse(&given.to_string_lossy(), Self::VARIABLE)?;
        let home = etcetera::choose_base_strategy().ok().map(|user| {
            let folder = user.config_dir().join("varlace");
            Home { keys: folder.join("keys"), folder }
        });
        Ok(Self { given, home, ..Self::default() })
    }

    /// What is in `folder` alone.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self { home: Some(Home { keys: folder.clone(), folder }), ..Self::default() }
    }

    /// Refuses to write a key into the project at or above `folder`, or into that project's repository.
    pub fn kept_outside(self, folder: &Path) -> Result<Self> {
        Ok(match find_root(folder)? {
            Some(root) => self.kept_outside_root(&root),
            None => self,
        })
    }

    pub(crate) fn kept_outside_root(self, root: &Path) -> Self {
        let top = Repository::around(root).map_or_else(|| root.to_owned(), |git| git.top);
        Self { forbidden: Some(top), ..self }
    }

    /// Gives `tell` what the user should hear of, such as a key that is trusted at its first use.
    #[must_use]
    pub fn telling(self, tell: fn(String)) -> Self {
        Self { tell: Some(tell), ..self }
    }

    pub(crate) fn tell(&self, notice: String) {
        if let Some(tell) = self.tell {
            tell(notice);
        }
    }

    /// Keeps the keys that `source` holds, and gives their ids.
    pub fn import(&self, source: &Source) -> Result<Vec<String>> {
        let Given { keys, identities, ids } = Given::parse(&source.text, &source.name)?;
        if keys.is_empty() || !identities.is_empty() || !ids.is_empty() {
            let message = format!("{} holds no key, or more than keys", source.name);
            return Err(
                Error::new("bad_key", message).with_help("give what `varlace key show` prints")
            );
        }
        keys.iter().map(|key| self.keep(key).map(|()| key.id().to_owned())).collect()
    }

    /// The user's public key, and the file of their identity. That is made if there is none.
    pub fn init(&self) -> Result<(PublicKey, PathBuf)> {
        let path = self.make_once(IDENTITY, Identity::generate().expose().expose_secret())?;
        Ok((read_identity(&path)?.public_key(), path))
    }

    /// The key of the user's local values, if they have ever set one.
    pub(crate) fn local_key(&self) -> Result<Option<Key>> {
        let path = self.home.as_ref().map(|home| home.folder.join(LOCAL_KEY));
        path.filter(|path| path.exists()).map(|path| read_local_key(&path)).transpose()
    }

    pub(crate) fn make_local_key(&self) -> Result<Key> {
        read_local_key(&self.make_once(LOCAL_KEY, &Key::generate()?.expose())?)
    }

    /// The path of a file in the config folder. It gets `text` unless it is there.
    fn make_once(&self, name: &str, text: &str) -> Result<PathBuf> {
        let folder = &self.home()?.folder;
        let path = folder.join(name);
        if !path.exists() {
            self.check_outside(&path)?;
            // Of two at once, the second must not replace what the first has put to use.
            let _lock = std::fs::create_dir_all(folder)
                .and_then(|()| lock_folder(folder, true))
                .map_err(|error| Error::io("write", &folder.display().to_string(), &error))?;
            if !path.exists() {
                self.write(&path, text)?;
            }
        }
        Ok(path)
    }

    pub(super) fn identities(&self) -> Result<Vec<Identity>> {
        let mut identities = self.given.identities.clone();
        let path = self.home.as_ref().map(|home| home.folder.join(IDENTITY));
        if let Some(path) = path.filter(|path| path.exists()) {
            identities.push(read_identity(&path)?);
        }
        Ok(identities)
    }

    pub(super) fn public_keys(&self) -> Result<Vec<String>> {
        Ok(self.identities()?.iter().map(|identity| identity.public_key().to_string()).collect())
    }

    /// The key `id`, if the user has it by hand: in `VARLACE_KEY`, imported, or made here.
    pub(crate) fn find(&self, id: &str) -> Result<Option<Key>> {
        match self.given.keys.iter().find(|key| key.id() == id) {
            Some(key) => Ok(Some(key.clone())),
            None => self.kept(id),
        }
    }

    fn kept(&self, id: &str) -> Result<Option<Key>> {
        let path = self.home.as_ref().map(|home| home.keys.join(id));
        let Some(path) = path.filter(|path| path.exists()) else { return Ok(None) };
        let name = path.display().to_string();
        let key = Source::open(&path, &name)?.text.parse::<Key>().ok();
        key.filter(|key| key.id() == id).map(Some).ok_or_else(|| {
            Error::new("bad_key", format!("{name} is not the key {id}"))
                .with_help("move it away, and import the key again")
        })
    }

    /// The error for `environment`, which is sealed with the key `id`.
    pub(super) fn lacks(&self, id: &str, environment: &str) -> Error {
        let given: Vec<&str> = self.given.keys.iter().map(Key::id).collect();
        let (code, why) = match given.as_slice() {
            [] => ("missing_key", "you don't have it".to_owned()),
            _ => ("wrong_key", format!("{} holds only {}", Self::VARIABLE, given.join(", "))),
        };
        let message = format!("{environment} is sealed with the key {id}, and {why}");
        Error::new(code, message).with_help(format!(
            "send the output of `varlace key init` to a teammate, for `varlace -e {environment} key \
             grant`. Or give their `varlace -e {environment} key show` to `varlace key import` or {}",
            Self::VARIABLE
        ))
    }

    /// Returns once the key is on disk.
    pub(crate) fn keep(&self, key: &Key) -> Result<()> {
        if self.kept(key.id())?.is_some() {
            return Ok(());
        }
        self.write(&self.home()?.keys.join(key.id()), &key.expose())
    }

    /// Where the machine remembers the keys that it has seen.
    pub(super) fn seen(&self) -> Result<PathBuf> {
        Ok(self.home()?.folder.join("seen"))
    }

    /// Makes a file that only the user can read.
    pub(super) fn write(&self, path: &Path, text: &str) -> Result<()> {
        self.check_outside(path)?;
        let mut options = AtomicWriteFile::options();
        options.mode(0o600).preserve_mode(false);
        write_durably(path, text, &options)
            .map_err(|error| Error::io("write", &path.display().to_string(), &error))
    }

    fn home(&self) -> Result<&Home> {
        self.home.as_ref().ok_or_else(|| {
            Error::new("bad_key", "there is no home folder to keep a key in")
                .with_help("set HOME, or give one in VARLACE_KEY")
        })
    }

    fn check_outside(&self, path: &Path) -> Result<()> {
        let nearest = path.ancestors().find_map(|folder| folder.canonicalize().ok());
        if nearest.zip(self.forbidden.as_ref()).is_some_and(|(folder, top)| folder.starts_with(top))
        {
            let message = "your config folder is inside the project or its repository, \
                           where a key could be committed";
            return Err(Error::new("bad_key", message)
                .with_help("set XDG_CONFIG_HOME to a folder outside them"));
        }
        Ok(())
    }
}

impl Given {
    fn parse(text: &str, name: &str) -> Result<Self> {
        let mut given = Self::default();
        // An identity's file may have comments.
        let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        for word in lines.flat_map(|line| line.split(|c: char| c == ',' || c.is_whitespace())) {
            if word.starts_with(Identity::PREFIX) {
                given.identities.push(Identity::read(word, name)?);
            } else if is_id(word) {
                given.ids.push(word.to_ascii_lowercase());
            } else if !word.is_empty() {
                let key = word.parse();
                given
                    .keys
                    .push(key.map_err(|error| Error::new("bad_key", format!("{name}: {error}")))?);
            }
        }
        Ok(given)
    }

    /// The keys from which an environment's key must descend: those that are given, and those that are named.
    pub(super) fn pins(&self) -> Vec<KeyId> {
        self.keys.iter().map(|key| key.id().to_owned()).chain(self.ids.iter().cloned()).collect()
    }
}

fn read_local_key(path: &Path) -> Result<Key> {
    let name = path.display().to_string();
    Source::open(path, &name)?.text.parse().map_err(|_| {
        Error::new("bad_key", format!("{name} is no key"))
            .with_help("restore it from your backup, or move it away")
    })
}

fn read_identity(path: &Path) -> Result<Identity> {
    let name = path.display().to_string();
    Identity::read(&Source::open(path, &name)?.text, &name)
        .map_err(|error| error.with_help("restore it from your backup, or move it away"))
}
