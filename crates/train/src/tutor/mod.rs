//! A linear model that teaches the network where games are too few.
//!
//! Games are the costly part of training, and the network has too many weights to learn ideas like
//! mobility from a few of them. A model that is handed those ideas learns their worth quickly, and
//! can then label any number of imagined positions. It is too slow to play, and is not kept.

mod features;

use plyscale_search::Position;
use rayon::prelude::*;

use crate::descent::Model;
use crate::factors::Factors;
use crate::heatmap::{Tables, add_tapered, tapered_sum};
use crate::record::Record;
use crate::samples::{Sample, sigmoid};
use features::{FEATURES, Side, survey};

/// How far an imagined position strays from a game, by random moves.
const STRAYING_PLIES: usize = 6;
/// With fewer men, what is a draw matters more than anything a linear model can say.
const FEWEST_MEN: u32 = 9;

/// The heatmap's tables, and then a middlegame and an endgame weight for each feature.
pub(crate) struct Tutor;

pub(crate) struct Seen {
    middlegame_share: f32,
    /// The mover's features and the opponent's.
    features: [arrayvec::ArrayVec<u16, 256>; 2],
}

impl Seen {
    /// Each feature's place in the weights, and 1 if it is the mover's or else −1.
    fn terms(&self) -> impl Iterator<Item = (usize, f32)> {
        let place = |feature: &u16| Tutor::FACTORS.weights() + 2 * usize::from(*feature);
        let signed = self.features.iter().zip([1.0, -1.0]);
        signed.flat_map(move |(features, sign)| {
            features.iter().map(move |feature| (place(feature), sign))
        })
    }
}

impl Model for Tutor {
    const FACTORS: Factors = Tables::FACTORS;
    const PLAIN: usize = 2 * FEATURES;
    const LEARNING_RATE: f32 = 0.015;
    const DECAY: f32 = 2.0;
    const PLAIN_DECAY: f32 = 0.3;
    const LIMIT: f32 = Tables::LIMIT;

    type Trace = Seen;

    #[inline(always)]
    fn forward(weights: &[f32], sample: &Sample) -> (f32, Seen) {
        let (squares, middlegame_share) = Tables::forward(weights, sample);
        let mut seen = Seen { middlegame_share, features: Default::default() };
        let sides = [sample.mover, !sample.mover].map(|color| Side::of(sample.men, color));
        for (side, features) in seen.features.iter_mut().enumerate() {
            survey(&sides[side], &sides[1 - side].turned(), side == 0, |feature| {
                features.push(feature as u16)
            });
        }
        (squares + tapered_sum(weights, seen.terms(), middlegame_share), seen)
    }

    #[inline(always)]
    fn backward(weights: &[f32], sample: &Sample, seen: &Seen, slope: f32, gradient: &mut [f32]) {
        Tables::backward(weights, sample, &seen.middlegame_share, slope, gradient);
        add_tapered(gradient, seen.terms(), seen.middlegame_share, slope);
    }
}

impl Tutor {
    /// About `count` positions near those of the games, labelled by the tutor.
    pub fn imagine(parameters: &[f32], games: &[Record], count: usize, seed: u64) -> Vec<Sample> {
        let weights = Self::weights(parameters);
        let positions: usize = games.iter().map(|game| game.searches.len()).sum();
        let walks_per_position = count as f64 / (positions * STRAYING_PLIES) as f64;
        let near_game = |(number, game): (usize, &Record)| {
            let (mut samples, mut random) =
                (Vec::new(), fastrand::Rng::with_seed(seed ^ ((number as u64) << 8)));
            game.replay(|position| {
                for _ in 0..(walks_per_position + random.f64()) as usize {
                    stray(position.clone(), &weights, &mut random, &mut samples);
                }
            });
            samples
        };
        games.par_iter().enumerate().flat_map_iter(near_game).collect()
    }
}

fn stray(
    mut position: Position,
    weights: &[f32],
    random: &mut fastrand::Rng,
    samples: &mut Vec<Sample>,
) {
    for _ in 0..STRAYING_PLIES {
        let moves = position.legal_moves();
        if moves.is_empty() || position.board().occupied().len() < FEWEST_MEN {
            return;
        }
        position.play(moves[random.usize(..moves.len())]);
        if !position.in_check() {
            let mut sample = Sample::of(&position, 0.0);
            sample.target = sigmoid(Tutor::forward(weights, &sample).0);
            samples.push(sample);
        }
    }
}
