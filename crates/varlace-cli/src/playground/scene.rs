//! What the playground shows, and the page's edits laid over it.

use serde::Deserialize;
use varlace::ast::Stored;
use varlace::dialect::WriteChecks;
use varlace::{AddService, Change, Dialect, Engine, Environment, Problem, Problems, Set, Variable};

pub(crate) struct Scene {
    /// The project. Without one it is the sample, in whichever dialect the page asks for.
    pub(crate) project: Option<(Dialect, Environment)>,
    pub(crate) commit: Option<String>,
    /// Why some secrets are stand-ins. If there is any reason, none is revealed.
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
        let dialect = self
            .project
            .as_ref()
            .map_or_else(|| Dialect::preset(dialect).unwrap_or_default(), |it| it.0.clone());
        let mut lenient = dialect.clone();
        lenient.write_checks = WriteChecks::Values;
        let [engine, lenient] =
            [dialect, lenient].map(|dialect| Engine::new(dialect).with_seed(self.seed));
        let saved = match &self.project {
            Some((_, environment)) => environment.clone(),
            None => lenient
                .apply(&Environment::new("sample", "production"), sample())?
                .into_environment(),
        };

        let change = |edit: &Edit| Change::set(&edit.service, &edit.key, edit.text.as_str());
        let (mut environment, mut faults) = (saved.clone(), Vec::new());
        for edit in edits {
            match lenient.apply(&environment, [change(edit)]) {
                Ok(plan) => environment = plan.into_environment(),
                // It is kept as typed, so that the page can show what it breaks.
                Err(refused) => {
                    let secret = environment
                        .variable(&edit.service, &edit.key)
                        .is_some_and(|(_, it)| it.is_secret());
                    let variable = Variable::new(Stored::from_text(edit.text.as_str()), secret);
                    environment
                        .service_mut(&edit.service)
                        .and_then(|it| it.variables.insert(edit.key.clone(), variable));
                    faults.extend(refused.errors);
                }
            }
        }
        let refusal =
            engine.apply(&saved, edits.iter().map(change)).err().map(|refused| refused.to_string());
        let redeploy = lenient.compare(&saved, &environment)?.redeploy().to_vec();
        Ok(Scratch { engine, environment, faults, refusal, redeploy })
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
