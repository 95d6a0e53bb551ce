//! `plyscale train`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use plyscale_train::{Error, Recipe, Training};

use crate::bad_input;
use crate::core_claim::{CoreClaim, CoreUse};

const USUAL: Recipe = Recipe::USUAL;

/// Play games against itself, and train a network and heatmap tables on them
///
/// Each generation plays with the network of the one before. The same command goes on after an
/// interruption, and a larger --generations extends the folder.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plyscale train --out nets --generations 4\n  \
                        plyscale search --algorithm selective --set network=nets/generation-04.nnue")]
pub struct Train {
    /// The folder for games and networks
    #[arg(long, value_name = "DIR", default_value = "runs/train")]
    out: PathBuf,
    /// How many the folder should hold in the end
    #[arg(long, value_name = "N", default_value = "10")]
    generations: NonZeroUsize,
    /// Games in each generation
    #[arg(long, value_name = "N", default_value_t = USUAL.games.try_into().unwrap())]
    games: NonZeroUsize,
    /// A move's search starts no iteration after this many nodes
    #[arg(long, value_name = "N", default_value_t = USUAL.nodes.try_into().unwrap())]
    nodes: NonZeroU64,
    /// Passes over the positions in each generation
    #[arg(long, value_name = "N", default_value_t = USUAL.epochs.try_into().unwrap())]
    epochs: NonZeroUsize,
    /// How many of the latest generations' games to learn from
    #[arg(long, value_name = "N", default_value_t = USUAL.window.try_into().unwrap())]
    window: NonZeroUsize,
    /// Positions labelled by a linear tutor, for each position from a game
    #[arg(long, value_name = "N", default_value_t = USUAL.imagined as u8)]
    imagined: u8,
    /// The seed of the openings, the first weights and the order of learning
    #[arg(long, value_name = "N", default_value_t = USUAL.seed)]
    seed: u64,
    /// Threads; the result doesn't depend on it [default: all cores]
    #[arg(long, value_name = "P")]
    workers: Option<NonZeroUsize>,
}

impl Train {
    pub fn run(self) -> anyhow::Result<()> {
        let threads = self.workers.map_or(0, NonZeroUsize::get);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
        let recipe = Recipe {
            games: self.games.get(),
            nodes: self.nodes.get(),
            epochs: self.epochs.get(),
            window: self.window.get(),
            imagined: self.imagined.into(),
            seed: self.seed,
        };
        let mut training = Training::open(&self.out, recipe).map_err(with_status)?;
        let _cores = CoreClaim::take(CoreUse::Loading);
        let style =
            ProgressStyle::with_template("{bar:24} {human_pos}/{human_len} {msg}, {eta} left")?;
        let bar = ProgressBar::no_length().with_style(style);
        let progress = |what: &'static str, done: usize, all: usize| {
            if bar.message() != what {
                bar.reset();
                bar.set_message(what);
            }
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        };
        let say = |line: String| bar.suspend(|| println!("{line}"));

        while training.generations_done() < self.generations.get() {
            let made = training.next_generation(&progress).map_err(with_status)?;
            let (number, positions, error) =
                (made.number, made.positions, spell(made.held_out_error));
            say(format!(
                "generation {number}: {positions} positions{error}: {}",
                made.network.display()
            ));
        }
        let (tables, error) = training.fit_heatmap(&progress).map_err(with_status)?;
        bar.finish_and_clear();
        say(format!("heatmap tables{}: {}", spell(error), tables.display()));
        Ok(())
    }
}

fn spell(error: Option<f64>) -> String {
    error.map_or_else(String::new, |error| format!(", held-out squared error {error:.5}"))
}

fn with_status(error: Error) -> anyhow::Error {
    match error {
        Error::Unfit(..) => bad_input(error),
        Error::Io(..) => error.into(),
    }
}
