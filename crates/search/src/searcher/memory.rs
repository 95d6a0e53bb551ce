//! What a node takes from the table and the history, and what it leaves in them.

use cozy_chess::Piece;

use super::draws::FIFTY_MOVES;
use super::{Rules, Searcher};
use crate::ordering::{Merits, NO_ARRIVAL};
use crate::{Access, Bound, Depth, Entry, Memory, Move, Node, Ply, Progress, Score, Table, Work};

/// Nearer the horizon, an exact node is searched in less time than a probe misses the cache in.
const EXACT_TABLE_DEPTH: Depth = Depth(3);

pub(super) enum Recall {
    /// The table answers the node.
    Score(Score),
    /// The node must be searched, with this move first.
    Move(Option<Move>, Option<Entry>),
}

impl<'a> Searcher<'a> {
    #[inline(always)]
    pub(super) fn recall<R: Rules>(&mut self, node: &Node) -> Recall {
        if !uses_table::<R>(node) {
            return Recall::Move(self.hint_for::<R>(node), None);
        }
        let key = table_key::<R>(node);
        if node.depth >= self.share_depth {
            self.sharing.probing(key, node.depth);
        }
        self.touch_table::<R>(key, Access::Read);
        let Some(entry) = self.table.probe(key) else { return Recall::Move(None, None) };
        // An exact score belongs to one depth, and through repetitions to one root.
        let applies = if R::SELECTIVE {
            entry.depth() >= node.depth
        } else {
            entry.depth() == node.depth && self.table.is_from_this_root(entry)
        };
        let score = entry.score(node.ply);
        // A principal node is searched anyway, for its line of play.
        if applies
            && !node.is_principal()
            && !clock_matters(node)
            && entry.bound().settles(score, node.window)
        {
            return Recall::Score(score);
        }
        Recall::Move(entry.best_move().filter(|_| self.setup.switches.table_move), Some(entry))
    }

    #[inline(always)]
    pub(super) fn hint_for<R: Rules>(&self, node: &Node) -> Option<Move> {
        self.root_hint.filter(|_| R::REMEMBERS && node.ply == Ply::ROOT)
    }

    /// Takes the lessons of a finished node, where the moves in `failed` caused no cutoff.
    #[inline(always)]
    pub(super) fn learn<R: Rules>(&mut self, node: &Node, progress: Progress, failed: &[Move]) {
        let position = &node.position;
        if let Some(best) = progress.best_move
            && progress.is_cutoff()
            && position.is_quiet(best)
        {
            self.history.remember(position, node.ply, self.move_into(node), best);
            let merits = self.merits::<R>(node);
            merits.grade(position, best, node.depth, true);
            for &mv in failed.iter().filter(|&&mv| position.is_quiet(mv)) {
                merits.grade(position, mv, node.depth, false);
            }
            self.touch_merits::<R>(merits, position.piece_at(best.from()), Access::Write);
        }
        if R::SELECTIVE {
            self.learn_correction(node, progress);
        }
        self.store::<R>(node, progress);
    }

    /// A capture or a check explains a surprise without the evaluator being at fault.
    #[inline(always)]
    fn learn_correction(&self, node: &Node, progress: Progress) {
        let error = progress.score.0 - node.evaluations[0].0;
        let is_proven = progress.bound() != if error > 0 { Bound::Upper } else { Bound::Lower };
        if is_proven
            && self.setup.switches.correction
            && !node.position.in_check()
            && progress.best_move.is_none_or(|mv| node.position.is_quiet(mv))
        {
            self.history.sequels.correct(&node.position, error, node.depth);
        }
    }

    #[inline(always)]
    pub(crate) fn merits<R: Rules>(&self, node: &Node) -> Merits<'a> {
        let back =
            |plies| self.arrivals.get(node.ply.0.wrapping_sub(plies)).map_or(NO_ARRIVAL, |&at| at);
        let earlier =
            (R::SELECTIVE && self.setup.switches.continuation).then(|| [back(1), back(2)]);
        self.history.merits(node.position.board().side_to_move(), earlier)
    }

    #[inline(always)]
    pub(crate) fn touch_merits<R: Rules>(&self, merits: Merits, piece: Piece, access: Access) {
        if R::METERED {
            merits.addresses(piece).for_each(|start| self.touch::<R>(start, Merits::BYTES, access));
        }
    }

    #[inline(always)]
    pub(super) fn store<R: Rules>(&mut self, node: &Node, progress: Progress) {
        if !uses_table::<R>(node) || clock_matters(node) {
            return;
        }
        let key = table_key::<R>(node);
        let entry =
            Entry::new(progress.best_move, progress.score, progress.bound(), node.depth, node.ply);
        self.touch_table::<R>(key, Access::Write);
        self.table.store(key, entry);
        if node.depth >= self.share_depth {
            self.sharing.stored(key, entry);
        }
    }

    #[inline(always)]
    fn touch_table<R: Rules>(&mut self, key: u64, access: Access) {
        self.charge::<R>(Work::Probe, 1);
        self.touch::<R>(Memory::Table(self.table.offset(key)), Table::BUCKET_BYTES, access);
    }
}

#[inline(always)]
fn uses_table<R: Rules>(node: &Node) -> bool {
    R::REMEMBERS && node.ply != Ply::ROOT && (R::SELECTIVE || node.depth >= EXACT_TABLE_DEPTH)
}

/// With no quiescence, the side that moves last gets a free capture, so the best move at one depth
/// says more about two plies deeper than one. Odd and even depths get an entry each.
#[inline(always)]
fn table_key<R: Rules>(node: &Node) -> u64 {
    node.position.board().hash() ^ u64::from(!R::SELECTIVE && node.depth.0 % 2 == 1)
}

/// Whether the fifty-move rule could apply below the node. The key does not cover the clock.
#[inline(always)]
fn clock_matters(node: &Node) -> bool {
    i32::from(node.position.board().halfmove_clock()) + node.depth.0 >= FIFTY_MOVES
}
