//! A node of the tree, and the name by which another worker can find it.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::{Depth, Move, Ply, Position, Score, Window};

/// A position and what is asked of it.
#[derive(Clone, Debug)]
pub struct Node {
    pub position: Position,
    pub depth: Depth,
    pub ply: Ply,
    pub window: Window,
    pub expected: Expected,
    pub(crate) evaluations: Evaluations,
    /// A move so much better than the rest that `selective` searches it a ply deeper.
    pub(crate) singular: Option<Move>,
}

/// How a node should turn out if the moves above it were well ordered: Knuth and Moore's three types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Expected {
    /// Its first move sets alpha, which a later one may yet raise.
    Principal,
    /// One move causes a cutoff.
    Cut,
    /// No move reaches alpha, so all must be searched.
    All,
}

/// Static evaluations here and one and two plies up. Only `selective` keeps them.
pub(crate) type Evaluations = [Score; 3];

impl Node {
    /// Whether the node may lie on the principal variation.
    #[inline(always)]
    pub fn is_principal(&self) -> bool {
        !self.window.is_null()
    }

    /// A node one ply down, as if by the first move, in which the move is still to be made. Making it in place spares a copy.
    #[inline(always)]
    pub(crate) fn below(&self) -> Node {
        let [own, parent, _] = self.evaluations;
        Node {
            position: self.position.clone(),
            depth: self.depth - 1,
            ply: self.ply.next(),
            window: -self.window,
            expected: match self.expected {
                Expected::Principal => Expected::Principal,
                Expected::Cut => Expected::All,
                Expected::All => Expected::Cut,
            },
            evaluations: [Score::DRAW, own, parent],
            singular: None,
        }
    }
}

/// A node named by the moves that lead to it, small enough to send to another rank.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    /// `None` is a pass.
    pub(crate) path: ArrayVec<Option<Move>, { Ply::LIMIT }>,
    pub depth: Depth,
    pub window: Window,
    pub expected: Expected,
    pub(crate) evaluations: Evaluations,
}

/// A move and its place in its node's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidate {
    pub mv: Move,
    /// From 0. `selective` may reduce or skip the moves after place 1.
    pub index: u16,
}
