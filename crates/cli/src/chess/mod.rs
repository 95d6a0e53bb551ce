//! The commands about chess itself: suites, perft, and playing.

mod perft;
mod suite;

use plyscale_engine::Registry;
use plyscale_notation::Game;

use crate::bad_input;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show a test suite as it was read
    Suite(suite::Args),
    /// Count the positions at a depth, to check and time move generation
    Perft(perft::Args),
}

impl Command {
    pub fn run(self, _registry: &Registry) -> anyhow::Result<()> {
        match self {
            Self::Suite(args) => suite::run(args),
            Self::Perft(args) => perft::run(args),
        }
    }
}

/// The game that `--fen` starts, after a warning for anything dropped from it.
fn game_from(fen: Option<&str>) -> anyhow::Result<Game> {
    let Some(fen) = fen else { return Ok(Game::start()) };
    let (game, repairs) =
        Game::from_fen_with_repairs(fen).map_err(|cause| bad_input(format!("--fen: {cause}")))?;
    repairs.iter().for_each(|repair| eprintln!("warning: --fen: {repair}"));
    Ok(game)
}
