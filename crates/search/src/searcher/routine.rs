//! The node routine: fail-soft negamax, which every algorithm and every variant runs.

use arrayvec::ArrayVec;

use super::draws::mate_or_stalemate;
use super::memory::Recall;
use super::{Rules, Searcher};
use crate::ordering::{NO_ARRIVAL, Picker, arrival};
use crate::{
    Candidate, Depth, Expected, Line, Move, Node, Ply, Progress, Score, Searched, Standing, Window,
    Work,
};

impl Searcher<'_> {
    /// The score of a node. If it lies inside the window, `line` is the play that leads to it.
    #[inline(always)]
    pub(super) fn visit<R: Rules>(&mut self, node: &mut Node, line: &mut Line) -> Searched<Score> {
        line.clear();
        self.count_node::<R>()?;
        let score = if R::SELECTIVE {
            self.extend(node);
            if node.depth <= Depth::HORIZON || node.ply.is_last() {
                self.quiesce::<R>(node)?
            } else {
                self.negamax::<R>(node, line)?
            }
        } else if node.depth == Depth::HORIZON {
            let score = self.evaluate::<R>(node);
            self.leaf(score)
        } else if node.depth == Depth(1) && self.scores_frontier && node.ply != Ply::ROOT {
            self.score_frontier::<R>(node, line)
        } else {
            self.negamax::<R>(node, line)?
        };
        if R::METERED {
            self.record_visit(node, None, score);
        }
        Ok(score)
    }

    fn negamax<R: Rules>(&mut self, node: &mut Node, line: &mut Line) -> Searched<Score> {
        if self.is_drawn(node, R::SELECTIVE && self.setup.switches.repetition) {
            return Ok(self.leaf(Score::DRAW));
        }
        let (table_move, entry) = match self.recall::<R>(node) {
            Recall::Score(score) => return Ok(self.leaf(score)),
            Recall::Move(mv, entry) => (mv, entry),
        };
        if R::SELECTIVE {
            if let Some(score) = self.prune_at_a_glance::<R>(node, entry) {
                return Ok(self.leaf(score));
            }
            if let Some(score) = self.prune_by_trial::<R>(node, entry)? {
                return Ok(score);
            }
            self.weigh::<R>(node, entry)?;
        }

        let mut progress = Progress::new(node.window);
        let mut picker = Picker::new(table_move, false);
        let mut failed = ArrayVec::<Move, 24>::new();
        let mut below = Line::new();
        let mut index = 0;
        while let Some(mv) = picker.next::<R>(self, node) {
            if node.ply == Ply::ROOT && !self.root.allows(mv) {
                continue;
            }
            let candidate = Candidate { mv, index };
            index += 1;
            if node.depth >= self.share_depth && self.sharing.wants(node, candidate, progress) {
                progress = self.hand_over::<R>(node, candidate, &mut picker, progress, line)?;
                break;
            }
            let Some(score) = self.try_move::<R>(node, candidate, progress, &mut below)? else {
                if self.is_too_late(node, candidate) {
                    picker.skip_quiets();
                }
                continue;
            };
            if score > progress.score {
                self.best_updated::<R>(1);
            }
            if progress.record(mv, score) && node.is_principal() {
                line.clear();
                line.push(mv);
                line.extend(below.iter().copied());
            }
            if progress.is_cutoff() {
                break;
            }
            picker.checks_only = R::SELECTIVE && self.is_hopeless(node, progress);
            if R::REMEMBERS {
                // Moves beyond the first few are too many to be worth marking down.
                let _ = failed.try_push(mv);
            }
        }
        if index == 0 {
            return Ok(self.leaf(mate_or_stalemate(node)));
        }
        if R::REMEMBERS {
            self.learn::<R>(node, progress, &failed);
        }
        Ok(progress.score)
    }

    /// The score of one move, or `None` if `selective` skips it.
    #[inline(always)]
    pub(super) fn try_move<R: Rules>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        progress: Progress,
        line: &mut Line,
    ) -> Searched<Option<Score>> {
        let window = if R::PRUNES { progress.window } else { Window::FULL };
        let mut child = node.below();
        self.make::<R>(&mut child, Some(candidate.mv));
        if R::SELECTIVE && node.depth > Depth(1) {
            self.table.prefetch(child.position.board().hash());
        }
        if R::SELECTIVE && self.skips(node, candidate, progress, &child) {
            return Ok(None);
        }
        // A check is extended anyway.
        let extension =
            R::SELECTIVE && node.singular == Some(candidate.mv) && !child.position.in_check();

        // Once a move has a score, a null window proves cheaply that a move is no better.
        let is_first = progress.score == -Score::INFINITE;
        let scouts = R::REMEMBERS && !is_first;
        let mut reduction = if R::SELECTIVE && !is_first {
            self.reduction::<R>(node, candidate, &child)
        } else {
            0
        };
        let mut asked = if scouts { Window::above(window.alpha) } else { window };
        if !is_first {
            child.expected = Expected::Cut;
        }
        loop {
            child.depth = node.depth - 1 - reduction + i32::from(extension);
            child.window = -asked;
            let score = -self.visit::<R>(&mut child, line)?;
            if score > window.alpha && reduction > 0 {
                reduction = 0;
            } else if score > window.alpha && score < window.beta && asked != window {
                (asked, child.expected) = (window, Expected::Principal);
            } else {
                return Ok(Some(score));
            }
        }
    }

    /// Makes a move, or a pass, in a node fresh from [`Node::below`].
    #[inline(always)]
    pub(super) fn make<R: Rules>(&mut self, child: &mut Node, step: Option<Move>) {
        self.charge::<R>(Work::MakeMove, 1);
        self.path[child.ply.0 - 1] = step;
        if R::SELECTIVE {
            self.arrivals[child.ply.0 - 1] =
                step.map_or(NO_ARRIVAL, |mv| arrival(child.position.piece_at(mv.from()), mv.to()));
        }
        match step {
            Some(mv) => child.position.play(mv),
            None => child.position.pass(),
        }
    }

    #[inline(always)]
    pub(super) fn evaluate<R: Rules>(&mut self, node: &Node) -> Score {
        let Some(evaluation) = &mut self.evaluation else { return node.position.heatmap() };
        // `selective` evaluates every node on its path, and the others only one leaf after another.
        let level = if R::SELECTIVE { node.ply.0 } else { 0 };
        let score = evaluation.evaluate(&node.position, level, &mut self.unreported);
        self.report_work();
        score
    }

    /// Lets the variant search the node's moves from `next` on.
    #[inline(never)]
    fn hand_over<R: Rules>(
        &mut self,
        node: &Node,
        next: Candidate,
        picker: &mut Picker,
        progress: Progress,
        line: &mut Line,
    ) -> Searched<Progress> {
        let rest = picker.drain::<R>(self, node);
        let moves: Vec<_> =
            self.number(node, [next.mv].into_iter().chain(rest), next.index).collect();
        let mut standing = Standing { progress, line: line.take() };
        self.report_work();
        self.sharing.take_over(self, node, &moves, &mut standing)?;
        *line = standing.line;
        Ok(standing.progress)
    }
}
