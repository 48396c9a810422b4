//! The environments that are open.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use varlace::eval::{ALPHANUMERIC, Draws};
use varlace::{Delta, Engine, Snapshot};
use varlace_ide::Context;

use crate::dialect::DialectChoice;
use crate::failure::Failure;

const HANDLE_LENGTH: usize = 24;

#[derive(Debug)]
pub(crate) struct Handles {
    open: Mutex<HashMap<String, Arc<Open>>>,
    pub(crate) limit: usize,
}

/// What one handle stands for.
#[derive(Debug)]
pub(crate) struct Open {
    /// The `dialect` of the request that opened it.
    pub(crate) dialect: Option<DialectChoice>,
    pub(crate) engine: Engine,
    pub(crate) state: State,
}

#[derive(Debug)]
pub(crate) enum State {
    /// The snapshot that it has come to.
    Environment(Mutex<Snapshot>),
    View(Context),
}

impl Handles {
    pub(crate) fn new(limit: usize) -> Self {
        Self { open: Mutex::default(), limit }
    }

    /// A handle is random, so that one from before a restart never means another's environment.
    pub(crate) fn open(&self, new: Open) -> Result<String, Failure> {
        let mut draws =
            Draws::from_os().map_err(|error| Failure::new("no_randomness", error.to_string()))?;
        let handle = draws.text(HANDLE_LENGTH, ALPHANUMERIC);
        let mut open = lock(&self.open);
        if open.len() >= self.limit {
            let message = format!("{} environments are open already; close one first", self.limit);
            return Err(Failure::new("too_many_handles", message));
        }
        open.insert(handle.clone(), Arc::new(new));
        Ok(handle)
    }

    pub(crate) fn get(&self, handle: &str) -> Result<Arc<Open>, Failure> {
        lock(&self.open).get(handle).cloned().ok_or_else(unknown)
    }

    pub(crate) fn close(&self, handle: &str) -> Result<(), Failure> {
        lock(&self.open).remove(handle).map(drop).ok_or_else(unknown)
    }
}

impl Open {
    pub(crate) fn snapshot(&self) -> Result<Snapshot, Failure> {
        Ok(self.environment()?.clone())
    }

    /// Of two deltas from one state, only the first is taken.
    pub(crate) fn advance(&self, delta: &Delta) -> Result<(), Failure> {
        let mut snapshot = self.environment()?;
        *snapshot = snapshot.advance(delta)?;
        Ok(())
    }

    pub(crate) fn context(&self) -> Context {
        match &self.state {
            State::Environment(snapshot) => lock(snapshot).clone().into(),
            State::View(context) => context.clone(),
        }
    }

    fn environment(&self) -> Result<MutexGuard<'_, Snapshot>, Failure> {
        match &self.state {
            State::Environment(snapshot) => Ok(lock(snapshot)),
            State::View(_) => Err(Failure::only_a_view()),
        }
    }
}

/// What a lock guards is only ever replaced whole, so it is sound even after another thread's panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unknown() -> Failure {
    Failure::new("unknown_handle", "no environment is open under this handle; `open` it again")
}
