//! The cycle of playing and learning.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use plyscale_search::nnue::Nnue;
use plyscale_search::{Algorithm, Setup};
use rayon::prelude::*;

use crate::Error;
use crate::descent::{Model, epoch, error};
use crate::folder::{Checkpoint, Folder};
use crate::heatmap::Tables;
use crate::network::Trainee;
use crate::samples::{Blend, Sample, Samples};
use crate::selfplay::Player;
use crate::tutor::Tutor;

/// Games for each thread between writes.
const GAMES_AT_ONCE: usize = 32;
/// A linear model has so few weights that this many positions, repeats included, settle them.
const POSITIONS_FOR_LINEAR: usize = 8_000_000;
const MOST_EPOCHS_FOR_LINEAR: usize = 32;

/// How each generation is made. It may change between generations.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub games: usize,
    /// A move's search starts no iteration after this many.
    pub nodes: u64,
    pub epochs: usize,
    /// How many of the latest generations' games are learned from.
    pub window: usize,
    /// Positions labelled by the tutor in each epoch, for each one from a game.
    pub imagined: usize,
    pub seed: u64,
}

impl Recipe {
    pub const USUAL: Recipe =
        Recipe { games: 10_000, nodes: 800, epochs: 2, window: 20, imagined: 2, seed: 1 };
}

/// Told what is being counted, how many are done, and how many there will be.
pub type Progress<'a> = &'a dyn Fn(&'static str, usize, usize);

pub struct Generation {
    pub number: usize,
    /// How many it was trained on.
    pub positions: usize,
    /// Mean squared error in expected points, on games kept out of training, if there were any.
    pub held_out_error: Option<f64>,
    pub network: PathBuf,
}

/// A training that goes on from wherever its folder has got to. It runs on rayon's current pool.
pub struct Training {
    folder: Folder,
    recipe: Recipe,
    state: Checkpoint,
}

impl Training {
    pub fn open(path: &Path, recipe: Recipe) -> Result<Training, Error> {
        let folder = Folder::open(path)?;
        let state = folder.checkpoint(Trainee::PARAMETERS)?.unwrap_or_else(|| Checkpoint {
            generation: 1,
            epochs: 0,
            parameters: Trainee::untrained(recipe.seed),
        });
        Ok(Training { folder, recipe, state })
    }

    pub fn generations_done(&self) -> usize {
        self.state.generation - 1
    }

    pub fn next_generation(&mut self, progress: Progress) -> Result<Generation, Error> {
        let number = self.state.generation;
        if self.state.epochs == 0 {
            self.play(progress)?;
        }
        let tutor = (self.recipe.imagined > 0)
            .then(|| {
                Ok(self.fit::<Tutor>(self.samples(number, Blend::FARSIGHTED)?.training, progress))
            })
            .transpose()?;
        let Samples { games, training, held_out } = self.samples(number, Blend::STEADY)?;
        let imagined = training.len() * self.recipe.imagined;
        while self.state.epochs < self.recipe.epochs {
            let (done, seed) = (self.state.epochs, self.seed(self.state.epochs));
            let mut lesson = training.clone();
            if let Some(tutor) = &tutor {
                lesson.extend(Tutor::imagine(tutor, &games, imagined, seed));
            }
            let parameters = &mut self.state.parameters;
            learn::<Trainee>(parameters, &mut lesson, (done, self.recipe.epochs), seed, progress);
            self.state.epochs += 1;
            self.folder.save_checkpoint(&self.state)?;
        }
        let network =
            self.folder.save_network(number, &Trainee::quantised(&self.state.parameters))?;
        (self.state.generation, self.state.epochs) = (number + 1, 0);
        self.folder.save_checkpoint(&self.state)?;
        let held_out_error = error::<Trainee>(&self.state.parameters, &held_out);
        Ok(Generation { number, positions: training.len(), held_out_error, network })
    }

    /// Fits the `heatmap` tables to the games that the latest network learned from. Returns their
    /// file, and their error as in [`Generation::held_out_error`].
    pub fn fit_heatmap(&self, progress: Progress) -> Result<(PathBuf, Option<f64>), Error> {
        let Samples { training, held_out, .. } =
            self.samples(self.generations_done(), Blend::STEADY)?;
        let parameters = self.fit::<Tables>(training, progress);
        let path = self.folder.replace("heatmap.in", Tables::source(&parameters).as_bytes())?;
        Ok((path, error::<Tables>(&parameters, &held_out)))
    }

    /// A linear model's parameters, from zero.
    fn fit<M: Model>(&self, mut samples: Vec<Sample>, progress: Progress) -> Vec<f32> {
        let mut parameters = vec![0.0; M::PARAMETERS];
        let epochs =
            POSITIONS_FOR_LINEAR.div_ceil(samples.len().max(1)).min(MOST_EPOCHS_FOR_LINEAR);
        for done in 0..epochs {
            learn::<M>(&mut parameters, &mut samples, (done, epochs), self.seed(done), progress);
        }
        parameters
    }

    /// Plays the games that this generation lacks.
    fn play(&self, progress: Progress) -> Result<(), Error> {
        let (generation, wanted) = (self.state.generation, self.recipe.games);
        let mut setup = Setup::new(Algorithm::Selective);
        if generation > 1 {
            let network = Trainee::quantised(&self.state.parameters);
            setup.evaluator = Some(Arc::new(Nnue::new(network.into())));
        }
        self.folder.add_games(generation, &[])?;
        let mut played = self.folder.games(generation, true)?.len();
        while played < wanted {
            let end = wanted.min(played + GAMES_AT_ONCE * rayon::current_num_threads());
            let games = (played..end).into_par_iter().map_init(
                || Player::new(setup.clone(), self.recipe.nodes),
                |player, number| player.play(self.seed(number)),
            );
            self.folder.add_games(generation, &games.collect::<Vec<_>>())?;
            played = end;
            progress("games", played, wanted);
        }
        Ok(())
    }

    fn samples(&self, latest: usize, blend: Blend) -> Result<Samples, Error> {
        let mut samples = Samples::default();
        for generation in (1..=latest).rev().take(self.recipe.window) {
            let games = self.folder.games(generation, false)?;
            samples
                .add(games, blend)
                .map_err(|number| self.folder.damaged_game(generation, number))?;
        }
        Ok(samples)
    }

    /// A seed for each game or epoch of this generation.
    fn seed(&self, index: usize) -> u64 {
        let of_recipe = fastrand::Rng::with_seed(self.recipe.seed).u64(..);
        of_recipe ^ ((self.state.generation as u64) << 40) ^ index as u64
    }
}

/// The epoch after `done` of `epochs`.
fn learn<M: Model>(
    parameters: &mut [f32],
    samples: &mut [Sample],
    (done, epochs): (usize, usize),
    seed: u64,
    progress: Progress,
) {
    let stretch = done as f32 / epochs as f32..(done + 1) as f32 / epochs as f32;
    let count = samples.len();
    epoch::<M>(parameters, samples, stretch, seed, |seen| {
        progress(M::COUNTED, done * count + seen, epochs * count);
    });
}
