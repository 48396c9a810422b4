use std::collections::BTreeSet;

use crate::{
    Address, Dependent, Engine, Environment, Explanation, Graph, Link, OutsideAddress, Problem,
    Problems, Subject, Variable, View, verify,
};

/// # Asking
impl Engine {
    /// Every problem of every service, each cause once. With no errors, every service can be
    /// released, once its pending values are known.
    ///
    /// ```
    /// # use varlace_project::{Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// assert!(engine.check(&shop).errors.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check(&self, environment: &Environment) -> Problems {
        verify::check(self.scope(environment))
    }

    /// The environment for a console: each variable as it was written, and no text of a secret.
    ///
    /// ```
    /// # use varlace_project::{Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let view = engine.view(&shop);
    /// assert_eq!(view.services["db"].variables["PASSWORD"].written.as_deref(), Some("***"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn view(&self, environment: &Environment) -> View {
        View::of(self.scope(environment))
    }

    /// Where the value that `service` sees under `key` comes from.
    ///
    /// ```
    /// # use varlace_project::{Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let explanation = engine.explain(&shop, "web", "DB")?;
    /// assert_eq!(explanation.sources[1].name.to_string(), "db.PASSWORD");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `unknown_service` or `unknown_key`. Why a variable does not resolve is part of the answer.
    pub fn explain(
        &self,
        environment: &Environment,
        service: &str,
        key: &str,
    ) -> Result<Explanation, Problem> {
        Explanation::of(self.scope(environment), service, key)
    }

    /// The variables that use a service or a variable, directly or not, the nearest first.
    ///
    /// ```
    /// # use varlace_project::{Engine, Environment, Subject};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let dependents = engine.dependents(&shop, Subject::Service("db"))?;
    /// assert_eq!(dependents[0].name.to_string(), "web.DB");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `unknown_service` or `unknown_key`.
    pub fn dependents(
        &self,
        environment: &Environment,
        of: Subject<'_>,
    ) -> Result<Vec<Dependent>, Problem> {
        self.indexed(environment).dependents(of)
    }

    /// The services that must redeploy when the value at an outside address changes, in waves. An
    /// address without a field stands for all the fields of its secret.
    ///
    /// ```
    /// # use varlace_project::{Change, Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let plan = engine.apply(&shop, [Change::set_from("db", "PASSWORD", "vault:kv/db#password")])?;
    /// assert_eq!(engine.redeploy_for(plan.environment(), &"vault:kv/db".parse()?), [["db"], ["web"]]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn redeploy_for(
        &self,
        environment: &Environment,
        changed: &OutsideAddress,
    ) -> Vec<Vec<String>> {
        self.indexed(environment).redeploy_for(changed)
    }

    /// The services, and which reference which.
    ///
    /// ```
    /// # use varlace_project::{Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let edge = &engine.graph(&shop).edges[0];
    /// assert_eq!([&edge.from, &edge.to], ["web", "db"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn graph(&self, environment: &Environment) -> Graph {
        self.indexed(environment).graph()
    }

    /// Makes sure that a service or a variable exists, as for a name that a user has typed.
    ///
    /// ```
    /// # use varlace_project::{Engine, Environment, Subject};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let problem = engine.find(&shop, Subject::Service("wbe")).unwrap_err();
    /// assert_eq!(problem.help(), Some("did you mean web?"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `unknown_service` or `unknown_key`, with a suggestion.
    pub fn find(&self, environment: &Environment, subject: Subject<'_>) -> Result<(), Problem> {
        let scope = self.scope(environment);
        scope.find(subject).map_err(|problem| problem.finished(scope))
    }

    /// The variable that is stored at `address`.
    ///
    /// ```
    /// # use varlace_project::{Address, Engine, Environment};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let problem = engine.stored(&shop, &Address::new(Some("web"), "LOG")).unwrap_err();
    /// assert!(problem.fault().ends_with("it comes from the shared tier"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// `unknown_service` or `unknown_key`, which says where the service gets the key from, if it does.
    pub fn stored<'a>(
        &'a self,
        environment: &'a Environment,
        address: &Address,
    ) -> Result<&'a Variable, Problem> {
        let scope = self.scope(environment);
        scope.stored(address).map_err(|problem| problem.finished(scope))
    }

    /// The names that `variable` uses, if it is stored at `address`: those that exist, and those
    /// that are `known` from an earlier list. Any other may be part of a secret, and is left out.
    ///
    /// ```
    /// # use varlace_project::{Address, Engine, Environment, Link};
    /// # let engine = Engine::default();
    /// # let shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let value = "${{ db.PASSWORD }}${{ tulip }}".into();
    /// let links = engine.links(&shop, &Address::new(Some("web"), "A"), &value, &[].into());
    /// assert!(links.len() == 1 && matches!(links.first(), Some(Link::Variable { key, .. }) if key == "PASSWORD"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn links(
        &self,
        environment: &Environment,
        address: &Address,
        variable: &Variable,
        known: &BTreeSet<Link>,
    ) -> BTreeSet<Link> {
        self.scope(environment).links(address, variable, known)
    }

    /// Like [`Variable::sealed`], for a value whose [`links`](Self::links) were kept. Checks and
    /// plans follow those, and only a rename that would have to rewrite it is refused.
    ///
    /// ```
    /// # use varlace_project::{Address, Change, Engine, Environment};
    /// # let engine = Engine::default();
    /// # let mut shop: Environment = serde_json::from_str(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop.json")))?;
    /// let address = Address::new(Some("web"), "DB");
    /// let links = engine.links(&shop, &address, engine.stored(&shop, &address)?, &[].into());
    /// shop.put(&address, engine.sealed(&shop, &address, "revision 7", &links));
    /// assert!(engine.apply(&shop, [Change::remove_service("db")]).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sealed(
        &self,
        environment: &Environment,
        address: &Address,
        version: &str,
        links: &BTreeSet<Link>,
    ) -> Variable {
        self.scope(environment).sealed(address, version, links)
    }
}
