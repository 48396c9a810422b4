use std::collections::BTreeMap;

use crate::apply::{Drafted, Purpose, map_variables, with_hosts_followed};
use crate::{Change, Engine, Environment, Fork, Options, Plan, Problems};

/// # Writing
impl Engine {
    /// Applies a change set to a copy of `environment`: whole, or not at all.
    ///
    /// It indexes the environment first. For more than a few writes, keep a [`snapshot`](Self::snapshot).
    ///
    /// ```
    /// # use varlace_project::{Change, Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let plan = engine.apply(&shop, [Change::set("db", "PASSWORD", "tulip")])?;
    /// assert_eq!(plan.redeploy(), [["db"], ["web"]]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Every fault of the changes, up to 100, and what they would break if the dialect refuses that.
    pub fn apply(
        &self,
        environment: &Environment,
        changes: impl IntoIterator<Item = Change>,
    ) -> Result<Plan, Problems> {
        self.apply_with(environment, changes, Options::default())
    }

    /// As [`apply`](Self::apply), with options.
    ///
    /// ```
    /// # use varlace_project::{Change, Engine, Environment, Options, dialect::WriteChecks};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let only_warn = Options::default().checks(WriteChecks::Values);
    /// let plan = engine.apply_with(&shop, [Change::remove_service("db")], only_warn)?;
    /// assert_eq!(plan.blocked(), ["web"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`apply`](Self::apply).
    pub fn apply_with(
        &self,
        environment: &Environment,
        changes: impl IntoIterator<Item = Change>,
        options: Options<'_>,
    ) -> Result<Plan, Problems> {
        self.indexed(environment).apply_with(changes, options)
    }

    /// Short for [`apply_with`](Self::apply_with) and [`Options::staged`].
    ///
    /// ```
    /// # use varlace_project::{Change, Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let change = Change::set("web", "API", "${{ api.URL }}");
    /// let refused = engine.apply_with_staged(&shop, [change], &["api"]).unwrap_err();
    /// assert_eq!(refused.errors[0].code(), "staged_service");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`apply`](Self::apply).
    pub fn apply_with_staged(
        &self,
        environment: &Environment,
        changes: impl IntoIterator<Item = Change>,
        staged: &[&str],
    ) -> Result<Plan, Problems> {
        self.apply_with(environment, changes, Options::default().staged(staged))
    }

    /// Makes the changes, and follows no reference: there is no plan, and nothing says what they break.
    /// It is for a host that builds an environment from a config, or tries edits out.
    ///
    /// ```
    /// # use varlace_project::{Change, Engine, Environment, Options};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let draft = engine.evaluate(&shop, [Change::remove_service("db")], Options::default())?;
    /// assert_eq!(engine.check(&draft).errors[0].code(), "unknown_service");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The faults of the changes themselves, such as a malformed value or a name that is taken.
    pub fn evaluate(
        &self,
        environment: &Environment,
        changes: impl IntoIterator<Item = Change>,
        options: Options<'_>,
    ) -> Result<Environment, Problems> {
        let drafted = self.indexed(environment).draft(changes, options, Purpose::Environment)?;
        let after = self.scope(&drafted.environment).changed_from(environment, options.staged);
        drafted.findings.accepted(after).map_err(|refused| options.for_caller(refused, after))?;
        Ok(drafted.environment)
    }

    /// Checks and plans the step from one state of an environment to another, however it was made.
    ///
    /// ```
    /// # use varlace_project::{Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let mut edited = shop.clone();
    /// edited.shared.insert("LOG".into(), "debug".into());
    /// assert_eq!(engine.compare(&shop, &edited)?.redeploy(), [["web"]]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A new key, kind or NUL byte that no change could write, and what the step would break if the
    /// dialect refuses that.
    pub fn compare(&self, before: &Environment, after: &Environment) -> Result<Plan, Problems> {
        self.compare_with(before, after, Options::default())
    }

    /// As [`compare`](Self::compare), with options.
    ///
    /// ```
    /// # use varlace_project::{Engine, Environment, Options, dialect::WriteChecks};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let mut edited = shop.clone();
    /// edited.remove_service("db");
    /// let only_warn = Options::default().checks(WriteChecks::Values);
    /// assert_eq!(engine.compare_with(&shop, &edited, only_warn)?.blocked(), ["web"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`compare`](Self::compare).
    pub fn compare_with(
        &self,
        before: &Environment,
        after: &Environment,
        options: Options<'_>,
    ) -> Result<Plan, Problems> {
        let drafted = Drafted::given(self.scope(before), after, &BTreeMap::new(), options.staged);
        self.indexed(before).step_to(drafted, options)
    }

    /// Makes another environment from this one: the same services, with draws of their own.
    ///
    /// ```
    /// # use varlace_project::{Engine, Environment, Fork};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let preview = engine.fork(&shop, Fork::new("pr-7"))?;
    /// // It was typed in, so it is not copied.
    /// assert!(preview.variable("db", "PASSWORD").is_some_and(|(_, password)| password.is_required()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A NUL byte in the fork's name or pattern, a draw by a function that the dialect lacks, or a value
    /// that its new host name makes too large.
    pub fn fork(&self, environment: &Environment, fork: Fork) -> Result<Environment, Problems> {
        let scope = self.scope(environment);
        fork.of(scope, self.draws(scope)?)
    }

    /// Brings the host names and ports that values hold up to date. A change set does that itself, so
    /// this is for an environment that a host has put together from parts of different ages.
    ///
    /// ```
    /// # use varlace_project::{Change, Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let mut shop = engine.apply(&shop, [Change::set("web", "PEER", "${{ host(db) }}")])?.into_environment();
    /// shop.host = Some("{slug}.internal".into());
    /// let shop = engine.follow_hosts(&shop)?;
    /// assert_eq!(engine.resolve(&shop, "web")?.get("PEER").unwrap().expose(), "db.internal");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A value that its new host name makes too large.
    pub fn follow_hosts(&self, environment: &Environment) -> Result<Environment, Problems> {
        let scope = self.scope(environment);
        map_variables(scope, |_, variable| with_hosts_followed(scope, variable))
    }
}
