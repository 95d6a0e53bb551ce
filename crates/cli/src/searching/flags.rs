//! The flags that choose an engine, a position and the limits of a search.

use std::time::Duration;

use plyscale_engine::{Algorithm, Config, Depth, Error, Game, Limits};

use crate::bad_input;

#[derive(clap::Args)]
pub struct EngineFlags {
    /// minimax, alphabeta, pvs or selective
    #[arg(long, value_name = "A")]
    algorithm: Option<String>,
    /// heatmap, anneal or nnue [default: nnue for selective, and otherwise heatmap]
    #[arg(long, value_name = "E")]
    eval: Option<String>,
    /// How workers share the tree; `plyscale variants` lists them
    #[arg(long, value_name = "V", default_value = "serial")]
    variant: String,
    /// Threads, or ranks times threads
    #[arg(long, value_name = "P", default_value_t = 1)]
    workers: usize,
    /// Set an option; `plyscale variants` lists them
    #[arg(long = "set", value_name = "KEY=VALUE")]
    options: Vec<String>,
    /// Run in virtual time on this machine profile: `bridges2` or a file
    #[arg(long, value_name = "PROFILE")]
    simulate: Option<String>,
    /// The seed of a simulation's jitter and of the choice among book moves
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl EngineFlags {
    pub fn config(&self, default_algorithm: Algorithm) -> anyhow::Result<Config> {
        let pair = |text: &String| match text.split_once('=') {
            Some((key, value)) => Ok((key.trim().to_owned(), value.trim().to_owned())),
            None => Err(bad_input(format!("--set takes KEY=VALUE, not `{}`", text.escape_debug()))),
        };
        let algorithm = self.algorithm.as_deref().map(Config::algorithm_named).transpose();
        Ok(Config {
            algorithm: algorithm.map_err(bad_input)?.unwrap_or(default_algorithm),
            eval: self.eval.as_deref().map(str::parse).transpose().map_err(bad_input)?,
            variant: self.variant.clone(),
            workers: self.workers,
            options: self.options.iter().map(pair).collect::<Result<_, _>>()?,
            simulate: self.simulate.clone(),
            seed: self.seed,
            ..Config::default()
        })
    }
}

#[derive(clap::Args)]
pub struct PositionFlags {
    /// The position [default: the start of a game]
    #[arg(long)]
    fen: Option<String>,
    /// Moves played from there, in UCI text or algebraic notation
    #[arg(long, value_name = "M", num_args = 1..)]
    moves: Vec<String>,
}

impl PositionFlags {
    pub fn game(&self) -> anyhow::Result<Game> {
        let (mut game, repairs) = match &self.fen {
            Some(fen) => Game::from_fen_with_repairs(fen)
                .map_err(|cause| bad_input(format!("--fen: {cause}")))?,
            None => (Game::start(), Vec::new()),
        };
        repairs.iter().for_each(|repair| eprintln!("warning: --fen: {repair}"));
        for text in self.moves.iter().flat_map(|moves| moves.split_whitespace()) {
            game.play(text).map_err(|cause| bad_input(format!("--moves: {cause}")))?;
        }
        Ok(game)
    }
}

#[derive(clap::Args)]
pub struct LimitFlags {
    /// Stop a search after this iteration
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u8).range(1..=Depth::MAX.0 as i64))]
    pub depth: Option<u8>,
    /// Stop a search after this many milliseconds
    #[arg(long, value_name = "MS")]
    pub movetime: Option<u64>,
    /// Stop a search after this many nodes
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,
}

impl LimitFlags {
    /// `None` if no limit was given.
    pub fn given(&self) -> Option<Limits> {
        let movetime = self.movetime.map(Duration::from_millis);
        let limits = Limits { depth: self.depth, nodes: self.nodes, movetime, ..Limits::default() };
        (limits != Limits::default()).then_some(limits)
    }
}

/// Gives an engine's error its exit status.
pub fn engine_error(error: Error) -> anyhow::Error {
    match error {
        Error::Config(cause) => bad_input(cause),
        Error::Failed(_) => error.into(),
    }
}
