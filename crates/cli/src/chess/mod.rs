//! The commands about chess itself: suites, perft, and playing.

mod perft;
mod play;
mod suite;
mod uci;

use plyscale_engine::{Algorithm, Config, Iteration, Registry};

use crate::bad_input;
use crate::searching::EngineFlags;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show a test suite as it was read
    Suite(suite::Args),
    /// Count the positions at a depth, to check and time move generation
    Perft(perft::Args),
    /// Be an engine for a chess program, speaking UCI
    ///
    /// The algorithm is selective unless given. The flags set the defaults of the UCI options.
    Uci(uci::Args),
    /// Play a game in the terminal
    ///
    /// The algorithm is selective unless given.
    Play(play::Args),
}

impl Command {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        match self {
            Self::Suite(args) => suite::run(args),
            Self::Perft(args) => perft::run(args),
            Self::Uci(args) => uci::run(args, registry),
            Self::Play(args) => play::run(args, registry),
        }
    }
}

/// The engine to play with. Its clock is the real one, so it can't be simulated.
fn playing_config(flags: &EngineFlags) -> anyhow::Result<Config> {
    let config = flags.config(Algorithm::Selective)?;
    match config.simulate {
        Some(_) => {
            Err(bad_input("games are played in real time; --simulate is for search and run"))
        }
        None => Ok(config),
    }
}

/// With twice the plies that a mate takes, even a selective search will hardly find a shorter one.
fn has_seen_past_mate(iteration: &Iteration) -> bool {
    iteration.score.mate_in().is_some_and(|moves| i32::from(iteration.depth) >= 4 * moves.abs())
}
