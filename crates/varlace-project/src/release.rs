use varlace_ast::Error;
use varlace_resolve::Resolved;

use crate::Problem;
use crate::scope::Scope;

/// All the variables of one service, resolved. `Debug` prints its keys and none of its values.
#[derive(Debug)]
pub struct Release<'a> {
    variables: varlace_resolve::Release<'a>,
    warnings: Vec<Problem>,
}

impl<'a> Release<'a> {
    pub(crate) fn new(
        scope: Scope<'a>,
        service: &str,
        commit: Option<&'a str>,
    ) -> Result<Self, Problem> {
        let (name, _) = scope.service(service)?;
        let placed = |error: &Error| Problem::resolved(error, scope.environment);
        let variables = scope.releasing(name, commit).resolver().release(name);
        let variables = variables.map_err(|error| placed(&error).blocking(name).worded(scope))?;
        let warnings =
            variables.warnings().iter().map(|warning| placed(warning).worded(scope)).collect();
        Ok(Self { variables, warnings })
    }

    /// The variables, sorted by the bytes of their keys.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&'a str, Resolved<'_>)> {
        self.variables.iter()
    }

    /// One variable.
    pub fn get(&self, key: &str) -> Option<Resolved<'_>> {
        self.variables.get(key)
    }

    /// What a lenient dialect let through: at most 100 faults.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// The bytes of all the values that it reached, which the total limit bounds.
    pub fn size(&self) -> usize {
        self.variables.size()
    }
}
