//! Where a crew splits, and how many threads it lets in.
//!
//! Work at an expected all-node is needed whatever else turns up. Work at a principal or an expected
//! cut node is a bet that no elder move will do better, and lost bets are most of a large crew's waste.

use plyscale_runtime::Pass;
use plyscale_search::{Algorithm, Candidate, Depth, Expected, Node};

#[derive(Clone, Copy)]
pub struct Policy {
    /// The least depth left at a split point.
    pub split_depth: Depth,
    /// Whether to split only along the path of first moves.
    pub leftmost_only: bool,
}

/// So few workers lose little by a bet, and find enough to do near the root.
const FEW_WORKERS: usize = 3;
/// Without pruning, subtrees are large already at this depth.
const MINIMAX_SPLIT_DEPTH: Depth = Depth(3);
const SPLIT_DEPTH: Depth = Depth(4);
/// Few workers split only this near the root, and need no more depth left than the ceilings below.
const FEW_WORKERS_PLIES: i32 = 2;
const SELECTIVE_CEILING: Depth = Depth(7);
const EXACT_CEILING: Depth = Depth(6);
/// Ranks share table entries from the split depth on, and would repeat too much without these.
const EXACT_CEILING_ON_RANKS: Depth = Depth(5);
/// Helpers at a point of the least depth, and one ply more. Their moves are searched so quickly that
/// more would only queue for the lock.
const SEATS: [usize; 2] = [6, 20];
/// Moves searched alone at an expected cut node before the others are shared.
const CUT_NODE_ELDERS: u16 = 2;

/// How many threads a point takes.
#[derive(Clone, Copy)]
pub(super) struct Admission {
    /// Helpers that may still join.
    pub seats: usize,
    /// For a bet, how many moves may be under way at first, and the workers it is made for.
    bet: Option<(usize, usize)>,
}

fn workers(pass: &Pass) -> usize {
    pass.threads() * pass.world.size()
}

fn has_few_workers(pass: &Pass) -> bool {
    workers(pass) <= FEW_WORKERS
}

/// The split depth for a user who gives none.
pub(crate) fn suited_split_depth(pass: &Pass) -> Depth {
    let ceiling = match pass.algorithm() {
        Algorithm::Minimax => return MINIMAX_SPLIT_DEPTH,
        _ if !has_few_workers(pass) => return SPLIT_DEPTH,
        Algorithm::Selective => SELECTIVE_CEILING,
        _ if pass.world.size() > 1 => EXACT_CEILING_ON_RANKS,
        _ => EXACT_CEILING,
    };
    (pass.depth - FEW_WORKERS_PLIES).clamp(SPLIT_DEPTH, ceiling)
}

impl Policy {
    pub(super) fn is_ripe(self, pass: &Pass, node: &Node, next: Candidate) -> bool {
        let elders = match node.expected {
            _ if !pass.algorithm().prunes() => 0,
            Expected::Cut => CUT_NODE_ELDERS,
            Expected::Principal | Expected::All => 1,
        };
        next.index >= elders
    }

    pub(super) fn admission(self, pass: &Pass, node: &Node) -> Admission {
        let (height, workers) = ((node.depth.0 - self.split_depth.0) as usize, workers(pass));
        let are_few_threads = has_few_workers(pass) && pass.world.size() == 1;
        if self.leftmost_only || !pass.algorithm().prunes() || are_few_threads {
            return Admission { seats: usize::MAX, bet: None };
        }
        // Help from another rank is slow to come, and `selective` makes its later moves' subtrees
        // small, so both need more moves under way.
        let boldness = if pass.world.size() > 1 || !pass.algorithm().is_exact() { 2 } else { 1 };
        // The subtrees of a few moves keep many threads busy, except near the least depth.
        let (doublings, least) = (workers.ilog2() as usize, if height == 1 { 2 } else { 1 });
        let width = match node.expected {
            Expected::Principal if height > 0 => Some(least.max(doublings + workers / 64)),
            Expected::Cut if height > 0 => Some(least.max(doublings.min(3) + workers / 256)),
            _ => None,
        };
        Admission {
            seats: SEATS.get(height).copied().unwrap_or(usize::MAX),
            bet: width.map(|width| (width * boldness, workers * boldness)),
        }
    }
}

impl Admission {
    /// Each move that fails to improve on the best makes the bet safer.
    pub fn allows(self, running: usize, finished: usize) -> bool {
        self.bet.is_none_or(|(width, workers)| running < width + finished * workers / 512)
    }
}
