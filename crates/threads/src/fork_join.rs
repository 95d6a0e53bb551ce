//! `fork-join`: recursive parallelism, left to rayon's own work stealing.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use plyscale_runtime::{Family, Lock, Pass, Variant, Worker};
use plyscale_search::{
    Aborted, Candidate, Depth, Finding, Node, Progress, Searched, Searcher, Sharing, Site, Standing,
};

pub const FORK_JOIN: Variant = Variant {
    name: "fork-join",
    about: "recursive parallelism on rayon's work stealing",
    family: Family::Threads,
    needs_table: false,
    simulates: false,
    settings: &[],
    search,
};

/// Below this a subtree is too small to be worth a job.
const FORK_DEPTH: Depth = Depth(5);
const POLL_INTERVAL: u64 = 512;

fn search(pass: &Pass) -> Searched<Option<Finding>> {
    pass.on_this_thread(|worker| {
        let job = Job { pass, worker, under: None };
        let mut searcher = worker.searcher();
        searcher.set_sharing(&job);
        worker.searching(|| searcher.search(&pass.root_node(&searcher))).map(Some)
    })
}

/// A node whose moves are being searched by jobs.
struct Fork<'a> {
    site: Site,
    moves: &'a [Candidate],
    next: AtomicUsize,
    standing: Lock<Standing>,
    cut_off: AtomicBool,
    parent: Option<&'a Fork<'a>>,
}

/// The search of the root, or of one move of a fork.
struct Job<'a> {
    pass: &'a Pass<'a>,
    worker: &'a Worker<'a>,
    under: Option<&'a Fork<'a>>,
}

impl Sharing for Job<'_> {
    fn min_depth(&self) -> Depth {
        FORK_DEPTH.min(self.pass.depth)
    }

    /// The first move is searched alone wherever its score can prune the others.
    fn wants(&self, _node: &Node, next: Candidate, _progress: Progress) -> bool {
        next.index > 0 || !self.pass.algorithm().prunes()
    }

    fn take_over(
        &self,
        searcher: &mut Searcher,
        node: &Node,
        moves: &[Candidate],
        standing: &mut Standing,
    ) -> Searched<()> {
        let (pass, (next, cut_off)) = (self.pass, Default::default());
        let fork = Fork {
            site: searcher.site(node),
            moves,
            next,
            standing: Lock::new(pass.allocate(1), standing.clone()),
            cut_off,
            parent: self.under,
        };
        self.worker.waiting(|| fork.spread(pass, pass.threads().min(moves.len())));
        // A job that was aborted for a reason above this fork leaves a move unsearched.
        self.poll()?;
        self.worker.within_limits()?;
        *standing = fork.standing.into_inner();
        Ok(())
    }

    fn poll_interval(&self) -> u64 {
        POLL_INTERVAL
    }

    fn poll(&self) -> Searched<()> {
        let mut forks = std::iter::successors(self.under, |fork| fork.parent);
        if forks.any(|fork| fork.cut_off.load(Relaxed)) { Err(Aborted) } else { Ok(()) }
    }
}

impl Fork<'_> {
    /// Offers rayon `jobs` jobs. Each takes moves in order until none is left, so that whichever
    /// jobs are stolen, the likeliest moves are searched first.
    fn spread(&self, pass: &Pass, jobs: usize) {
        if jobs > 1 {
            rayon::join(|| self.spread(pass, jobs / 2), || self.spread(pass, jobs - jobs / 2));
        } else if self.next.load(Relaxed) < self.moves.len() {
            // The owner of the fork finds out by itself why a job was aborted.
            let _ = pass.on_this_thread(|worker| worker.searching(|| self.work(pass, worker)));
        }
    }

    fn work(&self, pass: &Pass, worker: &Worker) -> Searched<()> {
        let job = Job { pass, worker, under: Some(self) };
        let mut searcher = worker.searcher();
        searcher.set_sharing(&job);
        let node = searcher.enter(&self.site);
        while let Some(&candidate) = self.moves.get(self.next.fetch_add(1, Relaxed)) {
            let progress = self.standing.with(worker, |standing| standing.progress);
            if progress.is_cutoff() {
                break;
            }
            if let Some(finding) = searcher.search_move(&node, candidate, progress)? {
                self.standing.with(worker, |standing| {
                    standing.record(&finding);
                    self.cut_off.store(standing.progress.is_cutoff(), Relaxed);
                });
            }
        }
        Ok(())
    }
}
