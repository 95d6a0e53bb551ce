//! A self-play game as it is stored: about five bytes for each position.

use plyscale_search::{Move, Score};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// Random moves from the usual start.
    pub opening: Vec<Move>,
    /// Each search's move and score.
    pub searches: Vec<(Move, Score)>,
    /// How the game ended, or was judged, for the side to move after the last move.
    pub ending: Score,
}
