//! When a search must end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Counter, Worker};
use plyscale_search::{Aborted, Searched};

/// Nodes between looks at the clock: some microseconds of search.
const CHECK_INTERVAL: u64 = 2048;

/// The first limit reached ends the search. The first iteration always finishes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub depth: Option<u8>,
    /// Over all workers. Each rank may use an equal share of what is left when an iteration starts.
    pub nodes: Option<u64>,
    pub movetime: Option<Duration>,
    /// No iteration starts after this time.
    pub soft_time: Option<Duration>,
    /// Ends the search once it has a mate in this many moves or fewer.
    pub mate: Option<u8>,
    /// The only root moves to consider, in UCI text. Empty allows all.
    pub root_moves: Vec<String>,
}

/// Lets another thread end a search.
#[derive(Clone, Default)]
pub struct Stop(Arc<Signal>);

#[derive(Default)]
struct Signal {
    requested: AtomicBool,
    forward: Mutex<Option<Box<dyn FnOnce() + Send>>>,
}

impl Stop {
    pub fn new() -> Stop {
        Stop::default()
    }

    pub fn request(&self) {
        self.0.requested.store(true, Ordering::Relaxed);
        if let Some(forward) = self.0.forward.lock().unwrap().take() {
            forward();
        }
    }

    pub fn is_requested(&self) -> bool {
        self.0.requested.load(Ordering::Relaxed)
    }

    /// Runs `search`, calling `forward` if a stop is requested before it ends. This passes a stop
    /// on to another process without a polling thread that would disturb its timing.
    pub fn forwarded<T>(
        &self,
        forward: impl FnOnce() + Send + 'static,
        search: impl FnOnce() -> T,
    ) -> T {
        *self.0.forward.lock().unwrap() = Some(Box::new(forward));
        if self.is_requested() {
            self.request();
        }
        let result = search();
        self.0.forward.lock().unwrap().take();
        result
    }
}

/// The limits of one pass in one process.
pub(crate) struct Watch<'a> {
    pub stop: &'a Stop,
    pub deadline: Option<Duration>,
    pub node_budget: Option<u64>,
    pub nodes_used: Counter,
}

impl Watch<'_> {
    /// Returns how many nodes may pass before the next check. Once it fails, it fails for everyone.
    pub fn check(&self, worker: &Worker, fresh_nodes: u64) -> Searched<u64> {
        if self.stop.is_requested()
            || self.deadline.is_some_and(|deadline| worker.now() >= deadline)
        {
            return Err(Aborted);
        }
        let Some(budget) = self.node_budget else { return Ok(CHECK_INTERVAL) };
        match budget.saturating_sub(self.nodes_used.add(worker, fresh_nodes) + fresh_nodes) {
            0 => Err(Aborted),
            left => Ok(left.min(CHECK_INTERVAL)),
        }
    }
}
