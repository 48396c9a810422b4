//! Questions about an environment. No answer holds text of a secret.

mod dependents;
mod explain;
mod find;
mod graph;
mod links;
mod outside;
mod view;

pub use dependents::{Dependent, Subject, Use};
pub use explain::{Explained, Explanation, Shadowed};
pub use graph::{Edge, Graph};
pub use links::Link;
pub(crate) use outside::redeploy_for;
pub use view::{ServiceView, VariableView, View};
