//! Which move to try next.

mod exchange;
mod history;
mod picker;
mod sequels;

use arrayvec::ArrayVec;
pub(crate) use exchange::{loses_material, loses_more_than, victim_value};
pub use history::History;
pub(crate) use history::Merits;
pub(crate) use picker::Picker;
pub(crate) use sequels::{Arrival, NO_ARRIVAL, arrival};

use crate::Move;

/// More than fifteen queens and a king can have, so that no set-up position overflows a list.
const MOST_MOVES: usize = 416;

pub type MoveList = ArrayVec<Move, MOST_MOVES>;
