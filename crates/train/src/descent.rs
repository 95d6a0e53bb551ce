//! Fitting a model to samples by AdamW (Loshchilov and Hutter, 2019) on the squared error in expected points.

use std::ops::Range;

use plyscale_search::nnue::Vectors;
use rayon::prelude::*;

use crate::factors::{Factors, add};
use crate::samples::{Sample, sigmoid};

const BATCH: usize = 8192;
/// A batch is always cut into this many, so that the sums don't depend on the threads.
const SHARDS: usize = 4;
const MOMENTUM: f32 = 0.9;
const SCALE_MEMORY: f32 = 0.99;

/// Its weights are those of its [`Factors`] and then [`Model::PLAIN`] others.
pub(crate) trait Model {
    /// What its progress is said to count.
    const COUNTED: &str = "positions fitted";
    const FACTORS: Factors;
    const PLAIN: usize;
    const LEARNING_RATE: f32;
    /// How hard the parts for single squares, and the plain weights, are pulled to zero.
    const DECAY: f32;
    const PLAIN_DECAY: f32 = 0.0;
    /// No parameter grows past this size.
    const LIMIT: f32;
    const PARAMETERS: usize = Self::FACTORS.parts() + Self::PLAIN;

    /// What [`Model::backward`] needs to know.
    type Trace;

    /// The mover's log-odds.
    fn forward(weights: &[f32], sample: &Sample) -> (f32, Self::Trace);

    /// Adds `slope` times the derivative of the log-odds to `gradient`.
    fn backward(
        weights: &[f32],
        sample: &Sample,
        trace: &Self::Trace,
        slope: f32,
        gradient: &mut [f32],
    );

    #[inline(always)]
    fn weights(parameters: &[f32]) -> Vec<f32> {
        let mut weights = Vec::with_capacity(Self::FACTORS.weights() + Self::PLAIN);
        Self::FACTORS.compose(parameters, &mut weights);
        weights.extend(&parameters[Self::FACTORS.parts()..]);
        weights
    }
}

/// The mean squared error, or `None` with no samples.
pub(crate) fn error<M: Model>(parameters: &[f32], samples: &[Sample]) -> Option<f64> {
    let weights = M::weights(parameters);
    let squares = samples
        .iter()
        .map(|sample| f64::from(sigmoid(M::forward(&weights, sample).0) - sample.target).powi(2));
    (!samples.is_empty()).then(|| squares.sum::<f64>() / samples.len() as f64)
}

/// One pass over the samples in a random order. The learning rate falls to zero over a course of
/// such passes, of which this is the given `stretch` within 0..1.
pub(crate) fn epoch<M: Model>(
    parameters: &mut [f32],
    samples: &mut [Sample],
    stretch: Range<f32>,
    seed: u64,
    on_batch: impl Fn(usize),
) {
    fastrand::Rng::with_seed(seed).shuffle(samples);
    let mut moments = vec![(0.0, 0.0); parameters.len()];
    let mut shards = vec![vec![0.0; M::FACTORS.weights() + M::PLAIN]; SHARDS];
    let (vectors, batches) = (Vectors::widest(), samples.len().div_ceil(BATCH));
    for (step, batch) in samples.chunks(BATCH).enumerate() {
        let weights = M::weights(parameters);
        shards.par_iter_mut().enumerate().for_each(|(shard, gradient)| {
            let share = &batch[batch.len() * shard / SHARDS..batch.len() * (shard + 1) / SHARDS];
            vectors.run(
                #[inline(always)]
                || differentiate::<M>(&weights, share, gradient),
            );
        });
        let progress = stretch.start + (stretch.end - stretch.start) * step as f32 / batches as f32;
        let rate = M::LEARNING_RATE * (1.0 - progress);
        vectors.run(
            #[inline(always)]
            || descend::<M>(parameters, &mut moments, &mut shards, rate, step),
        );
        on_batch(step * BATCH + batch.len());
    }
}

#[inline(always)]
fn differentiate<M: Model>(weights: &[f32], samples: &[Sample], gradient: &mut [f32]) {
    gradient.fill(0.0);
    for sample in samples {
        let (logit, trace) = M::forward(weights, sample);
        let points = sigmoid(logit);
        let slope = (points - sample.target) * points * (1.0 - points);
        M::backward(weights, sample, &trace, slope, gradient);
    }
}

#[inline(always)]
fn descend<M: Model>(
    parameters: &mut [f32],
    moments: &mut [(f32, f32)],
    shards: &mut [Vec<f32>],
    rate: f32,
    step: usize,
) {
    let (total, others) = shards.split_first_mut().expect("there are shards");
    others.iter().for_each(|shard| add(total, shard));
    let mut gradient = vec![0.0; M::FACTORS.parts()];
    M::FACTORS.spread(total, &mut gradient);
    gradient.extend(&total[M::FACTORS.weights()..]);

    for (range, decay) in
        [(0..M::FACTORS.weights(), M::DECAY), (M::FACTORS.parts()..M::PARAMETERS, M::PLAIN_DECAY)]
    {
        parameters[range].iter_mut().for_each(|parameter| *parameter *= 1.0 - rate * decay);
    }
    let age = |memory: f32| 1.0 - memory.powi(step as i32 + 1);
    let stride = rate * age(SCALE_MEMORY).sqrt() / age(MOMENTUM);
    for ((parameter, (mean, square)), slope) in parameters.iter_mut().zip(moments).zip(gradient) {
        // The floors keep unused weights out of subnormal numbers, which are very slow.
        *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope + 1e-20;
        *square = SCALE_MEMORY * *square + (1.0 - SCALE_MEMORY) * slope * slope + 1e-10;
        *parameter = (*parameter - stride * *mean / square.sqrt()).clamp(-M::LIMIT, M::LIMIT);
    }
}
