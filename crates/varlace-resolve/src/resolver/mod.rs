//! The resolver. Its primitive expands one variable; a release and a check are loops over that.

mod expand;
mod failure;
mod filtering;
mod frame;
mod meaning;
mod meter;

use std::collections::BTreeMap;
use std::fmt;

use smallvec::SmallVec;
use varlace_ast::{Choices, Error, ErrorKind, Target};
use varlace_grammar::Syntax;

use self::failure::Failure;
use self::frame::Frame;
pub use self::meaning::Fault;
use self::meaning::Meaning;
use self::meter::Meter;
use crate::arena::Arena;
use crate::memo::{Id, Memo};
use crate::steps::Step;
use crate::{Filtered, Missing, Policy, Release, Resolved, Source, Suggestions, Value};

/// Expands variables, and remembers each finished value so that none costs twice.
pub struct Resolver<'a, S> {
    syntax: &'a Syntax,
    policy: &'a Policy,
    source: S,
    memo: Memo<'a>,
    failures: BTreeMap<Id, Failure>,

    /// The variables that wait for the innermost one, outermost first.
    stack: Vec<Frame<'a>>,
    /// The text so far of all those.
    open: Arena,
    /// The filters that wait for their current references, and what goes into each expression's first.
    steps: Vec<Step<'a>>,
    inputs: SmallVec<[Meaning<'a>; 2]>,
    /// The input and the output of the filter that is running.
    scratch: [String; 2],
    filtered: Vec<Filtered<'a>>,

    /// The faults of the segment that was read last.
    faults: Vec<Fault>,
    warnings: Vec<Error>,
    meter: Meter,
    /// The service of the last [`variable`](Self::variable).
    last_service: &'a str,
    has_substituted: bool,
}

impl<'a, S: Source<'a>> Resolver<'a, S> {
    /// How many times the total limit [`variable`](Self::variable) may hold in memory.
    const MOST_REMEMBERED: usize = 8;

    /// A resolver that has read nothing yet.
    #[inline]
    pub fn new(syntax: &'a Syntax, policy: &'a Policy, source: S) -> Self {
        Self {
            syntax,
            policy,
            source,
            memo: Memo::new(policy.all_secret),
            failures: BTreeMap::new(),
            stack: Vec::new(),
            open: Arena::default(),
            steps: Vec::new(),
            inputs: SmallVec::new(),
            scratch: Default::default(),
            filtered: Vec::new(),
            faults: Vec::new(),
            warnings: Vec::new(),
            meter: Meter::new(policy.limits),
            last_service: "",
            has_substituted: false,
        }
    }

    /// Resolves every variable of `service`: depth first, keys in byte order, expressions from
    /// left to right. The first error fails the release.
    pub fn release(mut self, service: &'a str) -> Result<Release<'a>, Error> {
        let outcome = self.expand_all(service);
        let Self { source, memo, mut warnings, meter, filtered, .. } = self;
        let mut suggestions = Suggestions::default();
        if let Err(mut error) = outcome {
            suggestions.add_to(error.kind_mut(), &source);
            return Err(error);
        }
        warnings.iter_mut().for_each(|warning| suggestions.add_to(warning.kind_mut(), &source));
        Ok(Release { memo, warnings, size: meter.size, filtered })
    }

    /// The same without [`Suggestions`], which take a look at every name.
    #[doc(hidden)]
    pub fn try_release(mut self, service: &'a str) -> Result<Release<'a>, Error> {
        self.expand_all(service)?;
        let Self { memo, warnings, meter, filtered, .. } = self;
        Ok(Release { memo, warnings, size: meter.size, filtered })
    }

    #[inline(always)]
    fn expand_all(&mut self, service: &'a str) -> Result<(), Error> {
        if self.memo.all().len() > 0 || self.meter.size > 0 {
            // Whatever was resolved before must not count against this release.
            (self.memo, self.failures) = (Memo::new(self.policy.all_secret), BTreeMap::new());
            (self.meter, self.warnings) = (Meter::new(self.policy.limits), Vec::new());
            self.filtered.clear();
        }
        self.memo
            .load_home(&self.source, service)
            .map_err(|missing| unknown(missing, service, ""))?;
        self.memo.home().try_for_each(|id| self.expand(id))
    }

    /// Resolves one variable. It can be called again after an error, which is how a check goes on.
    ///
    /// Variables that fail for one cause may share one error. The total limit bounds each call
    /// alone: [`exceeded`](Self::exceeded) judges them together. Errors come without
    /// [`Suggestions`], and warnings come from [`faults`](Self::faults).
    pub fn variable(&mut self, service: &'a str, key: &'a str) -> Result<Resolved<'_>, Error> {
        // One service's work adds up, so that a check of too much of it ends quickly.
        if self.meter.has_dropped_bytes() && self.last_service != service {
            self.meter.forget_dropped_bytes();
        }
        self.last_service = service;
        self.start_afresh();
        let found = self.memo.find(&self.source, service, key);
        self.resolve(found.map_err(|missing| unknown(missing, service, key))?)
    }

    /// Resolves `text` as if it were the stored value of one more variable of `service`.
    pub fn text(
        &mut self,
        service: &'a str,
        text: &'a str,
        secret: bool,
    ) -> Result<Resolved<'_>, Error> {
        self.meter.forget_dropped_bytes();
        self.start_afresh();
        let id = self.memo.add_text(service, &Value::Stored { text, secret });
        if !self.failures.is_empty() {
            self.failures.remove(&id);
        }
        self.resolve(id)
    }

    /// Renews the budget, and forgets everything if too much is remembered.
    #[inline]
    fn start_afresh(&mut self) {
        self.meter.renew_budget(self.source.is_rehearsal());
        // Only a release hands these on.
        self.filtered.clear();
        let most = self.meter.limits.total.saturating_mul(Self::MOST_REMEMBERED);
        if self.memo.arena.size().min(self.meter.size) > most {
            (self.memo, self.failures) = (Memo::new(self.policy.all_secret), BTreeMap::new());
        }
    }

    #[inline]
    fn resolve(&mut self, id: Id) -> Result<Resolved<'_>, Error> {
        self.expand(id)?;
        Ok(self.memo.resolved(id))
    }

    /// The bytes of all the values finished so far. It is exact up to the total limit.
    pub fn size(&self) -> usize {
        self.meter.size
    }

    /// The limits on a whole release that all those values, taken together, are over.
    pub fn exceeded(&self) -> impl Iterator<Item = ErrorKind> {
        self.meter.exceeded()
    }

    /// Whether their size alone says that a release with them passes. It does not once filters have
    /// done work that counts, or something has stood in for a target that is missing or unset.
    #[doc(hidden)]
    #[inline]
    pub fn is_judged_by_size(&self) -> bool {
        !self.has_substituted && !self.meter.has_worked()
    }
}

fn unknown(missing: Missing, service: &str, key: &str) -> Error {
    let choices = Choices::default();
    Error::new(match missing {
        Missing::Service => ErrorKind::UnknownService { service: service.into(), choices },
        Missing::Key => ErrorKind::UnknownKey { target: Target::new(service, key, false), choices },
    })
}

impl<S> fmt::Debug for Resolver<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resolver").field("policy", self.policy).finish_non_exhaustive()
    }
}
