//! A 95% interval for the ratio of two totals.
//!
//! Two things vary. Positions differ, so they are resampled in pairs. And a repeat is one process
//! that searches every position, so its luck is common to them all and resampling positions can't
//! see it: whole repeats are resampled too, on each side apart. Noise in single searches would
//! then count twice, so it is taken out of the repeats' effects (Menzel, "Bootstrap with
//! cluster-dependence in two or more dimensions", 2021). A percentile interval is too narrow for
//! small samples, so it is widened by Student's t over the normal quantile (Hesterberg, "What
//! teachers should know about the bootstrap", 2015), with Satterthwaite's degrees of freedom.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{Measure, Selection};

pub const RESAMPLES: usize = 1000;
/// Fewer positions than this say too little about others.
pub const MIN_POSITIONS_TO_RESAMPLE: usize = 5;
/// More positions or repeats than these are pooled into as many groups, which bounds the work.
const MAX_POSITION_GROUPS: usize = 256;
const MAX_REPEAT_GROUPS: usize = 25;
/// Fixed, so that the same rows always give the same report.
const SEED: u64 = 1;
/// The normal distribution's 97.5% point.
pub(super) const NORMAL_QUANTILE: f64 = 1.959_964;

/// What an interval is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// Positions like these.
    Positions,
    /// These very positions: it holds only the noise from run to run, if there are repeats to show it.
    Noise,
}

/// A ratio, with its 95% interval if there was anything to resample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    pub resampled_positions: bool,
    pub resampled_repeats: bool,
}

impl Estimate {
    /// Anything over itself.
    pub(super) const ONE: Estimate = Estimate {
        value: 1.0,
        interval: Some((1.0, 1.0)),
        resampled_positions: false,
        resampled_repeats: false,
    };

    /// The total of `measure` in `top` over that in `bottom`, which must hold the same positions.
    pub fn ratio(
        top: &Selection,
        bottom: &Selection,
        measure: Measure,
        scope: Scope,
    ) -> Option<Self> {
        let (tops, bottoms) = (top.medians(measure)?, bottom.medians(measure)?);
        let value = tops.iter().sum::<f64>() / bottoms.iter().sum::<f64>();
        if !value.is_finite() || value <= 0.0 {
            return None;
        }
        let repeated = top.repeats() > 1 && bottom.repeats() > 1;
        let by_position =
            tops.len() >= MIN_POSITIONS_TO_RESAMPLE && (scope == Scope::Positions || !repeated);

        let mut rng = Rng::with_seed(SEED);
        let mut parts = Vec::new();
        if by_position {
            parts.push(resample_positions(&tops, &bottoms, &mut rng));
        }
        for (side, medians, sign) in [(top, &tops, 1.0), (bottom, &bottoms, -1.0)] {
            if repeated || by_position {
                let effects = repeat_effects(side, medians, measure, by_position);
                parts.extend(resample_repeats(&effects, sign, &mut rng));
            }
        }
        let interval = combine(&parts).map(|(low, high)| (value * low.exp(), value * high.exp()));
        Some(Estimate {
            value,
            interval: interval.filter(|(low, high)| *low > 0.0 && high.is_finite()),
            resampled_positions: by_position,
            resampled_repeats: parts.len() > usize::from(by_position),
        })
    }
}

/// One source of variation: how far it moved the ratio's logarithm in each resample.
struct Part {
    shifts: Vec<f64>,
    freedom: f64,
}

fn resample_positions(tops: &[f64], bottoms: &[f64], rng: &mut Rng) -> Part {
    let count = tops.len().min(MAX_POSITION_GROUPS);
    let (top_total, bottom_total) = (tops.iter().sum::<f64>(), bottoms.iter().sum::<f64>());
    let mut shares = vec![(0.0, 0.0); count];
    for (index, (top, bottom)) in tops.iter().zip(bottoms).enumerate() {
        shares[index % count].0 += top / top_total;
        shares[index % count].1 += bottom / bottom_total;
    }
    // A few long searches can make up most of a total: this is Kish's effective sample size.
    let effective = 1.0 / shares.iter().map(|(a, b)| ((a + b) / 2.0).powi(2)).sum::<f64>();
    let freedom = effective.max(MIN_POSITIONS_TO_RESAMPLE as f64) - 1.0;
    let unbias = (1.0 + 1.0 / freedom).sqrt();
    let shifts = (0..RESAMPLES).map(|_| {
        let drawn = (0..count).map(|_| shares[rng.usize(..count)]);
        let (top, bottom) = drawn.fold((0.0, 0.0), |sum, share| (sum.0 + share.0, sum.1 + share.1));
        if top > 0.0 && bottom > 0.0 { unbias * f64::ln(top / bottom) } else { 0.0 }
    });
    Part { shifts: shifts.collect(), freedom }
}

