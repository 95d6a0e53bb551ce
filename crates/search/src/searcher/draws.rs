//! The rules that end a game without mate.

use super::Searcher;
use crate::{Node, Ply, Score};

/// The halfmove clock at which the fifty-move rule applies.
pub(super) const FIFTY_MOVES: i32 = 100;

impl Searcher<'_> {
    /// Whether a node below the root is drawn. `on_path` counts repeats of the root and the search
    /// path too, which makes a node's value depend on how it was reached.
    #[inline(always)]
    pub(super) fn is_drawn(&self, node: &Node, on_path: bool) -> bool {
        let position = &node.position;
        let clock = usize::from(position.board().halfmove_clock());
        let Ply(ply) = node.ply;
        if ply == 0 {
            return false;
        }
        if clock >= FIFTY_MOVES as usize {
            return !position.in_check() || position.has_moves();
        }
        if position.lacks_mating_material() {
            return true;
        }
        // A position recurs four plies later at the soonest, with the same side to move.
        if clock < 4 {
            return false;
        }
        let key = position.board().hash();
        let before_root = self.root.earlier.iter().skip((ply + 1) % 2).step_by(2);
        on_path && (4..=clock.min(ply)).step_by(2).any(|back| self.keys[ply - back] == key)
            || clock > ply && before_root.into_iter().any(|&earlier| earlier == key)
    }

    pub(super) fn is_drawn_for_any_algorithm(&self, node: &Node) -> bool {
        self.is_drawn(node, !self.setup.algorithm.is_exact() && self.setup.switches.repetition)
    }
}

/// The score of a node with no legal move.
pub(super) fn mate_or_stalemate(node: &Node) -> Score {
    if node.position.in_check() { Score::mated_at(node.ply) } else { Score::DRAW }
}
