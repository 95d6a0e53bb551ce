use std::time::{Duration, Instant};

use crate::{Communicator, Member, Team};

/// The calling thread as a team of one, and its process as a world of one rank.
pub struct Solo {
    started: Instant,
}

impl Solo {
    pub fn new() -> Solo {
        Solo { started: Instant::now() }
    }
}

impl Default for Solo {
    fn default() -> Self {
        Self::new()
    }
}

impl Team for Solo {
    fn size(&self) -> usize {
        1
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn on_each(&self, job: &(dyn Fn(&dyn Member) + Sync)) {
        job(self);
    }

    fn on_caller(&self, job: &mut dyn FnMut(&dyn Member)) {
        job(self);
    }
}

impl Member for Solo {
    fn index(&self) -> usize {
        0
    }

    fn park(&self) {}

    fn unpark(&self, _index: usize) {}
}

impl Communicator for Solo {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn split(&self, _color: usize) -> Box<dyn Communicator> {
        Box::new(Solo::new())
    }

    fn max(&self, word: u64) -> u64 {
        word
    }

    fn sum(&self, _words: &mut [u64]) {}

    fn send(&self, _to: usize, _message: &[u8]) {
        unreachable!("a lone rank has no one to send to");
    }

    fn poll(&self) -> Option<(usize, Vec<u8>)> {
        None
    }
}
