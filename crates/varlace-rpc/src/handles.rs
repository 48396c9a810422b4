//! The environments that are open.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use varlace::eval::{ALPHANUMERIC, Draws};
use varlace::{Delta, Snapshot};

use crate::failure::Failure;

const HANDLE_LENGTH: usize = 24;

#[derive(Debug)]
pub(crate) struct Handles {
    open: Mutex<HashMap<String, Arc<Open>>>,
    pub(crate) limit: usize,
}

/// The state that one handle has come to.
#[derive(Debug)]
pub(crate) struct Open(Mutex<Snapshot>);

impl Handles {
    pub(crate) fn new(limit: usize) -> Self {
        Self { open: Mutex::default(), limit }
    }

    /// A handle is random, so that one from before a restart never means another's environment.
    pub(crate) fn open(&self, snapshot: Snapshot) -> Result<String, Failure> {
        let mut draws =
            Draws::from_os().map_err(|error| Failure::new("no_randomness", error.to_string()))?;
        let handle = draws.text(HANDLE_LENGTH, ALPHANUMERIC);
        let mut open = lock(&self.open);
        if open.len() >= self.limit {
            let message = format!("{} environments are open already; close one first", self.limit);
            return Err(Failure::new("too_many_handles", message));
        }
        open.insert(handle.clone(), Arc::new(Open(Mutex::new(snapshot))));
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
    pub(crate) fn snapshot(&self) -> Snapshot {
        lock(&self.0).clone()
    }

    /// Of two deltas from one state, only the first is taken.
    pub(crate) fn advance(&self, delta: &Delta) -> Result<(), Failure> {
        let mut snapshot = lock(&self.0);
        *snapshot = snapshot.advance(delta)?;
        Ok(())
    }
}

/// What a lock guards is only ever replaced whole, so it is sound even after another thread's panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unknown() -> Failure {
    Failure::new("unknown_handle", "no environment is open under this handle; `open` it again")
}
