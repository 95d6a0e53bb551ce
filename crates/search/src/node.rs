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
    /// Whether the first move should cause a cutoff, if the moves above were well ordered.
    pub expects_cutoff: bool,
    pub(crate) evaluations: Evaluations,
}

/// Static evaluations here and one and two plies up. Only `selective` keeps them.
pub(crate) type Evaluations = [Score; 3];

impl Node {
    /// Whether the node may lie on the principal variation.
    #[inline(always)]
    pub fn is_principal(&self) -> bool {
        !self.window.is_null()
    }

    /// The node after a move, or after a pass, one ply nearer the horizon.
    #[inline(always)]
    pub(crate) fn after(&self, step: Option<Move>) -> Node {
        let [own, parent, _] = self.evaluations;
        let mut child = Node {
            position: self.position.clone(),
            depth: self.depth - 1,
            ply: self.ply.next(),
            window: -self.window,
            expects_cutoff: !self.expects_cutoff,
            evaluations: [Score::DRAW, own, parent],
        };
        match step {
            Some(mv) => child.position.play(mv),
            None => child.position.pass(),
        }
        child
    }
}

/// A node named by the moves that lead to it, small enough to send to another rank.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    /// `None` is a pass.
    pub(crate) path: ArrayVec<Option<Move>, { Ply::LIMIT }>,
    pub depth: Depth,
    pub window: Window,
    pub expects_cutoff: bool,
    pub(crate) evaluations: Evaluations,
    /// The killers for the two plies below, which a newcomer would have to learn again.
    pub(crate) killers: [[Option<Move>; 2]; 2],
}

/// A move and its place in its node's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidate {
    pub mv: Move,
    /// From 0. `selective` may reduce or skip the moves after place 1.
    pub index: u16,
}
