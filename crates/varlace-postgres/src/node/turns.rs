use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::{Mutex as Queue, OwnedMutexGuard};

/// A queue for each environment, so that the calls on a busy one wait here, and hold no connection.
#[derive(Default)]
pub(crate) struct Turns(Mutex<HashMap<String, Weak<Queue<()>>>>);

/// It ends when its last clone is dropped.
pub(crate) type Turn = Arc<OwnedMutexGuard<()>>;

impl Turns {
    /// Waits for the earlier calls on this environment.
    pub(crate) async fn take(&self, environment: &str) -> Turn {
        Arc::new(self.queue(environment).lock_owned().await)
    }

    fn queue(&self, environment: &str) -> Arc<Queue<()>> {
        let mut queues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(queue) = queues.get(environment).and_then(Weak::upgrade) {
            return queue;
        }
        // The map grows only when its queues are in use.
        if queues.len() == queues.capacity() {
            queues.retain(|_, queue| queue.strong_count() > 0);
        }
        let queue = Arc::default();
        queues.insert(environment.to_owned(), Arc::downgrade(&queue));
        queue
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::Turns;

    #[test]
    fn a_turn_holds_up_its_own_environment_alone_and_leaves_nothing_behind() {
        let turns = Turns::default();
        let held = turns.take("shop").now_or_never().unwrap();
        for number in 0..10_000 {
            assert!(turns.take(&number.to_string()).now_or_never().is_some());
        }
        assert!(turns.0.lock().unwrap().len() < 16);
        assert!(turns.take("shop").now_or_never().is_none());
        drop(held);
        assert!(turns.take("shop").now_or_never().is_some());
    }
}
