//! The best that a node has found so far.

use serde::{Deserialize, Serialize};

use crate::{Bound, Line, Move, Score, Window};

/// A score, what it proves, and the line of play behind it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub score: Score,
    pub bound: Bound,
    /// Whole only if the score is exact.
    pub line: Line,
}

/// The best score among a node's finished moves, and the window left for the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub window: Window,
    pub score: Score,
    pub best_move: Option<Move>,
}

impl Progress {
    #[inline(always)]
    pub fn new(window: Window) -> Progress {
        Progress { window, score: -Score::INFINITE, best_move: None }
    }

    /// Takes in a move's score and says whether the move is the new best.
    ///
    /// Only a score above alpha makes a best move: a worse move often fails soft at exactly the
    /// best score. Alpha never falls, so this holds for a move searched with an older alpha too.
    #[inline(always)]
    pub fn record(&mut self, mv: Move, score: Score) -> bool {
        self.score = self.score.max(score);
        let is_best = score > self.window.alpha;
        if is_best {
            self.window.alpha = score;
            self.best_move = Some(mv);
        }
        is_best
    }

    #[inline(always)]
    pub fn is_cutoff(&self) -> bool {
        self.score >= self.window.beta
    }

    pub fn bound(&self) -> Bound {
        match self.best_move {
            None => Bound::Upper,
            Some(_) if self.is_cutoff() => Bound::Lower,
            Some(_) => Bound::Exact,
        }
    }
}

/// A node's [`Progress`] with the line behind its best move: what workers pool their results in.
#[derive(Clone, Debug)]
pub struct Standing {
    pub progress: Progress,
    pub line: Line,
}

impl Standing {
    pub fn new(window: Window) -> Standing {
        Standing { progress: Progress::new(window), line: Line::new() }
    }

    /// Takes in the result of [`Searcher::search_move`](crate::Searcher::search_move) and says
    /// whether its move is the new best.
    pub fn record(&mut self, finding: &Finding) -> bool {
        let is_best =
            !self.progress.is_cutoff() && self.progress.record(finding.line[0], finding.score);
        if is_best {
            self.line.clone_from(&finding.line);
        }
        is_best
    }

    /// Takes in a standing that another worker kept for other moves of the same node.
    pub fn merge(&mut self, other: Standing) {
        if other.progress.best_move.is_some() {
            self.record(&other.into_finding());
        } else {
            self.progress.score = self.progress.score.max(other.progress.score);
        }
    }

    pub fn into_finding(self) -> Finding {
        Finding { score: self.progress.score, bound: self.progress.bound(), line: self.line }
    }
}
