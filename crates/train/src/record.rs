//! A self-play game as it is stored: about five bytes for each position.

use plyscale_search::cozy_chess::Board;
use plyscale_search::{Move, Position, Score};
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

impl Record {
    /// Visits each position that was searched. Says whether all the moves were legal.
    pub fn replay(&self, mut visit: impl FnMut(&Position)) -> bool {
        let mut position = Position::new(Board::default());
        let searched = self.searches.iter().map(|(mv, _)| mv);
        for (ply, &mv) in self.opening.iter().chain(searched).enumerate() {
            if !position.board().is_legal(mv.into()) {
                return false;
            }
            if ply >= self.opening.len() {
                visit(&position);
            }
            position.play(mv);
        }
        true
    }
}
