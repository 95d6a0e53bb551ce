//! One position of a suite, and what counts as solving it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Game;

/// One position of a suite. Its moves are legal, and in UCI text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    /// Distinct within the suite, and never empty.
    pub id: String,
    /// Where it stands in the file, counting from 1.
    pub line: usize,
    pub game: Game,
    pub best_moves: Vec<String>,
    pub avoid_moves: Vec<String>,
    /// Moves to mate; negative when the mover is mated.
    pub mate: Option<i32>,
    /// Points for each move that earns any.
    pub points: BTreeMap<String, u32>,
    /// Leaf counts by depth.
    pub perft: BTreeMap<u8, u64>,
}

/// How an answer did. Each part is `None` when the entry sets no such task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub solved: Option<bool>,
    pub points: Option<u32>,
}

impl Entry {
    /// Judges a search's move (UCI text) and the mate it saw, in moves, signed as [`Entry::mate`].
    ///
    /// To solve a position, an answer must meet every task: be a best move, be no move to avoid,
    /// and see a mate for the same side that is no longer than the stated one. With points alone,
    /// it must earn the most.
    pub fn judge(&self, best_move: Option<&str>, mate: Option<i32>) -> Verdict {
        let is_among = |moves: &[String]| moves.iter().any(|m| Some(m.as_str()) == best_move);
        let earned = best_move.and_then(|m| self.points.get(m)).copied().unwrap_or(0);
        let most = self.points.values().max();
        let tasks = [
            (!self.best_moves.is_empty()).then(|| is_among(&self.best_moves)),
            (!self.avoid_moves.is_empty())
                .then(|| best_move.is_some() && !is_among(&self.avoid_moves)),
            self.mate.map(|stated| {
                mate.is_some_and(|seen| {
                    (seen > 0) == (stated > 0) && seen.unsigned_abs() <= stated.unsigned_abs()
                })
            }),
        ];
        let solved = tasks.into_iter().flatten().reduce(|all, met| all && met);
        Verdict {
            solved: solved.or(most.map(|&most| earned == most)),
            points: most.map(|_| earned),
        }
    }
}
