//! What the playground shows, and the page's edits laid over it.

use serde::Deserialize;
use varlace::ast::Stored;
use varlace::dialect::WriteChecks;
use varlace::{
    AddService, Address, Change, Dialect, Engine, Environment, Options, Problem, Problems, Set,
    Variable,
};

pub(crate) struct Scene {
    /// The project. Without one it is the sample, in whichever dialect the page asks for.
    pub(crate) project: Option<(Dialect, Environment)>,
    pub(crate) commit: Option<String>,
    /// Why some secrets cannot be read. If there is any reason, none is revealed.
    pub(crate) notes: Vec<String>,
    /// Keeps the sample's draws, and those of edits, the same from one request to the next.
    pub(crate) seed: u64,
}

#[derive(Deserialize)]
pub(super) struct Edit {
    pub(super) service: String,
    pub(super) key: String,
    pub(super) text: String,
}

pub(super) struct Scratch {
    pub(super) engine: Engine,
    pub(super) environment: Environment,
    /// The faults of edited values that could not be evaluated.
    pub(super) faults: Vec<Problem>,
    /// Why the dialect would refuse to save the edits.
    pub(super) refusal: Option<String>,
    pub(super) redeploy: Vec<Vec<String>>,
}

impl Scene {
    pub(super) fn scratch(&self, dialect: &str, edits: &[Edit]) -> Result<Scratch, Problems> {
        let (dialect, saved) = match &self.project {
            Some((dialect, environment)) => (dialect.clone(), Some(environment.clone())),
            None => (Dialect::preset(dialect).unwrap_or_default(), None),
        };
        let engine = Engine::new(dialect).with_seed(self.seed);
        let saved = match saved {
            Some(environment) => environment,
            None => engine.evaluate(
                &Environment::new("sample", "production"),
                sample(),
                Options::default(),
            )?,
        };

        let (mut environment, mut faults) = (saved.clone(), Vec::new());
        for edit in edits {
            match engine.evaluate(&environment, [edit.change()], Options::default()) {
                Ok(edited) => environment = edited,
                Err(refused) => {
                    edit.keep_as_typed(&mut environment);
                    faults.extend(refused.errors);
                }
            }
        }
        let refusal = engine.apply(&saved, edits.iter().map(Edit::change)).err();
        // The canvas shows who an edit reaches, also while the edit would be refused.
        let plan = engine.compare_with(
            &saved,
            &environment,
            Options::default().checks(WriteChecks::Values),
        );
        let redeploy = plan.map(|plan| plan.redeploy().to_vec()).unwrap_or_default();
        Ok(Scratch {
            engine,
            environment,
            faults,
            refusal: refusal.map(|refused| refused.to_string()),
            redeploy,
        })
    }
}

impl Edit {
    fn change(&self) -> Change {
        Change::set(&self.service, &self.key, self.text.as_str())
    }

    /// For a value that cannot be evaluated, so that the page can show what it breaks.
    fn keep_as_typed(&self, environment: &mut Environment) {
        let replaced = environment.variable(&self.service, &self.key);
        let is_secret = replaced.is_some_and(|(_, replaced)| replaced.is_secret());
        let variable = Variable::new(Stored::from_text(self.text.as_str()), is_secret);
        environment.put(&Address::new(Some(&self.service), &self.key), variable);
    }
}

/// It uses only the forms that every dialect has.
fn sample() -> Vec<Change> {
    vec![
        Change::add_database("postgres", "postgres"),
        Change::add_database("redis", "redis"),
        AddService::new("web").port(3000).domain("shop.example").branch("main").into(),
        Set::shared("LOG_LEVEL", "info").into(),
        Change::set("web", "DATABASE_URL", "${{ postgres.DATABASE_URL }}"),
        Change::set("web", "REDIS_URL", "${{ redis.REDIS_URL }}"),
        Change::set("web", "QUEUE_URL", "${{ web.REDIS_URL }}/1"),
        Change::set("web", "PORT", "8080"),
        Set::new("web", "STRIPE_KEY", "sk_test_sample").secret(true).into(),
    ]
}
