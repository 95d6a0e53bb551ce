//! The guesses that make `selective` deep and inexact: the nodes and moves that it leaves out.

use super::{Rules, Searcher};
use crate::ordering::loses_more_than;
use crate::{
    Bound, Candidate, Depth, Entry, Line, Node, Ply, Progress, Score, Searched, Wdl, Window, Work,
};

// Margins are centipawns for each ply of depth left.
const REVERSE_FUTILITY_MARGIN: i32 = 85;
const REVERSE_FUTILITY_DEPTH: Depth = Depth(7);
const RAZORING_MARGIN: i32 = 300;
const RAZORING_DEPTH: Depth = Depth(2);
const FUTILITY_MARGIN: i32 = 95;
const FUTILITY_DEPTH: Depth = Depth(5);
const LATE_MOVE_DEPTH: Depth = Depth(5);
const NULL_MOVE_DEPTH: Depth = Depth(3);
/// From here on a null-move cutoff must be confirmed by a search of real moves.
const NULL_MOVE_VERIFY_DEPTH: Depth = Depth(7);
/// Each time the evaluation exceeds beta by this, a pass is searched a ply less deeply.
const NULL_MOVE_LEAD: i32 = 180;
const EXCHANGE_DEPTH: Depth = Depth(6);
const QUIET_EXCHANGE_MARGIN: i32 = 60;
const CAPTURE_EXCHANGE_MARGIN: i32 = 110;

impl Searcher<'_> {
    /// The evaluation, corrected by what searches of like positions found.
    #[inline(always)]
    pub(super) fn standing<R: Rules>(&mut self, node: &Node) -> Score {
        self.charge::<R>(Work::Evaluate, 1);
        self.evaluate::<R>(node) + self.history.sequels.correction(&node.position)
    }

    /// Evaluates the node, and gives a score if that alone spares the search of its moves.
    #[inline(always)]
    pub(super) fn prune_at_a_glance<R: Rules>(
        &mut self,
        node: &mut Node,
        entry: Option<Entry>,
    ) -> Option<Score> {
        self.keys[node.ply.0] = node.position.repetition_key();
        if node.ply != Ply::ROOT
            && let Some(score) =
                self.out_of_mating_reach(node).or_else(|| self.probe_tablebase(node))
        {
            return Some(score);
        }
        node.evaluations[0] = self.standing::<R>(node);
        let standing = best_guess(node, entry);
        let margin =
            REVERSE_FUTILITY_MARGIN * (2 * node.depth.0 - i32::from(is_improving(node))) / 2;
        let is_far_ahead = self.setup.switches.reverse_futility
            && self.no_pass_at != Some(node.ply)
            && node.depth <= REVERSE_FUTILITY_DEPTH
            && standing - margin >= node.window.beta;
        (is_far_ahead && may_prune(node)).then_some(standing)
    }

    /// A score from a cheaper search that spares the search of the node's moves.
    #[inline(always)]
    pub(super) fn prune_by_trial<R: Rules>(
        &mut self,
        node: &Node,
        entry: Option<Entry>,
    ) -> Searched<Option<Score>> {
        if !may_prune(node) {
            return Ok(None);
        }
        let (switches, depth, standing) =
            (&self.setup.switches, node.depth, best_guess(node, entry));
        let Window { alpha, beta } = node.window;
        if switches.razoring
            && depth <= RAZORING_DEPTH
            && standing + RAZORING_MARGIN * depth.0 <= alpha
        {
            let leaves = self.counts.leaves;
            let nodes = self.counts.nodes;
            let score = self.quiesce::<R>(&Node { depth: Depth::HORIZON, ..node.clone() })?;
            if score <= alpha {
                return Ok(Some(score));
            }
            if self.counts.nodes == nodes {
                // The node gets children after all.
                self.counts.leaves = leaves;
            }
        }
        if switches.null_move && depth >= NULL_MOVE_DEPTH && standing >= beta {
            return self.try_passing::<R>(node, standing.0 - beta.0);
        }
        Ok(None)
    }

    /// Whether even the quickest mate, for either side, would fall outside the window.
    fn out_of_mating_reach(&self, node: &Node) -> Option<Score> {
        let (worst, best) = (Score::mated_at(node.ply), -Score::mated_at(node.ply.next()));
        match self.setup.switches.mate_distance {
            true if worst >= node.window.beta => Some(worst),
            true if best <= node.window.alpha => Some(best),
            _ => None,
        }
    }

    fn probe_tablebase(&self, node: &Node) -> Option<Score> {
        let (tables, board) = (self.setup.tablebase.as_ref()?, node.position.board());
        // A pass also resets the clock, and the tables assume a whole fifty moves ahead.
        if board.halfmove_clock() > 0
            || self.move_into(node).is_none()
            || board.occupied().len() > tables.max_pieces()
        {
            return None;
        }
        Some(match tables.probe(board)? {
            Wdl::Win => Score::tablebase_win_at(node.ply),
            Wdl::Draw => Score::DRAW,
            Wdl::Loss => -Score::tablebase_win_at(node.ply),
        })
    }

    /// Null-move pruning. In zugzwang passing would be the best move, so a side with only pawns
    /// never passes, and a cutoff that is deep, or by a side with one piece, has to hold for real moves too.
    #[inline(never)]
    fn try_passing<R: Rules>(&mut self, node: &Node, lead: i32) -> Searched<Option<Score>> {
        let (just_passed, pieces) = (self.move_into(node).is_none(), node.position.movers_pieces());
        if just_passed || self.no_pass_at == Some(node.ply) || pieces == 0 {
            return Ok(None);
        }
        let beta = node.window.beta;
        let reduced = node.depth - 3 - node.depth.0 / 4;
        let mut line = Line::new();
        let mut passed = node.below();
        self.make::<R>(&mut passed, None);
        passed.depth = reduced - (lead / NULL_MOVE_LEAD).min(2);
        let score = -self.visit::<R>(&mut passed, &mut line)?;
        if score < beta {
            return Ok(None);
        }
        if node.depth >= NULL_MOVE_VERIFY_DEPTH || pieces == 1 {
            let depth = if pieces == 1 { node.depth - 2 } else { reduced };
            let forbidden = self.no_pass_at.replace(node.ply);
            let verified = self.visit::<R>(&mut Node { depth, ..node.clone() }, &mut line);
            self.no_pass_at = forbidden;
            if verified? < beta {
                return Ok(None);
            }
        }
        // A mate found after a pass is not a real one.
        Ok(Some(if score.is_decisive() { beta } else { score }))
    }

    /// Whether to leave a move unsearched. `child` is the node it leads to.
    #[inline(always)]
    pub(super) fn skips(
        &self,
        node: &Node,
        candidate: Candidate,
        progress: Progress,
        child: &Node,
    ) -> bool {
        (self.is_hopeless(node, progress)
            || may_skip(node, progress) && self.is_too_late(node, candidate))
            && is_calm(node, candidate, child)
            || may_skip(node, progress)
                && !child.position.in_check()
                && self.is_costly(node, candidate)
    }

    /// Whether a move gives away more material than the depth left could win back.
    #[inline(always)]
    fn is_costly(&self, node: &Node, Candidate { mv, .. }: Candidate) -> bool {
        let margin = if node.position.is_quiet(mv) {
            QUIET_EXCHANGE_MARGIN
        } else {
            CAPTURE_EXCHANGE_MARGIN
        };
        self.setup.switches.exchange_pruning
            && node.depth <= EXCHANGE_DEPTH
            && loses_more_than(&node.position, mv, margin * node.depth.0)
    }

    /// Whether the node stands so far below alpha that no calm move will reach it.
    #[inline(always)]
    pub(super) fn is_hopeless(&self, node: &Node, progress: Progress) -> bool {
        self.setup.switches.futility
            && node.depth <= FUTILITY_DEPTH
            && node.evaluations[0] + FUTILITY_MARGIN * node.depth.0 <= progress.window.alpha
            && may_skip(node, progress)
    }

    #[inline(always)]
    pub(super) fn is_too_late(&self, node: &Node, candidate: Candidate) -> bool {
        let allowed =
            (4 + 2 * node.depth.0 * node.depth.0) * (2 + i32::from(is_improving(node))) / 2;
        self.setup.switches.late_move_pruning
            && node.depth <= LATE_MOVE_DEPTH
            && i32::from(candidate.index) >= allowed
    }
}

