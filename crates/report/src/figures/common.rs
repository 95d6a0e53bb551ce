//! What the figures have in common: flags, subtitles, captions and the axis of workers.

use plyscale_results::stats::{Case, Estimate, MIN_POSITIONS_TO_RESAMPLE, RESAMPLES};

use crate::plot::{Axis, Point, Scale, Unit};
use crate::text;

/// More curves than this can't be told apart, nor more panels read.
pub const MAX_CURVES: usize = 26;
pub const MAX_PANELS: usize = 12;

/// Cuts `items` to `most`, and returns the caption's words on that.
pub fn keep_first<T>(items: &mut Vec<T>, most: usize) -> String {
    let total = items.len();
    items.truncate(most);
    match total > most {
        true => format!(
            " Only the first {most} of {total} series are drawn; figures.toml chooses others."
        ),
        false => String::new(),
    }
}

/// A warning for a point of `case`; `timed` if its value rests on a time.
pub fn flag(case: &Case, timed: bool) -> Option<&'static str> {
    let incomplete = case.summary.positions < case.series.positions.len();
    match (incomplete, timed && case.summary.too_short) {
        (true, true) => Some("some positions missing, and too short to time"),
        (true, false) => Some("some positions missing"),
        (false, true) => Some("too short to time well"),
        (false, false) => None,
    }
}

pub fn estimated(x: f64, estimate: Estimate) -> Point {
    Point { interval: estimate.interval, ..Point::new(x, estimate.value) }
}

/// What all of `cases` have in common, such as `bridges2 profile · pvs · depth 9 · 24 positions`.
pub fn subtitle<'a>(cases: impl Iterator<Item = &'a Case<'a>> + Clone) -> String {
    let each = |fact: &dyn Fn(&Case) -> String| text::distinct(cases.clone().map(fact));
    let shared = |fact: &dyn Fn(&Case) -> String| {
        let first = fact(cases.clone().next()?);
        cases.clone().all(|case| fact(case) == first).then_some(first)
    };
    let profiles = each(&|case| case.series.profile.iter().map(|p| p.name.as_str()).collect());
    let facts = [
        (!profiles.is_empty()).then(|| format!("{} profile", text::list(&profiles))),
        shared(&|case| case.series.algorithm.clone()),
        shared(&|case| text::limits(case.point.limits)),
        shared(&|case| text::counted(case.series.positions.len(), "position")),
    ];
    text::dotted(facts.into_iter().flatten())
}

/// A caption's sentence on where the intervals of `estimates` come from.
pub fn resampled(estimates: impl Iterator<Item = Estimate>) -> String {
    let ways = estimates.filter_map(|estimate| {
        Some(match (estimate.interval, estimate.resampled_positions, estimate.resampled_repeats) {
            (None, ..) => String::from("none"),
            (_, true, true) => "the positions, in pairs, and the whole repeats of each side".into(),
            (_, true, false) => {
                "the positions, in pairs (one repeat shows no noise between runs)".into()
            }
            (_, false, true) => {
                "the whole repeats of each side, so they hold for these positions only".into()
            }
            (_, false, false) => return None,
        })
    });
    let mut ways = text::distinct(ways);
    let lacking = ways.iter().position(|way| way == "none").map(|index| ways.remove(index));
    let found = (!ways.is_empty()).then(|| {
        let (count, ways) = (text::whole(RESAMPLES as u64), ways.join("; or of "));
        format!("Intervals are 95% bootstrap intervals, from {count} resamples of {ways}.")
    });
    let lacking = lacking.map(|_| {
        format!("One repeat of fewer than {MIN_POSITIONS_TO_RESAMPLE} positions gives no interval.")
    });
    [found, lacking].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The distinct worker counts of some points, in order.
pub fn worker_counts<'a>(points: impl Iterator<Item = &'a Point>) -> Vec<f64> {
    let mut counts: Vec<f64> = points.map(|point| point.x).collect();
    counts.sort_by(f64::total_cmp);
    counts.dedup();
    counts
}

/// Logarithmic if the counts grow by factors, and linear if by steps.
pub fn workers_axis(counts: &[f64]) -> Axis {
    let span = counts.last().zip(counts.first()).map_or(1.0, |(last, first)| last / first);
    let middle =
        counts.get(counts.len() / 2).zip(counts.last()).map_or(1.0, |(mid, last)| mid / last);
    let by_factors = span >= 8.0 && (middle <= 0.3 || counts.len() <= 4);
    Axis::new("Workers", if by_factors { Scale::Log2 } else { Scale::Linear }, Unit::Whole)
}

/// Logarithmic if the `values` other than zero span more than a factor of ten, and otherwise from zero.
pub fn cost_axis(label: &str, unit: Unit, values: impl Iterator<Item = f64>) -> Axis {
    let (low, high) = values
        .filter(|&value| value != 0.0)
        .fold((f64::MAX, 0f64), |(low, high), v| (low.min(v), high.max(v)));
    match low > 0.0 && high > 10.0 * low {
        true => Axis::new(label, Scale::Log10, unit),
        false => Axis::from_zero(label, unit),
    }
}
