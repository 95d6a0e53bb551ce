//! The list of series: how one joins it, and how each finds its baseline.

use std::collections::HashSet;

use plyscale_notation::Entry;
use plyscale_results::{Point, Series};

use super::expand::Draft;
use super::names::{self, uniform_limits};
use crate::machine::sha256;

/// What would make rows of `a` and `b` unlike, if anything.
pub fn unlikeness(a: &Series, b: &Series) -> Option<&'static str> {
    let clash =
        |point: &Point| b.point(point.workers).is_some_and(|other| other.limits != point.limits);
    let both_uniform = uniform_limits(a).zip(uniform_limits(b));
    unlike_search(a, b)
        .or((a.points.iter().any(clash) || both_uniform.is_some_and(|(a, b)| a != b))
            .then_some("limit"))
        .or_else(|| unlike_contest(a, b))
}

fn unlike_contest(a: &Series, b: &Series) -> Option<&'static str> {
    let (a, b) = a.contest.as_ref().zip(b.contest.as_ref())?;
    let differences = [
        (unlikeness(&a.opponent, &b.opponent).is_some(), "opponent"),
        (a.adjudicate != b.adjudicate, "rule on adjudication"),
        (a.margin_ms != b.margin_ms, "margin"),
    ];
    differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
}

fn unlike_search(a: &Series, b: &Series) -> Option<&'static str> {
    let differences = [
        (a.algorithm != b.algorithm, "algorithm"),
        (a.eval != b.eval, "evaluator"),
        (a.variant != b.variant, "variant"),
        (a.chosen_options != b.chosen_options, "set of options"),
        (a.files != b.files, "version of a file that its options name"),
        (a.source != b.source, "source"),
        (a.profile != b.profile, "machine profile"),
    ];
    differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
}

/// Grows `series` to cover the worker counts, repeats and positions of a like one.
pub fn absorb(series: &mut Series, other: &Series, suite: &[Entry]) {
    for point in &other.points {
        match series.points.binary_search_by_key(&point.workers, |point| point.workers) {
            Ok(index) => {
                series.points[index] = Point {
                    timeline: point.timeline | series.points[index].timeline,
                    ..point.clone()
                }
            }
            Err(index) => series.points.insert(index, point.clone()),
        }
    }
    series.repeats = series.repeats.max(other.repeats);
    series.automatic &= other.automatic;
    series.contest.clone_from(&other.contest);
    if other.labelled {
        (series.label, series.labelled) = (other.label.clone(), true);
    }
    if series.positions != other.positions {
        let either: HashSet<_> = series.positions.iter().chain(&other.positions).collect();
        series.positions =
            suite.iter().map(|entry| &entry.id).filter(|id| either.contains(id)).cloned().collect();
    }
}

pub struct Roster<'a> {
    pub series: Vec<Series>,
    pub suite: &'a [Entry],
}

impl Roster<'_> {
    /// Adds the series or merges it with its twin, and returns the name it goes by.
    pub fn add(&mut self, mut series: Series) -> Result<String, String> {
        let taken = |name: &str| self.series.iter().find(|other| other.name == name);
        if let Some(what) = taken(&series.name).and_then(|other| unlikeness(other, &series)) {
            if series.named {
                return Err(format!(
                    "another series is named `{}` too, and has another {what}",
                    series.name
                ));
            }
            // Two engines or profiles with one file name, or two tables of depths.
            let limits: Vec<_> = series.points.iter().map(|point| point.limits).collect();
            let settings = (
                &series.chosen_options,
                &series.profile,
                uniform_limits(&series).is_none().then_some(limits),
            );
            let mut bytes = serde_json::to_vec(&settings).expect("it is JSON");
            if let Some(contest) = &series.contest {
                let (opponent, rules) =
                    (&contest.opponent, (contest.adjudicate, contest.margin_ms));
                bytes.extend(
                    serde_json::to_vec(&(&opponent.chosen_options, &opponent.profile, rules))
                        .expect("it is JSON"),
                );
            }
            series.name += &format!("-{}", &sha256(&bytes)[..6]);
        }
        let name = series.name.clone();
        match self.series.iter_mut().find(|other| other.name == name) {
            Some(twin) => absorb(twin, &series, self.suite),
            None => self.series.push(series),
        }
        Ok(name)
    }

    /// Gives each point of an added series its baseline. Like series share one.
    pub fn add_baselines(&mut self, draft: &Draft) -> Result<(), String> {
        let Draft { series, baseline } = draft;
        let mut found = None;
        for point in &series.points {
            let name = match found.take() {
                Some((limits, name)) if limits == point.limits => name,
                _ => self.baseline_for(series, baseline, point)?,
            };
            let added = self
                .series
                .iter_mut()
                .find(|added| added.name == series.name)
                .expect("it was added");
            let index = added
                .points
                .binary_search_by_key(&point.workers, |point| point.workers)
                .expect("it was added");
            added.points[index].baseline = name.clone();
            found = Some((point.limits, name));
        }
        Ok(())
    }

    fn baseline_for(
        &mut self,
        series: &Series,
        search: &Series,
        point: &Point,
    ) -> Result<String, String> {
        let mut baseline = Series {
            automatic: true,
            repeats: series.repeats,
            positions: series.positions.clone(),
            points: vec![Point {
                workers: 1,
                ranks: 1,
                threads: 1,
                limits: point.limits,
                ..Point::default()
            }],
            ..search.clone()
        };
        let serves = |other: &&Series| {
            let limits = other.point(1).map(|point| point.limits).or(uniform_limits(other));
            unlike_search(other, search).is_none() && limits == Some(point.limits)
        };
        // A serial search or an outside engine is its own baseline, even where a twin stands before it.
        let own = self.series.iter().filter(|other| other.name == series.name);
        let existing = own.chain(&self.series).find(serves);
        baseline.name =
            existing.map_or_else(|| names::automatic(&baseline), |other| other.name.clone());
        let name = self.add(baseline)?;
        let added = self.series.iter_mut().find(|added| added.name == name).expect("it was added");
        added.points[0].baseline = name.clone();
        Ok(name)
    }
}
