//! Finds serial series that differ from one of them in a single switch.

use std::cmp::Reverse;

use super::Curve;
use crate::Series;

/// Every pair is tried.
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
        let serial = (0..curves.len()).filter(|&i| curves[i].is_serial() && searched(curves[i]));
        let serial: Vec<usize> = serial.take(MAX_SERIES).collect();
        let around = |&reference: &usize| {
            let change = |&other: &usize| Some((other, change(curves[reference], curves[other])?));
            Ablation { reference, changes: serial.iter().filter_map(change).collect() }
        };
        let mut candidates: Vec<Ablation> = serial.iter().map(around).collect();
        let rank = |ablation: &&Ablation| {
            let chosen = curves[ablation.reference].series.chosen_options.len();
            (Reverse(ablation.changes.len()), chosen)
        };
        let mut found = Vec::new();
        while let Some(best) =
            candidates.iter().filter(|each| !each.changes.is_empty()).min_by_key(rank).cloned()
        {
            let is_free = |i: usize| i != best.reference && best.changes.iter().all(|c| c.0 != i);
            candidates.retain_mut(|each| {
                each.changes.retain(|change| is_free(change.0));
                is_free(each.reference)
            });
            found.push(best);
        }
        found
    }
}

fn change(reference: &Curve, other: &Curve) -> Option<String> {
    let (from, to) = (reference.series, other.series);
    let alike = reference.folder == other.folder
        && !to.automatic
        && (&from.algorithm, from.source, &from.profile) == (&to.algorithm, to.source, &to.profile)
        && reference.first_limits() == other.first_limits();
    // The positions come last, since there may be very many.
    alike.then(|| only_difference(from, to))?.filter(|_| from.positions == to.positions)
}

fn only_difference(from: &Series, to: &Series) -> Option<String> {
    if from.eval != to.eval {
        // An evaluator brings options of its own, so only what the user chose can be compared.
        return (from.chosen_options == to.chosen_options).then(|| format!("eval={}", to.eval));
    }
    let mut changed =
        to.options.iter().filter(|&(key, value)| from.options.get(key) != Some(value));
    let (key, value) = changed.next()?;
    changed.next().is_none().then(|| format!("{key}={value}"))
}
