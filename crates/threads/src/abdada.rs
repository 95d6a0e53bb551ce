//! `abdada`: all threads search the whole tree, and each puts off the moves that another is in.

use plyscale_runtime::{Address, Counter, Family, Pass, Variant, Worker};
use plyscale_search::{
    Candidate, Depth, Finding, Node, Progress, Searched, Searcher, Sharing, Standing,
};

use crate::race::{self, Race};

pub const ABDADA: Variant = Variant {
    name: "abdada",
    about: "threads defer the moves that another is searching",
    family: Family::Threads,
    needs_table: true,
    simulates: true,
    settings: &[],
    search,
};

/// Shallower results don't reach the table, so a deferred move would be searched twice.
const DEFER_DEPTH: Depth = Depth(4);
const MARKS_PER_THREAD: usize = 256;
const MARKS_PER_LINE: usize = Address::LINE_BYTES / size_of::<u64>();

fn search(pass: &Pass) -> Searched<Option<Finding>> {
    let (race, count) = (Race::new(pass), pass.threads() * MARKS_PER_THREAD);
    let first = pass.allocate(count / MARKS_PER_LINE);
    let marks: Vec<_> =
        (0..count).map(|index| Counter::new(first.plus_lines(index / MARKS_PER_LINE))).collect();
    pass.on_each_thread(|worker| {
        let runner = Runner { race: &race, worker, marks: &marks };
        race.run(pass, worker, &runner);
    });
    race.result()
}

struct Runner<'a> {
    race: &'a Race,
    worker: &'a Worker<'a>,
    /// A hash set of the moves being searched. A collision or a race costs only time.
    marks: &'a [Counter],
}

impl Sharing for Runner<'_> {
    fn min_depth(&self) -> Depth {
        DEFER_DEPTH
    }

    fn wants(&self, _node: &Node, next: Candidate, _progress: Progress) -> bool {
        next.index > 0
    }

    fn take_over(
        &self,
        searcher: &mut Searcher,
        node: &Node,
        moves: &[Candidate],
        standing: &mut Standing,
    ) -> Searched<()> {
        let mut deferred = Vec::new();
        for &candidate in moves {
            let key = (node.position.board().hash() ^ u64::from(candidate.mv.bits()))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let mark = &self.marks[(key >> 32) as usize % self.marks.len()];
            if mark.get(self.worker) == key {
                deferred.push(candidate);
                continue;
            }
            mark.set(self.worker, key);
            let result = searcher.search_moves(node, [candidate], standing);
            mark.set(self.worker, 0);
            result?;
            if standing.progress.is_cutoff() {
                return Ok(());
            }
        }
        searcher.search_moves(node, deferred, standing)
    }

    fn poll_interval(&self) -> u64 {
        race::POLL_INTERVAL
    }

    fn poll(&self) -> Searched<()> {
        self.race.poll(self.worker)
    }
}
