//! Finds serial series that differ from one of them in a single switch.

use std::cmp::Reverse;

use super::Curve;

/// Every pair is tried, again for each ablation found.
const MAX_SERIES: usize = 200;

/// A reference, and the series that change one thing about it. Both are indices into the curves given.
#[derive(Clone, Debug, PartialEq)]
pub struct Ablation {
    pub reference: usize,
    /// Each with its change, as `key=value`.
    pub changes: Vec<(usize, String)>,
}

impl Ablation {
    /// The series with the most such neighbours is the reference; of equals, the one nearest the
    /// defaults. Then the same again among the series that are left.
    pub fn find(curves: &[&Curve]) -> Vec<Ablation> {
        let searched = |curve: &Curve| curve.case(1).is_some_and(|case| case.searches.count() > 0);
        let mut left: Vec<usize> = (0..curves.len()).collect();
        left.retain(|&index| curves[index].is_serial() && searched(curves[index]));
        left.truncate(MAX_SERIES);
        let mut found = Vec::new();
        loop {
            let around = |&reference: &usize| {
                let change =
                    |&other: &usize| Some((other, change(curves[reference], curves[other])?));
                Ablation { reference, changes: left.iter().filter_map(change).collect() }
            };
            let best = left.iter().map(around).min_by_key(|ablation| {
                let chosen = curves[ablation.reference].series.chosen_options.len();
                (Reverse(ablation.changes.len()), chosen)
            });
            let Some(best) = best.filter(|best| !best.changes.is_empty()) else { return found };
            left.retain(|&i| {
                i != best.reference && best.changes.iter().all(|change| change.0 != i)
            });
            found.push(best);
        }
    }
}

fn change(reference: &Curve, other: &Curve) -> Option<String> {
    let (from, to) = (reference.series, other.series);
    let alike = reference.folder == other.folder
        && !to.automatic
        && (&from.algorithm, from.source, &from.profile) == (&to.algorithm, to.source, &to.profile)
        && reference.case(1)?.point.limits == other.case(1)?.point.limits
        && from.positions == to.positions;
    if !alike {
        return None;
    }
    if from.eval != to.eval {
        // An evaluator brings options of its own, so only what the user chose can be compared.
        return (from.chosen_options == to.chosen_options).then(|| format!("eval={}", to.eval));
    }
    let mut changed =
        to.options.iter().filter(|&(key, value)| from.options.get(key) != Some(value));
    let (key, value) = changed.next()?;
    changed.next().is_none().then(|| format!("{key}={value}"))
}
