//! The `heatmap` tables as a model, and as the source text that the search crate includes.

use plyscale_search::Tally;
use plyscale_search::cozy_chess::{Color, Piece, Square};
use plyscale_search::nnue::CENTIPAWNS_PER_LOGIT;

use crate::descent::Model;
use crate::factors::Factors;
use crate::samples::Sample;

pub(crate) struct Tables;

/// Each man's place in the weights, and 1 if it is the mover's or else −1.
#[inline(always)]
fn terms(sample: &Sample) -> impl Iterator<Item = (usize, f32)> {
    [(sample.mover, 1.0), (!sample.mover, -1.0)].into_iter().flat_map(move |(color, sign)| {
        Piece::ALL.into_iter().flat_map(move |piece| {
            let squares = sample.men.squares(color, piece).into_iter();
            squares.map(move |square| (place(piece, square.relative_to(color) as usize), sign))
        })
    })
}

/// Each term is the place of a middlegame weight, which the endgame weight follows, and its sign.
#[inline(always)]
pub(crate) fn tapered_sum(
    weights: &[f32],
    terms: impl Iterator<Item = (usize, f32)>,
    share: f32,
) -> f32 {
    terms.map(|(at, sign)| sign * (weights[at] * share + weights[at + 1] * (1.0 - share))).sum()
}

#[inline(always)]
pub(crate) fn add_tapered(
    gradient: &mut [f32],
    terms: impl Iterator<Item = (usize, f32)>,
    share: f32,
    slope: f32,
) {
    terms.for_each(|(at, sign)| {
        gradient[at] += sign * slope * share;
        gradient[at + 1] += sign * slope * (1.0 - share);
    });
}

fn place(piece: Piece, square: usize) -> usize {
    (piece as usize * Square::NUM + square) * 2
}

impl Model for Tables {
    const FACTORS: Factors = Factors { men: Piece::NUM, width: 2 };
    const PLAIN: usize = 0;
    const LEARNING_RATE: f32 = 0.02;
    const DECAY: f32 = 0.5;
    const LIMIT: f32 = 8.0;

    /// The middlegame's share.
    type Trace = f32;

    #[inline(always)]
    fn forward(weights: &[f32], sample: &Sample) -> (f32, f32) {
        let count =
            |piece| Color::ALL.map(|color| sample.men.squares(color, piece).len()).iter().sum();
        let share = Tally::middlegame_share(Piece::ALL.map(count));
        (tapered_sum(weights, terms(sample), share), share)
    }

    #[inline(always)]
    fn backward(_: &[f32], sample: &Sample, share: &f32, slope: f32, gradient: &mut [f32]) {
        add_tapered(gradient, terms(sample), *share, slope);
    }
}

impl Tables {
    pub fn source(parameters: &[f32]) -> String {
        let weights = Self::weights(parameters);
        // All shrink alike if a queen would be worth more than the tables can hold.
        let greatest = weights.iter().fold(0.0, |most, weight| weight.abs().max(most));
        let scale = (Tally::GREATEST_WORTH as f32 / greatest).min(CENTIPAWNS_PER_LOGIT as f32);
        let mut text =
            "// Written by `plyscale train`. Centipawns for a white man, from a1 to h8.\n[\n"
                .to_owned();
        for piece in Piece::ALL {
            text += "    [\n";
            for (phase, name) in ["middlegame", "endgame"].into_iter().enumerate() {
                text += &format!("        // {piece:?}, {name}\n        [\n");
                for rank in 0..8 {
                    text += "          ";
                    for square in rank * 8..rank * 8 + 8 {
                        let worth = weights[place(piece, square) + phase] * scale;
                        text += &format!("{:>5},", worth.round() as i32);
                    }
                    text += "\n";
                }
                text += "        ],\n";
            }
            text += "    ],\n";
        }
        text + "]\n"
    }
}
