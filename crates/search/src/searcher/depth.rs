//! How much deeper or less deep than usual `selective` searches a node or a move.

use super::selective::{is_calm, is_improving};
use super::{Rules, Searcher};
use crate::ordering::Picker;
use crate::{
    Bound, Candidate, Depth, Entry, Expected, Line, Node, Ply, Progress, Searched, Window,
};

const REDUCTION_DEPTH: Depth = Depth(3);
/// The history score that is worth one ply of reduction.
const HISTORY_PER_PLY: i32 = 5000;
const UNKNOWN_NODE_DEPTH: Depth = Depth(4);
const SINGULAR_DEPTH: Depth = Depth(7);
/// Centipawns for each ply of depth left.
const SINGULAR_MARGIN: i32 = 3;

impl Searcher<'_> {
    #[inline(always)]
    pub(super) fn extend(&self, node: &mut Node) {
        if node.position.in_check() && node.ply != Ply::ROOT && self.setup.switches.check_extension
        {
            node.depth = node.depth + 1;
        }
    }

    /// Uses what the table knows of a node whose moves are about to be searched.
    #[inline(always)]
    pub(super) fn weigh<R: Rules>(
        &mut self,
        node: &mut Node,
        entry: Option<Entry>,
    ) -> Searched<()> {
        let switches = &self.setup.switches;
        node.singular = None;
        match entry.filter(|entry| entry.best_move().is_some()) {
            // With no move to try first, a search costs much; if the node matters it will come again.
            None if switches.internal_reduction
                && node.depth >= UNKNOWN_NODE_DEPTH
                && node.expected != Expected::All
                && node.ply != Ply::ROOT =>
            {
                node.depth = node.depth - 1;
            }
            Some(entry)
                if switches.singular_extension
                    && node.depth >= SINGULAR_DEPTH
                    && entry.depth() >= node.depth - 3
                    && entry.bound() != Bound::Upper
                    && !entry.score(node.ply).is_decisive()
                    && self.is_singular::<R>(node, entry)? =>
            {
                node.singular = entry.best_move();
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether every move but the table's falls well short of its score, in a shallower search.
    #[inline(never)]
    fn is_singular<R: Rules>(&mut self, node: &Node, entry: Entry) -> Searched<bool> {
        let window = Window::above(entry.score(node.ply) - SINGULAR_MARGIN * node.depth.0);
        let trial = Node { depth: Depth((node.depth.0 - 1) / 2), window, ..node.clone() };
        let (mut progress, mut line) = (Progress::new(window), Line::new());
        let others = Picker::new(None, false).drain::<R>(self, node);
        let others = others.into_iter().filter(|&mv| Some(mv) != entry.best_move());
        for candidate in self.number(node, others, 0) {
            if let Some(score) = self.try_move::<R>(&trial, candidate, progress, &mut line)?
                && progress.record(candidate.mv, score)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// How many plies less deeply to try a move at first.
    #[inline(always)]
    pub(super) fn reduction<R: Rules>(
        &self,
        node: &Node,
        candidate: Candidate,
        child: &Node,
    ) -> i32 {
        if !self.setup.switches.late_move_reductions
            || node.depth < REDUCTION_DEPTH
            || candidate.index < 2
            || !is_calm(node, candidate, child)
        {
            return 0;
        }
        let piece = node.position.piece_at(candidate.mv.from());
        let merit = self.merits::<R>(node).of(piece, candidate.mv.to());
        // Grows with the product of the logarithms of depth and place.
        let log = |n: i32| (n * n).ilog2() as i32;
        let plies = (log(node.depth.0) * log(candidate.index.into())
            + 12
            + 8 * i32::from(!is_improving(node)))
            / 20
            + i32::from(node.expected == Expected::Cut)
            - i32::from(node.is_principal())
            - merit / HISTORY_PER_PLY;
        plies.clamp(0, node.depth.0 - 2)
    }
}
