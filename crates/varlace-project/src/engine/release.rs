use std::collections::BTreeSet;

use varlace_resolve::Resolved;

use crate::release::{self, NOTHING_SUPPLIED};
use crate::{Engine, Environment, OutsideAddress, Preview, Problem, Release, Supplied};

/// # Releasing
impl Engine {
    /// Resolves the variables of `service`, for a release with no commit.
    ///
    /// ```
    /// # use varlace_project::{Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let release = engine.resolve(&shop, "web")?;
    /// let url = release.get("DB").unwrap();
    /// assert_eq!((url.expose(), &*url.masked()), ("pg://app:poppy@db", "pg://app:***@db"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `unknown_service`, or the first fault that the release reaches: a missing target, a cycle, a
    /// limit, or a variable that is required (`unset`) or pending (`sealed`, `not_drawn`, `not_supplied`).
    pub fn resolve<'a>(
        &'a self,
        environment: &'a Environment,
        service: &str,
    ) -> Result<Release<'a>, Problem> {
        self.resolve_with(environment, service, None, &NOTHING_SUPPLIED)
    }

    /// Resolves the variables of `service`, for a release of the git `commit`.
    ///
    /// ```
    /// # use varlace_project::{Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let release = engine.resolve_at(&shop, "web", "c0ffee")?;
    /// assert_eq!(release.get("VARLACE_GIT_COMMIT_SHA").unwrap().expose(), "c0ffee");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`resolve`](Self::resolve).
    pub fn resolve_at<'a>(
        &'a self,
        environment: &'a Environment,
        service: &str,
        commit: &'a str,
    ) -> Result<Release<'a>, Problem> {
        self.resolve_with(environment, service, Some(commit), &NOTHING_SUPPLIED)
    }

    /// The addresses of the outside values that a release of `service` reaches, in any service.
    ///
    /// ```
    /// # use varlace_project::{Change, Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let plan = engine.apply(&shop, [Change::set_from("db", "PASSWORD", "vault:kv/db#password")])?;
    /// let needs = engine.needs(plan.environment(), "web")?;
    /// assert_eq!(Vec::from_iter(needs.iter().map(|address| address.path())), ["kv/db"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`preview`](Self::preview), so that nothing is fetched for a release that must fail.
    pub fn needs<'a>(
        &'a self,
        environment: &'a Environment,
        service: &str,
    ) -> Result<BTreeSet<&'a OutsideAddress>, Problem> {
        release::needs(self.scope(environment), service)
    }

    /// Resolves the variables of `service`, with the outside values that it [`needs`](Self::needs).
    ///
    /// ```
    /// # use varlace_project::{Change, Engine, Environment, Supplied};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let plan = engine.apply(&shop, [Change::set_from("db", "PASSWORD", "vault:kv/db#password")])?;
    /// let mut supplied = Supplied::new();
    /// for address in engine.needs(plan.environment(), "web")? {
    ///     supplied.insert(address, "tulip");
    /// }
    /// let release = engine.resolve_with(plan.environment(), "web", None, &supplied)?;
    /// assert_eq!(release.get("DB").unwrap().expose(), "pg://app:tulip@db");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`resolve`](Self::resolve). A supplied value is held to the limits, and may hold no NUL byte.
    pub fn resolve_with<'a>(
        &'a self,
        environment: &'a Environment,
        service: &str,
        commit: Option<&'a str>,
        supplied: &'a Supplied,
    ) -> Result<Release<'a>, Problem> {
        Release::new(self.scope(environment), service, commit, supplied)
    }

    /// Resolves the variables of `service` one by one, in the order of their keys, and goes on past
    /// those that fail: for a console, and not for a release. Gives the size of those that resolve.
    ///
    /// ```
    /// # use varlace_project::{Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let mut rows = Vec::new();
    /// engine.resolve_each(&shop, "web", None, |key, value| match value {
    ///     Ok(value) => rows.push(format!("{key}={}", value.masked())),
    ///     Err(problem) => rows.push(format!("{key}: {problem}")),
    /// })?;
    /// assert_eq!(rows[0], "DB=pg://app:***@db");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `unknown_service`.
    pub fn resolve_each(
        &self,
        environment: &Environment,
        service: &str,
        commit: Option<&str>,
        each: impl FnMut(&str, Result<Resolved<'_>, Problem>),
    ) -> Result<usize, Problem> {
        release::each(self.scope(environment), service, commit, each)
    }

    /// The masked values that a release of `service` would have. It needs no pending value.
    ///
    /// ```
    /// # use varlace_project::{Address, Engine, Environment, Variable};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let mut shop = shop;
    /// shop.put(&Address::new(Some("db"), "PASSWORD"), Variable::sealed("revision 7"));
    /// assert_eq!(engine.resolve(&shop, "web").unwrap_err().code(), "sealed");
    /// assert_eq!(engine.preview(&shop, "web", None)?.get("DB").unwrap().masked(), "pg://app:***@db");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`resolve`](Self::resolve), but for those of a pending value.
    pub fn preview<'a>(
        &'a self,
        environment: &'a Environment,
        service: &str,
        commit: Option<&'a str>,
    ) -> Result<Preview<'a>, Problem> {
        Preview::new(self.scope(environment), service, commit)
    }
}
