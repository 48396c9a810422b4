//! Answers for one caller, which name nothing that they may not read.

mod explain;
mod plan;
mod text;
mod view;

use std::fmt;

use varlace_ast::{MASK, Name};

use crate::access::Sight;
use crate::{
    Access, Dependent, Explanation, Graph, Problem, Problems, Release, Resource, Snapshot, Subject,
    Supplied, Use, View,
};

/// A snapshot as one caller may see it. Each method is that of [`Engine`](crate::Engine), less all
/// that they may not read. To ask about such a name is `forbidden`, whether it exists or not.
///
/// ```
/// # use varlace_project::{Engine, Environment, Grants};
/// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
/// let (snapshot, grants) = (Engine::default().snapshot(shop), Grants::default().read(["web.*"])?);
/// let view = snapshot.for_caller(&grants).view();
/// assert!(!view.services.contains_key("db"));
/// assert_eq!(view.services["web"].variables["DB"].written.as_deref(), Some("pg://app:${{ *** }}@db"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Caller<'a> {
    snapshot: &'a Snapshot,
    sight: Sight<'a>,
}

impl<'a> Caller<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, access: &'a dyn Access) -> Self {
        Self { snapshot, sight: Sight::new(access, snapshot.scope()) }
    }

    /// The readable variables. A service of which only some are readable has its kind and no settings.
    pub fn view(&self) -> View {
        self.sight.view(View::of(self.sight.scope))
    }

    /// The problems of the whole environment. Those in what they may not read are one, `hidden`.
    pub fn check(&self) -> Problems {
        self.sight.problems(self.snapshot.engine().check(self.snapshot.environment()))
    }

    /// Makes sure that a service or a variable is readable and exists.
    ///
    /// # Errors
    ///
    /// `forbidden`, or else `unknown_service` or `unknown_key` with a readable suggestion.
    pub fn find(&self, subject: Subject<'_>) -> Result<(), Problem> {
        let resource = match subject {
            Subject::Service(service) => Resource::Service(service),
            Subject::Variable(service, key) => Resource::Variable(service, key),
            Subject::Shared(key) => Resource::Shared(key),
        };
        let scope = self.sight.scope;
        self.sight.check_read(resource).map_err(|problem| problem.worded(scope))?;
        scope.find(subject).map_err(|problem| self.sight.unknown(problem.finished(scope)))
    }

    /// Where a value comes from, as far as the first variables that they may not read.
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    pub fn explain(&self, service: &str, key: &str) -> Result<Explanation, Problem> {
        self.find(Subject::Variable(service, key))?;
        Ok(self.sight.explanation(Explanation::of(self.sight.scope, service, key)?))
    }

    /// The readable variables that use the subject. One that they may not read on the way is `***`.
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    pub fn dependents(&self, of: Subject<'_>) -> Result<Vec<Dependent>, Problem> {
        self.find(of)?;
        let reads = |name: &Name| self.sight.reads(&name.service, &name.key);
        let mut dependents = self.snapshot.dependents(of)?;
        dependents.retain(|dependent| reads(&dependent.name));
        for dependent in &mut dependents {
            if matches!(&dependent.by, Use::Reference(through) if !reads(through)) {
                dependent.by = Use::Reference(Name::new(MASK, MASK));
            }
        }
        Ok(dependents)
    }

    /// The services of which they may read anything, and the edges from those that they may read whole.
    pub fn graph(&self) -> Graph {
        let mut graph = self.snapshot.graph();
        graph.services.retain(|name, _| self.sight.knows(name));
        graph
            .edges
            .retain(|edge| self.sight.reads_all_of(&edge.from) && self.sight.knows(&edge.to));
        graph
    }

    /// The release of a service that they may read whole. Give them its values and its warnings:
    /// what it has reached, and the secrets of that, are the host's.
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find) and [`Engine::resolve_with`](crate::Engine::resolve_with).
    pub fn resolve(
        &self,
        service: &str,
        commit: Option<&'a str>,
        supplied: &'a Supplied,
    ) -> Result<Release<'a>, Problem> {
        let scope = self.sight.scope;
        self.find(Subject::Service(service))?;
        self.sight.check_read_all(service, service).map_err(|problem| problem.worded(scope))?;
        let release = Release::new(scope, service, commit, supplied);
        let release = release.map_err(|problem| self.sight.problem(problem))?;
        Ok(release.with_warnings(|warnings| self.sight.list(warnings)))
    }
}

impl fmt::Debug for Caller<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Caller").finish_non_exhaustive()
    }
}
