//! The units of a search: scores, windows, depths and plies.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use serde::{Deserialize, Serialize};

/// Centipawns for the side to move. Mate is ±(31000 − plies from the root).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Score(pub i32);

impl Score {
    pub const DRAW: Score = Score(0);
    /// Beyond every score a search can return.
    pub const INFINITE: Score = Score(32_000);
    const MATE: i32 = 31_000;
    /// Far enough under mate for a mate that the table carries beyond the deepest ply.
    const SLOWEST_MATE: i32 = Self::MATE - 1_000;
    const TABLEBASE_WIN: i32 = 29_000;
    const SLOWEST_WIN: i32 = Self::TABLEBASE_WIN - 1_000;

    /// The score of a side that is checkmated at `ply`.
    pub fn mated_at(ply: Ply) -> Score {
        Score(ply.0 as i32 - Self::MATE)
    }

    /// The score of a side that a tablebase shows to be winning at `ply`.
    pub fn tablebase_win_at(ply: Ply) -> Score {
        Score(Self::TABLEBASE_WIN - ply.0 as i32)
    }

    /// Full moves to mate: positive if the mover mates, negative or zero if the mover is mated.
    pub fn mate_in(self) -> Option<i32> {
        let plies = Self::MATE - self.0.abs();
        (self.0.abs() >= Self::SLOWEST_MATE).then(|| self.0.signum() * ((plies + 1) / 2))
    }

    /// The score of a mate in `moves` full moves, signed as by [`Score::mate_in`].
    pub fn from_mate_in(moves: i32) -> Score {
        let plies = (moves.unsigned_abs().min(500) * 2) as usize;
        if moves > 0 { -Self::mated_at(Ply(plies - 1)) } else { Self::mated_at(Ply(plies)) }
    }

    /// Whether this is a proven win or loss rather than an estimate.
    pub fn is_decisive(self) -> bool {
        self.0.abs() >= Self::SLOWEST_WIN
    }

    pub(crate) fn is_loss(self) -> bool {
        self.0 <= -Self::SLOWEST_WIN
    }

    /// Counts a decisive score from `plies` further down the tree.
    pub(crate) fn seen_from(self, plies: i32) -> Score {
        if self.is_decisive() { self + self.0.signum() * plies } else { self }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.mate_in() {
            _ if *self >= Self::INFINITE => f.pad("+∞"),
            _ if *self <= -Self::INFINITE => f.pad("-∞"),
            Some(moves) => f.pad(&format!("#{moves}")),
            None => f.pad(&format!("{:+}", self.0)),
        }
    }
}

impl Neg for Score {
    type Output = Score;
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Score;
    fn add(self, margin: i32) -> Score {
        Score(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Score;
    fn sub(self, margin: i32) -> Score {
        Score(self.0 - margin)
    }
}

/// The open interval of scores that a node must tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Window = Window { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// The null window that asks only whether a score exceeds `alpha`.
    pub fn above(alpha: Score) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    pub fn is_null(self) -> bool {
        self.beta.0 - self.alpha.0 == 1
    }

    /// What a search with this window proved by returning `score`.
    pub fn bound(self, score: Score) -> Bound {
        if score <= self.alpha {
            Bound::Upper
        } else if score >= self.beta {
            Bound::Lower
        } else {
            Bound::Exact
        }
    }
}

/// The same window as the opponent sees it.
impl Neg for Window {
    type Output = Window;
    fn neg(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }
}

/// How a returned score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bound {
    Upper,
    Lower,
    Exact,
}

impl Bound {
    /// In the order of their discriminants.
    pub const ALL: [Bound; 3] = [Bound::Upper, Bound::Lower, Bound::Exact];

    /// Whether `score`, known with this bound, is all that a search with `window` would prove.
    pub(crate) fn settles(self, score: Score, window: Window) -> bool {
        self == Bound::Exact || self == window.bound(score)
    }
}

/// Plies left to the horizon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Depth(pub i32);

impl Depth {
    pub const HORIZON: Depth = Depth(0);
    /// The deepest iteration.
    pub const MAX: Depth = Depth(100);
    /// Deeper than any node.
    pub const NEVER: Depth = Depth(i32::MAX);
}

impl Add<i32> for Depth {
    type Output = Depth;
    fn add(self, plies: i32) -> Depth {
        Depth(self.0 + plies)
    }
}

impl Sub<i32> for Depth {
    type Output = Depth;
    fn sub(self, plies: i32) -> Depth {
        Depth(self.0 - plies)
    }
}

/// Plies from the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ply(pub usize);

impl Ply {
    pub const ROOT: Ply = Ply(0);
    /// How many plies a path can hold, extensions and quiescence included.
    pub const LIMIT: usize = 128;

    pub fn next(self) -> Ply {
        Ply(self.0 + 1)
    }

    pub(crate) fn is_last(self) -> bool {
        self.0 >= Self::LIMIT - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_count_in_full_moves() {
        assert_eq!((-Score::mated_at(Ply(5))).mate_in(), Some(3));
        assert_eq!(Score::mated_at(Ply(4)).mate_in(), Some(-2));
        assert_eq!(Score::tablebase_win_at(Ply(1)).mate_in(), None);
        for moves in -20..=20 {
            assert_eq!(Score::from_mate_in(moves).mate_in(), Some(moves));
        }
    }
}
