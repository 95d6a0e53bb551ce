//! The 8 bytes that the ranks at a node reduce.

use plyscale_search::{Aborted, Score, Searched};

/// A rank's offer for the node. The greatest wins: a stop, then the best score, then the earlier move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Word(pub u64);

impl Word {
    pub const NOTHING: Word = Word(0);
    pub const STOPPED: Word = Word(1 << 62);

    pub fn offer(score: Score, move_index: usize) -> Word {
        Word(((score.0 + Score::INFINITE.0) as u64) << 32 | u64::from(!(move_index as u32)))
    }

    pub fn score(self) -> Searched<Score> {
        if self == Self::STOPPED {
            return Err(Aborted);
        }
        Ok(Score((self.0 >> 32) as i32) - Score::INFINITE.0)
    }
}
