//! `lazy-smp`: independent searches that help each other only through the table.

use plyscale_runtime::{Family, Pass, Variant, Worker};
use plyscale_search::{
    Candidate, Depth, Expected, Finding, Node, Progress, Searched, Searcher, Sharing, Standing,
};

use crate::race::{self, Race};

pub const LAZY_SMP: Variant = Variant {
    name: "lazy-smp",
    about: "independent searches that share a table",
    family: Family::Threads,
    needs_table: true,
    simulates: true,
    settings: &[],
    search,
};

/// Helpers vary their order only this near the root's depth.
const VARIED_PLIES: i32 = 3;

fn search(pass: &Pass) -> Searched<Option<Finding>> {
    let race = Race::new(pass);
    pass.on_each_thread(|worker| {
        let runner = Runner { race: &race, worker, depth: pass.depth };
        race.run(pass, worker, &runner);
    });
    race.result()
}

struct Runner<'a> {
    race: &'a Race,
    worker: &'a Worker<'a>,
    depth: Depth,
}

impl Sharing for Runner<'_> {
    fn min_depth(&self) -> Depth {
        if self.worker.index() == 0 {
            Depth::NEVER
        } else {
            (self.depth - VARIED_PLIES).max(Depth(3))
        }
    }

    fn wants(&self, node: &Node, next: Candidate, _progress: Progress) -> bool {
        next.index > 0 && node.expected != Expected::Cut
    }

    /// Threads in step would search the same nodes at the same time and learn nothing from the
    /// table, so each helper starts a node's later moves at a place of its own.
    fn take_over(
        &self,
        searcher: &mut Searcher,
        node: &Node,
        moves: &[Candidate],
        standing: &mut Standing,
    ) -> Searched<()> {
        let scatter =
            (self.worker.index() as u64).wrapping_mul(node.position.board().hash() | 1) >> 32;
        let (before, after) = moves.split_at(scatter as usize % moves.len());
        searcher.search_moves(node, after.iter().chain(before).copied(), standing)
    }

    fn poll_interval(&self) -> u64 {
        race::POLL_INTERVAL
    }

    fn poll(&self) -> Searched<()> {
        self.race.poll(self.worker)
    }
}
