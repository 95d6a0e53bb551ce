//! The network in floating point, for training, and its rounding to the one that plays.

use plyscale_search::nnue::{
    HIDDEN, INPUTS, Network, OUTPUT_ONE, OUTPUTS, Output, UNIT_ONE, Units,
};

use crate::descent::Model;
use crate::factors::{Factors, add};
use crate::samples::Sample;

/// After the inputs' rows come the biases, then two rows for each output, then the outputs' biases.
const BIASES: usize = INPUTS;
const OUTPUT_ROWS: usize = BIASES + 1;
const OUTPUT_BIASES: usize = (OUTPUT_ROWS + 2 * OUTPUTS) * HIDDEN;

type Row = [f32; HIDDEN];

pub(crate) struct Trainee;

pub(crate) struct View {
    inputs: [u16; 32],
    count: usize,
    /// Clipped, and not yet squared.
    units: Row,
}

impl Trainee {
    pub fn untrained(seed: u64) -> Vec<f32> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut parameters: Vec<_> =
            (0..Self::PARAMETERS).map(|_| (random.f32() - 0.5) * 0.04).collect();
        // A unit that starts below zero would never learn.
        parameters[Self::FACTORS.parts()..][..HIDDEN].fill(0.3);
        parameters
    }

    pub fn quantised(parameters: &[f32]) -> Network {
        let weights = Self::weights(parameters);
        let round = |weight: f32, one: i16| (weight * f32::from(one)).round() as i16;
        let units =
            |index: usize, one| Units(row(&weights, index).map(|weight| round(weight, one)));
        Network {
            inputs: std::array::from_fn(|input| units(input, UNIT_ONE)),
            biases: units(BIASES, UNIT_ONE),
            outputs: std::array::from_fn(|output| Output {
                weights: [0, 1].map(|side| units(OUTPUT_ROWS + 2 * output + side, OUTPUT_ONE)),
                bias: round(weights[OUTPUT_BIASES + output], OUTPUT_ONE),
            }),
        }
    }
}

#[inline(always)]
fn row(weights: &[f32], index: usize) -> &Row {
    &weights.as_chunks().0[index]
}

#[inline(always)]
fn row_mut(weights: &mut [f32], index: usize) -> &mut Row {
    &mut weights.as_chunks_mut().0[index]
}

impl Model for Trainee {
    const COUNTED: &str = "positions learned";
    const FACTORS: Factors = Factors { men: INPUTS / 64, width: HIDDEN };
    const PLAIN: usize = OUTPUT_BIASES + OUTPUTS - INPUTS * HIDDEN;
    const LEARNING_RATE: f32 = 0.003;
    const DECAY: f32 = 0.3;
    /// With this, neither 32 men's weights nor a unit times its output weight overflow 16 bits.
    const LIMIT: f32 = 0.99;

    type Trace = [View; 2];

    #[inline(always)]
    fn forward(weights: &[f32], sample: &Sample) -> (f32, [View; 2]) {
        let output = sample.men.output();
        let mut views = [const { View { inputs: [0; _], count: 0, units: [0.0; _] } }; 2];
        // Summed in lanes, since the compiler may not reorder one long sum to vectorise it.
        let mut lanes = [0.0; 16];
        for (side, view) in views.iter_mut().enumerate() {
            let mut units = *row(weights, BIASES);
            for input in sample.men.inputs(if side == 0 { sample.mover } else { !sample.mover }) {
                view.inputs[view.count] = input as u16;
                view.count += 1;
                add(&mut units, row(weights, input));
            }
            let mut terms = *row(weights, OUTPUT_ROWS + 2 * output + side);
            for at in 0..HIDDEN {
                view.units[at] = units[at].clamp(0.0, 1.0);
                terms[at] *= view.units[at] * view.units[at];
            }
            for chunk in terms.as_chunks::<16>().0 {
                add(&mut lanes, chunk);
            }
        }
        (lanes.iter().sum::<f32>() + weights[OUTPUT_BIASES + output], views)
    }

    #[inline(always)]
    fn backward(
        weights: &[f32],
        sample: &Sample,
        views: &[View; 2],
        slope: f32,
        gradient: &mut [f32],
    ) {
        let output = sample.men.output();
        gradient[OUTPUT_BIASES + output] += slope;
        for (side, view) in views.iter().enumerate() {
            let index = OUTPUT_ROWS + 2 * output + side;
            let (mut of_units, of_output) = (*row(weights, index), row_mut(gradient, index));
            for at in 0..HIDDEN {
                let unit = view.units[at];
                of_output[at] += slope * unit * unit;
                of_units[at] *= if unit < 1.0 { 2.0 * slope * unit } else { 0.0 };
            }
            add(row_mut(gradient, BIASES), &of_units);
            for &input in &view.inputs[..view.count] {
                add(row_mut(gradient, input.into()), &of_units);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use plyscale_search::nnue::{CENTIPAWNS_PER_LOGIT, Men, Nnue};
    use plyscale_search::{Evaluator, Position, WorkDone};

    use super::*;

    fn example(seed: u64) -> (Position, Sample, Vec<f32>) {
        let position = Position::new(
            "r3k2r/3p1p2/2n3q1/4P3/2p5/2N2B2/1P1P4/2KR3R b kq - 0 1".parse().unwrap(),
        );
        let board = position.board();
        let sample = Sample { men: Men::of(board), mover: board.side_to_move(), target: 0.5 };
        let parameters = Trainee::untrained(seed).iter().map(|parameter| parameter * 2.0).collect();
        (position, sample, parameters)
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (_, sample, parameters) = example(1);
        let mut weights = Trainee::weights(&parameters);
        let (logit, trace) = Trainee::forward(&weights, &sample);
        let mut gradient = vec![0.0; weights.len()];
        Trainee::backward(&weights, &sample, &trace, 1.0, &mut gradient);
        let mut random = fastrand::Rng::with_seed(1);
        let nudges: Vec<_> = weights.iter().map(|_| random.f32() * 1e-4).collect();
        add(&mut weights, &nudges);
        let predicted: f32 = gradient.iter().zip(&nudges).map(|(slope, nudge)| slope * nudge).sum();
        let change = Trainee::forward(&weights, &sample).0 - logit;
        assert!((change / predicted - 1.0).abs() < 0.03, "{change} against {predicted}");
    }

    #[test]
    fn the_quantised_network_scores_as_the_trained_one() {
        let mut greatest = 0;
        for seed in 1..=12 {
            let (position, sample, mut parameters) = example(seed);
            // Larger output weights, so that scores are far from zero and their rounding matters less.
            parameters[Trainee::FACTORS.parts() + HIDDEN..]
                .iter_mut()
                .for_each(|weight| *weight *= 20.0);
            let logit = Trainee::forward(&Trainee::weights(&parameters), &sample).0;
            let nnue = Nnue::new(Trainee::quantised(&parameters).into());
            let score = nnue.start().evaluate(&position, 0, &mut WorkDone::default()).0;
            let expected = (logit * CENTIPAWNS_PER_LOGIT as f32) as i32;
            assert!((score - expected).abs() < 50, "seed {seed}: {score} against {expected}");
            greatest = greatest.max(expected.abs());
        }
        assert!(greatest > 500, "{greatest}");
    }
}