/// How much slower than usual each repeat was, as a logarithm. With `common_only`, just the part
/// that its searches have in common.
fn repeat_effects(
    side: &Selection,
    medians: &[f64],
    measure: Measure,
    common_only: bool,
) -> Vec<f64> {
    let deviations = || {
        side.0.iter().zip(medians).filter(|(_, median)| **median > 0.0).flat_map(
            |(repeats, &median)| {
                repeats.iter().filter_map(move |sample| {
                    let value = sample.get(measure).filter(|&value| value > 0.0)?;
                    Some((sample.repeat, median, (value / median).ln()))
                })
            },
        )
    };
    let mut sums = BTreeMap::<u32, [f64; 3]>::new();
    for (repeat, weight, deviation) in deviations() {
        let [weights, squares, sum] = sums.entry(repeat).or_default();
        *weights += weight;
        *squares += weight * weight;
        *sum += weight * deviation;
    }
    let effect = |[weights, _, sum]: &[f64; 3]| sum / weights;
    let mut effects: Vec<f64> = sums.values().map(effect).collect();
    if common_only && effects.len() > 1 {
        // The variance that the effects would have from the noise of single searches alone.
        let (mut scatter, mut expected) = (0.0, 0.0);
        for (repeat, weight, deviation) in deviations() {
            let sums = &sums[&repeat];
            let (share, concentration) = (weight / sums[0], sums[1] / (sums[0] * sums[0]));
            scatter += (share * (deviation - effect(sums))).powi(2);
            expected += share * share * (1.0 - 2.0 * share + concentration) / concentration;
        }
        let by_chance = if expected > 0.0 { scatter / expected } else { 0.0 };
        let kept = (1.0 - by_chance / variance(&effects)).max(0.0).sqrt();
        effects.iter_mut().for_each(|effect| *effect *= kept);
    }
    effects
}

fn resample_repeats(effects: &[f64], sign: f64, rng: &mut Rng) -> Option<Part> {
    let count = effects.len().min(MAX_REPEAT_GROUPS);
    if count < 2 {
        return None;
    }
    let group = |first| effects.iter().copied().skip(first).step_by(count).collect::<Vec<f64>>();
    let groups: Vec<f64> = (0..count).map(|first| median(&mut group(first))).collect();
    // A resampled median varies more than a real one and a resampled mean less, so the shifts
    // take their shape from medians and their size from the variance of a median.
    let mut drawn = vec![0.0; count];
    let centre = median(&mut groups.clone());
    let mut shifts: Vec<f64> = (0..RESAMPLES)
        .map(|_| {
            drawn.fill_with(|| groups[rng.usize(..count)]);
            median(&mut drawn) - centre
        })
        .collect();
    let wanted = variance(&groups) / count as f64 * if count > 2 { 1.35 } else { 1.0 };
    let scale = sign * (wanted / variance(&shifts).max(f64::MIN_POSITIVE)).sqrt().min(2.0);
    shifts.iter_mut().for_each(|shift| *shift *= scale);
    Some(Part { shifts, freedom: count as f64 - 1.0 })
}

/// The widened 2.5% and 97.5% points of the parts' summed shifts.
fn combine(parts: &[Part]) -> Option<(f64, f64)> {
    parts.first()?;
    let variances: Vec<f64> = parts.iter().map(|part| variance(&part.shifts)).collect();
    let spread: f64 = parts.iter().zip(&variances).map(|(part, v)| v * v / part.freedom).sum();
    if spread == 0.0 {
        return Some((0.0, 0.0));
    }
    let widen = student_quantile(variances.iter().sum::<f64>().powi(2) / spread) / NORMAL_QUANTILE;
    let summed = (0..RESAMPLES).map(|draw| parts.iter().map(|part| part.shifts[draw]).sum());
    let mut shifts: Vec<f64> = summed.collect();
    let (low, high) = (quantile(&mut shifts, 0.025), quantile(&mut shifts, 0.975));
    Some((widen * low.min(0.0), widen * high.max(0.0)))
}

/// Student's 97.5% point, by Abramowitz and Stegun 26.7.5, with a last term that makes it right at 1.
fn student_quantile(freedom: f64) -> f64 {
    let terms = [NORMAL_QUANTILE, 2.372_271, 2.822_499, 2.555_85, 1.589_534, 1.406];
    terms.iter().rev().fold(0.0, |sum, term| sum / freedom + term)
}

fn variance(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() - 1) as f64
}

pub(super) fn median(values: &mut [f64]) -> f64 {
    quantile(values, 0.5)
}

/// Interpolates between neighbours. Reorders `values`, which must not be empty.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    let rank = share * (values.len() - 1) as f64;
    let (_, &mut below, above) = values.select_nth_unstable_by(rank as usize, f64::total_cmp);
    let next = above.iter().copied().reduce(f64::min).unwrap_or(below);
    below + rank.fract() * (next - below)
}

#[cfg(test)]
mod tests;
