//! What a leaf is worth.

mod anneal;
mod heatmap;
mod squares;

pub use anneal::Anneal;
pub(crate) use heatmap::Tally;

use crate::{Position, Score, WorkDone};

/// An evaluator other than `heatmap`, which every [`Position`] carries with it.
pub trait Evaluator: Send + Sync {
    /// The score for the side to move. Exactness needs it to depend on nothing but what the board's
    /// hash covers. Adds what it did to `work`.
    fn evaluate(&self, position: &Position, work: &mut WorkDone) -> Score;

    /// Roughly how many plain nodes one evaluation costs, so that limits are polled as often.
    fn effort(&self) -> u64;
}
