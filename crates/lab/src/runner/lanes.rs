//! Working through a list on several threads, where one's trouble stops the others.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::{Error, interrupt};

pub struct Lanes<'a, T> {
    items: &'a [T],
    next: AtomicUsize,
    is_over: AtomicBool,
}

impl<'a, T: Sync> Lanes<'a, T> {
    /// Runs `lane` on up to `count` threads. Of their errors, it gives the one that interrupted the rest.
    pub fn run(
        items: &'a [T],
        count: usize,
        lane: impl Fn(&Self) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let lanes = Self { items, next: AtomicUsize::new(0), is_over: AtomicBool::new(false) };
        let work = || lane(&lanes).inspect_err(|_| lanes.stop());
        thread::scope(|scope| {
            let threads: Vec<_> =
                (0..count.max(1).min(items.len())).map(|_| scope.spawn(work)).collect();
            let outcomes = threads.into_iter().map(|each| each.join().expect("it does not panic"));
            let errors = outcomes.filter_map(Result::err);
            errors.min_by_key(|error| matches!(error, Error::Interrupted)).map_or(Ok(()), Err)
        })
    }

    /// An item that no other lane gets, or [`Error::Interrupted`] if some are left but may not start.
    pub fn take(&self) -> Result<Option<&'a T>, Error> {
        match self.items.get(self.next.fetch_add(1, Relaxed)) {
            Some(_) if self.should_stop() => Err(Error::Interrupted),
            item => Ok(item),
        }
    }

    pub fn stop(&self) {
        self.is_over.store(true, Relaxed);
    }

    pub fn should_stop(&self) -> bool {
        interrupt::requested() || self.is_over.load(Relaxed)
    }
}
