//! What a node takes from the table and the history, and what it leaves in them.

use super::draws::FIFTY_MOVES;
use super::{Rules, Searcher};
use crate::{Access, Entry, History, Memory, Move, Node, Ply, Progress, Score, Table, Work};

pub(super) enum Recall {
    /// The table answers the node.
    Score(Score),
    /// The node must be searched, with this move first.
    Move(Option<Move>),
}

impl Searcher<'_> {
    #[inline(always)]
    pub(super) fn recall<R: Rules>(&mut self, node: &Node) -> Recall {
        if !R::REMEMBERS {
            return Recall::Move(None);
        }
        if node.ply == Ply::ROOT {
            return Recall::Move(self.root_hint);
        }
        let key = node.position.board().hash();
        self.touch_table::<R>(key, Access::Read);
        let Some(entry) = self.table.probe(key) else { return Recall::Move(None) };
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
        Recall::Move(entry.best_move().filter(|_| self.setup.switches.table_move))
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
            self.history.grade(position, best, node.depth, true);
            for &mv in failed.iter().filter(|&&mv| position.is_quiet(mv)) {
                self.history.grade(position, mv, node.depth, false);
            }
            let (row, bytes) =
                History::scores_at(position.board().side_to_move(), position.piece_at(best.from()));
            self.touch::<R>(row, bytes, Access::Write);
        }
        self.store::<R>(node, progress);
    }

    #[inline(always)]
    pub(super) fn store<R: Rules>(&mut self, node: &Node, progress: Progress) {
        if node.ply == Ply::ROOT || clock_matters(node) {
            return;
        }
        let key = node.position.board().hash();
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

/// Whether the fifty-move rule could apply below the node. The key does not cover the clock.
#[inline(always)]
fn clock_matters(node: &Node) -> bool {
    i32::from(node.position.board().halfmove_clock()) + node.depth.0 >= FIFTY_MOVES
}
