//! The threads of one process, real or simulated.

use std::time::Duration;

use plyscale_search::{Access, Meter};

use crate::Address;

pub trait Team: Sync {
    fn size(&self) -> usize;

    /// The caller's clock, from an arbitrary start.
    fn now(&self) -> Duration;

    /// Runs `job` on every member at once and returns when all have finished.
    fn on_each(&self, job: &(dyn Fn(&dyn Member) + Sync));

    /// Runs `job` on the member that calls.
    fn on_caller(&self, job: &mut dyn FnMut(&dyn Member));
}

/// One thread of a team. Variants use it through a [`Worker`](crate::Worker).
pub trait Member {
    fn index(&self) -> usize;

    /// Waits to be unparked. An unpark that came earlier counts, and it may return with none.
    fn park(&self);

    /// As [`park`](Self::park), and returns also when a message may have arrived for this rank.
    fn park_for_mail(&self) {
        self.pause();
    }

    /// Lets other threads run during a loop that polls.
    fn pause(&self) {
        std::thread::yield_now();
    }

    fn unpark(&self, index: usize);

    /// Who to tell of this member's work. A real thread has no one.
    fn meter(&self) -> Option<&dyn Meter> {
        None
    }

    /// Called before each operation on a shared counter.
    fn reach(&self, _counter: Address, _access: Access) {}

    /// Called before a lock is taken. Returns the simulated time spent queueing for it.
    fn acquire(&self, _lock: Address) -> Duration {
        Duration::ZERO
    }

    fn release(&self, _lock: Address) {}
}
