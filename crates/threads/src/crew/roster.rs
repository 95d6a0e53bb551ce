//! Sets of threads that any thread may read without a lock.

use crossbeam_utils::CachePadded;
use plyscale_runtime::{Counter, Pass, Worker};

/// Threads to a word. With more, changes queue for the word's cache line; with fewer, a search for
/// a member reads more lines.
const WIDTH: usize = 16;

pub(super) struct Roster {
    /// Set by set. Each word has a cache line of its own.
    words: Vec<CachePadded<Counter>>,
    per_set: usize,
}

impl Roster {
    pub fn new(pass: &Pass, sets: usize) -> Roster {
        let per_set = pass.threads().div_ceil(WIDTH);
        let words = (0..sets * per_set).map(|_| Counter::new(pass.allocate(1)).into()).collect();
        Roster { words, per_set }
    }

    fn word_of(&self, set: usize, thread: usize) -> (&Counter, u64) {
        (&self.words[set * self.per_set + thread / WIDTH], 1 << (thread % WIDTH))
    }

    /// A set's words with the first thread of each, starting with the worker's nearest neighbours.
    /// That keeps traffic on its socket and sends different workers different ways.
    fn words_near(&self, worker: &Worker, set: usize) -> impl Iterator<Item = (&Counter, usize)> {
        let own = worker.index() / WIDTH;
        let order = (0..self.per_set.next_power_of_two()).map(move |step| own ^ step);
        order
            .filter(|&index| index < self.per_set)
            .map(move |index| (&*self.words[set * self.per_set + index], index * WIDTH))
    }

    pub fn insert(&self, worker: &Worker, set: usize, thread: usize) {
        let (word, bit) = self.word_of(set, thread);
        word.set_bits(worker, bit);
    }

    pub fn remove(&self, worker: &Worker, set: usize, thread: usize) {
        let (word, bit) = self.word_of(set, thread);
        if word.get(worker) & bit != 0 {
            word.clear_bits(worker, bit);
        }
    }

    /// Removes up to `count` threads and calls `claimed` for each. Returns how many there were.
    pub fn claim(
        &self,
        worker: &Worker,
        set: usize,
        count: usize,
        claimed: impl Fn(usize),
    ) -> usize {
        let mut left = count;
        for (word, first) in self.words_near(worker, set) {
            if left == 0 {
                break;
            }
            let wanted = members(word.get(worker)).take(left).fold(0, |bits, bit| bits | 1 << bit);
            if wanted != 0 {
                left -= members(word.clear_bits(worker, wanted) & wanted)
                    .inspect(|bit| claimed(first + bit))
                    .count();
            }
        }
        count - left
    }

    /// The first result of `try_thread` over the threads in a set.
    pub fn find<T>(
        &self,
        worker: &Worker,
        set: usize,
        mut try_thread: impl FnMut(usize) -> Option<T>,
    ) -> Option<T> {
        let start = worker.index() % WIDTH;
        for (word, first) in self.words_near(worker, set) {
            let mut tried = 0;
            while let Some(offset) =
                members((word.get(worker) & !tried).rotate_right(start as u32)).next()
            {
                let bit = (offset + start) % u64::BITS as usize;
                if let Some(found) = try_thread(first + bit) {
                    return Some(found);
                }
                tried |= 1 << bit;
            }
        }
        None
    }
}

fn members(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}
