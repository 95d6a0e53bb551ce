//! What a leaf is worth.

mod anneal;
mod heatmap;
pub mod nnue;

pub use anneal::Anneal;
pub use heatmap::Tally;

use crate::{Position, Score, WorkDone};

/// An evaluator other than `heatmap`, which every [`Position`] carries with it.
pub trait Evaluator: Send + Sync {
    /// The evaluator as one searcher uses it.
    fn start(&self) -> Box<dyn Evaluation + '_>;

    /// Roughly how many plain nodes one evaluation costs, so that limits are polled as often.
    fn effort(&self) -> u64;
}

pub trait Evaluation {
    /// The score for the side to move. Exactness needs it to depend on nothing but what the board's
    /// hash covers. Adds what it did to `work`.
    ///
    /// `level` is only a hint for saving work: the position most like this one is the last that was
    /// evaluated a level lower, or for level 0, at level 0.
    fn evaluate(&mut self, position: &Position, level: usize, work: &mut WorkDone) -> Score;
}
