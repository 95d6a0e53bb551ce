//! Which move to try next.

mod exchange;
mod history;
mod picker;

use arrayvec::ArrayVec;
pub(crate) use exchange::{loses_material, victim_value};
pub use history::History;
pub(crate) use picker::Picker;

use crate::Move;

/// More than fifteen queens and a king can have, so that no set-up position overflows a list.
const MOST_MOVES: usize = 416;

pub type MoveList = ArrayVec<Move, MOST_MOVES>;
