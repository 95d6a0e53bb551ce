//! Where the world outside the node routine gets a say.

use crate::{Candidate, Counts, Depth, Entry, Node, Progress, Searcher, Standing};

/// The search was called off. An aborted subtree has no value and stores nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Aborted;

pub type Searched<T> = Result<T, Aborted>;

/// Enforces the limits of a search.
pub trait Referee {
    /// Told what the searcher did since it last asked. Returns how many more nodes it may visit
    /// before it asks again.
    fn check(&self, fresh: Counts) -> Searched<u64>;

    /// Told what the searcher did since it last asked, when it is done.
    fn settle(&self, fresh: Counts);
}

/// How a parallel variant takes part in one worker's search.
pub trait Sharing {
    /// Nodes with less depth left call no hook but [`Sharing::poll`].
    fn min_depth(&self) -> Depth {
        Depth::NEVER
    }

    /// Whether to take over the node's moves from `next` on.
    fn wants(&self, _node: &Node, _next: Candidate, _progress: Progress) -> bool {
        false
    }

    /// Searches `moves`, or enough of them for a cutoff, and records the results in `standing`.
    fn take_over(
        &self,
        searcher: &mut Searcher,
        node: &Node,
        moves: &[Candidate],
        standing: &mut Standing,
    ) -> Searched<()> {
        searcher.search_moves(node, moves.iter().copied(), standing)
    }

    /// How many nodes may pass between calls of [`Sharing::poll`].
    fn poll_interval(&self) -> u64 {
        u64::MAX
    }

    /// Aborts the search if its result is no longer wanted.
    fn poll(&self) -> Searched<()> {
        Ok(())
    }

    /// The searcher is about to look for this key in its table, with this depth left.
    fn probing(&self, _key: u64, _depth: Depth) {}

    /// The searcher put this entry in its table.
    fn stored(&self, _key: u64, _entry: Entry) {}
}

/// No limits and no other workers.
pub(crate) struct Alone;

impl Sharing for Alone {}

impl Referee for Alone {
    fn check(&self, _fresh: Counts) -> Searched<u64> {
        Ok(u64::MAX)
    }

    fn settle(&self, _fresh: Counts) {}
}
