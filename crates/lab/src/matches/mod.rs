//! Matches: series whose rows are games against an opponent.
//!
//! They share the folder, the ledger and the cluster jobs of any other experiment. This is what
//! they add: how sides are written, the openings, the referee, and the games as PGN.

mod adjudication;
pub(crate) mod openings;
mod pgn;
pub(crate) mod plan;
pub(crate) mod referee;
pub(crate) mod side;
mod timekeeper;

pub use pgn::{GAMES_FILE, save_games};
