//! Every thread searches the whole root, and the first to finish ends the others.

use plyscale_runtime::{Counter, Lock, Pass, Worker};
use plyscale_search::{Aborted, Finding, Searched, Sharing};

pub const POLL_INTERVAL: u64 = 128;

pub struct Race {
    is_won: Counter,
    winner: Lock<Option<Finding>>,
}

impl Race {
    pub fn new(pass: &Pass) -> Race {
        Race { is_won: Counter::new(pass.allocate(1)), winner: Lock::new(pass.allocate(1), None) }
    }

    /// The `runner` must call [`Race::poll`].
    pub fn run(&self, pass: &Pass, worker: &Worker, runner: &dyn Sharing) {
        let mut searcher = worker.searcher();
        searcher.set_sharing(runner);
        // The losers' work is not wasted: the winner had it from the table.
        if let Ok(finding) = searcher.search(&pass.root_node(&searcher)) {
            self.is_won.set(worker, 1);
            self.winner.with(worker, |winner| _ = winner.get_or_insert(finding));
        }
    }

    pub fn poll(&self, worker: &Worker) -> Searched<()> {
        if self.is_won.get(worker) == 0 { Ok(()) } else { Err(Aborted) }
    }

    pub fn result(self) -> Searched<Option<Finding>> {
        self.winner.into_inner().map(Some).ok_or(Aborted)
    }
}
