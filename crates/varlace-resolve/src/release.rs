use std::fmt;

use varlace_ast::Error;

use crate::Resolved;
use crate::memo::Memo;

/// All the variables of one service, resolved. `Debug` prints its keys and none of its values.
pub struct Release<'a> {
    pub(crate) memo: Memo<'a>,
    pub(crate) warnings: Vec<Error>,
    pub(crate) size: usize,
    pub(crate) filtered: Vec<Filtered<'a>>,
}

/// What a filter has made of a secret, or of a string in a secret value. `Debug` prints none of it.
#[doc(hidden)]
pub struct Filtered<'a> {
    /// The service and the key of the variable that has the filter.
    pub variable: (&'a str, &'a str),
    /// The expression, as it is stored.
    pub expression: &'a str,
    /// If not, it is secret only if the expression's own string is.
    pub is_secret: bool,
    /// The filter's output.
    pub text: String,
}

impl fmt::Debug for Filtered<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filtered").field("variable", &self.variable).finish_non_exhaustive()
    }
}

impl<'a> Release<'a> {
    /// The variables, sorted by the bytes of their keys.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&'a str, Resolved<'_>)> {
        self.memo.home().map(|id| (self.memo[id].key, self.memo.resolved(id)))
    }

    /// One variable.
    pub fn get(&self, key: &str) -> Option<Resolved<'_>> {
        self.memo.find_at_home(key).map(|id| self.memo.resolved(id))
    }

    /// Every value that the release reached, in any service, by its service and key.
    pub fn reached(&self) -> impl Iterator<Item = ((&'a str, &'a str), Resolved<'_>)> {
        let set = self.memo.all().filter(|&id| !self.memo[id].is_required);
        set.map(|id| (self.memo.name(id), self.memo.resolved(id)))
    }

    /// The outputs of its filters that a log must not show.
    #[doc(hidden)]
    pub fn filtered(&self) -> &[Filtered<'a>] {
        &self.filtered
    }

    /// The required variables without a value that it reached, for which a `default` stood in.
    pub fn required(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.memo.all().filter(|&id| self.memo[id].is_required).map(|id| self.memo.name(id))
    }

    /// Whether there is any such.
    pub fn awaits_required(&self) -> bool {
        self.required().next().is_some()
    }

    /// What a lenient dialect let through: at most 100 faults.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The bytes that count against [`Limits::total`](crate::Limits::total).
    pub fn size(&self) -> usize {
        self.size
    }
}

impl fmt::Debug for Release<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
