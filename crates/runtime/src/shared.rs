//! The locks and counters that a variant's threads share. Each operation goes through the worker,
//! so that it is accounted for in a real run and costs what it should in a simulated one.

use std::sync::atomic::Ordering::SeqCst;
#[cfg(not(loom))]
use std::sync::{Mutex, atomic::AtomicU64};

#[cfg(loom)]
use loom::sync::{Mutex, atomic::AtomicU64};
use plyscale_search::Access;

use crate::Worker;

/// Where shared data lies in the simulator's model of memory. See [`Pass::allocate`](crate::Pass::allocate).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address(pub usize);

impl Address {
    pub const LINE_BYTES: usize = 64;

    /// The address this many cache lines further on.
    pub fn plus_lines(self, lines: usize) -> Address {
        Address(self.0 + lines * Self::LINE_BYTES)
    }
}

/// A mutual-exclusion lock, on the same cache line as the first of its data.
pub struct Lock<T> {
    address: Address,
    value: Mutex<T>,
}

impl<T> Lock<T> {
    pub fn new(address: Address, value: T) -> Lock<T> {
        Lock { address, value: Mutex::new(value) }
    }

    /// Runs `section` under the lock. It must not search, park or wait for another worker.
    pub fn with<R>(&self, worker: &Worker, section: impl FnOnce(&mut T) -> R) -> R {
        worker.waited_for_lock(worker.member.acquire(self.address));
        let mut guard = self.value.try_lock().unwrap_or_else(|_| {
            let began = worker.now();
            let guard = self.value.lock().expect("another worker panicked");
            worker.waited_for_lock(worker.now() - began);
            guard
        });
        let result = section(&mut guard);
        drop(guard);
        worker.member.release(self.address);
        result
    }

    pub fn into_inner(self) -> T {
        self.value.into_inner().expect("another worker panicked")
    }
}

/// A shared word. All operations are sequentially consistent.
pub struct Counter {
    address: Address,
    value: AtomicU64,
}

impl Counter {
    pub fn new(address: Address) -> Counter {
        Counter { address, value: AtomicU64::new(0) }
    }

    pub fn get(&self, worker: &Worker) -> u64 {
        worker.member.reach(self.address, Access::Read);
        // loom orders only fences sequentially, not the accesses themselves.
        #[cfg(loom)]
        loom::sync::atomic::fence(SeqCst);
        self.value.load(SeqCst)
    }

    pub fn set(&self, worker: &Worker, value: u64) {
        self.update(worker).swap(value, SeqCst);
    }

    /// Returns the value before, as do the operations on bits.
    pub fn add(&self, worker: &Worker, amount: u64) -> u64 {
        self.update(worker).fetch_add(amount, SeqCst)
    }

    pub fn set_bits(&self, worker: &Worker, bits: u64) -> u64 {
        self.update(worker).fetch_or(bits, SeqCst)
    }

    pub fn clear_bits(&self, worker: &Worker, bits: u64) -> u64 {
        self.update(worker).fetch_and(!bits, SeqCst)
    }

    fn update(&self, worker: &Worker) -> &AtomicU64 {
        worker.member.reach(self.address, Access::Write);
        &self.value
    }
}