/// The evaluation, unless an earlier search has shown it to be too low or too high.
#[inline(always)]
fn best_guess(node: &Node, entry: Option<Entry>) -> Score {
    let standing = node.evaluations[0];
    match entry.map(|entry| (entry.bound(), entry.score(node.ply))) {
        Some((_, score)) if score.is_decisive() => standing,
        Some((Bound::Exact, score)) => score,
        Some((Bound::Lower, score)) => standing.max(score),
        Some((Bound::Upper, score)) => standing.min(score),
        None => standing,
    }
}

#[inline(always)]
fn may_prune(node: &Node) -> bool {
    !node.is_principal() && !node.position.in_check() && !node.window.beta.is_decisive()
}

/// Until some move avoids a loss, skipping the others could claim a mate that isn't there.
#[inline(always)]
fn may_skip(node: &Node, progress: Progress) -> bool {
    !node.is_principal() && !node.position.in_check() && !progress.score.is_loss()
}

/// A quiet move that neither answers a check nor gives one.
#[inline(always)]
pub(super) fn is_calm(node: &Node, candidate: Candidate, child: &Node) -> bool {
    !node.position.in_check() && !child.position.in_check() && node.position.is_quiet(candidate.mv)
}

/// Whether the mover stands better than on its previous turn.
#[inline(always)]
pub(super) fn is_improving(node: &Node) -> bool {
    node.evaluations[0] > node.evaluations[2]
}
