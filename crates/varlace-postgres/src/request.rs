//! Who asks for a change, and which request it is.

use std::fmt;

use varlace::{Access, Options, Plan, Summary};

use crate::Error;

/// The most bytes of an environment's id, a request's id and a person's name.
pub(crate) const ID_LIMIT: usize = 512;

/// Who makes a change: a name for the audit trail, and what they may do.
#[derive(Clone, Copy)]
pub struct Author<'a> {
    pub(crate) name: &'a str,
    access: Option<&'a (dyn Access + Sync)>,
}

impl<'a> Author<'a> {
    /// One who may do what `access` allows.
    pub fn new(name: &'a str, access: &'a (dyn Access + Sync)) -> Self {
        Self { name, access: Some(access) }
    }

    /// One who may do anything, such as the platform itself.
    pub fn unrestricted(name: &'a str) -> Self {
        Self { name, access: None }
    }

    /// Their request. Give each its own `id`, such as a UUID, and give the same again to repeat it.
    pub fn request(self, id: &'a str) -> Request<'a> {
        Request { id, author: self, expected: None }
    }

    /// The plan, less what they may not read.
    pub fn summary(&self, plan: &Plan) -> Summary {
        self.access.map_or_else(|| plan.summary().clone(), |access| plan.summary_for(access))
    }

    pub(crate) fn options(&self) -> Options<'a> {
        self.access.map_or_else(Options::default, |access| Options::default().access(access))
    }
}

impl fmt::Debug for Author<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Author").field("name", &self.name).finish_non_exhaustive()
    }
}

/// One request of an [`Author`]. However often it is repeated, it lands at most once in an environment.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub(crate) id: &'a str,
    pub(crate) author: Author<'a>,
    expected: Option<i64>,
}

impl Request<'_> {
    /// Has it land only on this revision, such as the one whose plan the author has seen.
    #[must_use]
    pub fn only_at(self, revision: i64) -> Self {
        Self { expected: Some(revision), ..self }
    }

    pub(crate) fn check_names(&self) -> Result<(), Error> {
        check_name("a request's id", self.id, ID_LIMIT)?;
        check_name("an author's name", self.author.name, ID_LIMIT)
    }

    pub(crate) fn check_not_outdated(&self, newest: i64) -> Result<(), Error> {
        match self.expected {
            Some(expected) if expected != newest => Err(Error::Outdated { expected, newest }),
            _ => Ok(()),
        }
    }

    pub(crate) fn reused(&self) -> Error {
        Error::RequestReused { request: self.id.to_owned() }
    }
}

/// PostgreSQL's text holds no NUL, and an entry of an index some 2,700 bytes.
pub(crate) fn check_name(what: &'static str, name: &str, limit: usize) -> Result<(), Error> {
    let is_valid = (1..=limit).contains(&name.len()) && !name.contains('\0');
    if is_valid { Ok(()) } else { Err(Error::InvalidName { what, limit }) }
}
