//! The commands about chess itself: suites, perft, playing, and matches.

mod matches;
mod perft;
mod play;
mod suite;
mod uci;

use plyscale_engine::{Algorithm, Config, PLAYER_COMMAND, Registry, serve_player};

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
    Match(Box<matches::Args>),
    #[command(name = PLAYER_COMMAND, hide = true)]
    Player,
}

impl Command {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        match self {
            Self::Suite(args) => suite::run(args),
            Self::Perft(args) => perft::run(args),
            Self::Uci(args) => uci::run(args, registry),
            Self::Play(args) => play::run(args, registry),
            Self::Match(args) => matches::run(*args, registry),
            Self::Player => Ok(serve_player(registry)?),
        }
    }
}

/// The engine to play with. Its clock is the real one, so it can't be simulated.
fn playing_config(flags: &EngineFlags) -> anyhow::Result<Config> {
    let config = flags.config(Algorithm::Selective)?;
    match config.simulate {
        Some(_) => Err(bad_input(
            "this game is played in real time; simulated engines play in `plyscale match`",
        )),
        None => Ok(config),
    }
}
