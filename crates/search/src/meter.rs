//! What a search tells an observer about its costs.

use crate::{Depth, Move, Score, Window};

/// A kind of work with a cost of its own in a machine profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Generating the moves of one piece.
    PieceMoves,
    /// Starting to generate a position's moves.
    Generate,
    /// Making a move and entering the node it leads to.
    MakeMove,
    /// Scoring a quiet last move without making it.
    QuietLeaf,
    /// Scoring a last capture, promotion or castling without making it.
    NoisyLeaf,
    /// Giving one move its place in the order.
    Order,
    /// One static exchange evaluation.
    Exchange,
    /// One table probe or store, with the table in cache.
    Probe,
    /// Evaluating a node of `selective` and deciding what to prune.
    Evaluate,
    /// One proposed move in a playout.
    Propose,
    /// Updating the network's hidden units and scoring them.
    Network,
}

impl Work {
    /// In the order of their discriminants, each with its key in a machine profile.
    pub const ALL: [(Work, &str); 11] = [
        (Work::PieceMoves, "piece_moves"),
        (Work::Generate, "generate"),
        (Work::MakeMove, "make_move"),
        (Work::QuietLeaf, "quiet_leaf"),
        (Work::NoisyLeaf, "noisy_leaf"),
        (Work::Order, "order"),
        (Work::Exchange, "exchange"),
        (Work::Probe, "probe"),
        (Work::Evaluate, "evaluate"),
        (Work::Propose, "propose"),
        (Work::Network, "network"),
    ];
}

/// How often each kind of [`Work`] was done.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorkDone(pub [u32; Work::ALL.len()]);

impl WorkDone {
    #[inline(always)]
    pub fn add(&mut self, work: Work, count: u32) {
        self.0[work as usize] += count;
    }

    pub fn of(work: Work, count: u32) -> WorkDone {
        let mut done = WorkDone::default();
        done.add(work, count);
        done
    }
}

/// A logical address: a byte offset in one of the structures that a search works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// The transposition table of this worker's process.
    Table(usize),
    /// This worker's move-ordering history.
    History(usize),
    /// What a variant shares among the threads of a process.
    Shared(usize),
}

impl Memory {
    pub fn plus(self, bytes: usize) -> Memory {
        match self {
            Memory::Table(offset) => Memory::Table(offset + bytes),
            Memory::History(offset) => Memory::History(offset + bytes),
            Memory::Shared(offset) => Memory::Shared(offset + bytes),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

/// An observer of one worker. The node routine is compiled with and without one, so a search that
/// has no meter pays nothing for it.
pub trait Meter {
    fn work(&self, done: &WorkDone);

    fn touch(&self, start: Memory, bytes: usize, access: Access);

    /// A node improved on its best score this many times.
    fn best_updated(&self, _times: u32) {}
}

/// A finished node, as recorded for drawing the tree.
#[derive(Clone, Debug)]
pub struct Visit {
    /// The moves from the root, where `None` is a pass.
    pub path: Vec<Option<Move>>,
    pub depth: Depth,
    pub window: Window,
    pub score: Score,
}

pub trait Tracer {
    fn visited(&self, visit: Visit);
}
