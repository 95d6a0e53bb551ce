//! Reads folders into series of summarised cases, in one pass over the rows.

use std::collections::HashMap;

use super::{Searches, Summary};
use crate::{Error, Family, Folder, Limits, Point, Position, Series, Status};

/// How many rows that aren't `ok` are kept whole, for each status.
pub(super) const MAX_INCIDENTS: usize = 100;

/// One or more folders, summarised. Each series keeps the baseline of its own folder.
#[derive(Debug)]
pub struct Study<'a> {
    pub folders: &'a [Folder],
    /// Folders share a position if its id and board are the same in both.
    pub positions: Vec<&'a Position>,
    pub curves: Vec<Curve<'a>>,
    /// The first few rows of each status other than `ok`.
    pub incidents: Vec<Incident>,
    /// Rows left out because the manifest doesn't plan them, or an earlier row has their place.
    pub stray_rows: usize,
}

/// A series with its results.
#[derive(Debug)]
pub struct Curve<'a> {
    /// An index into [`Study::folders`].
    pub folder: usize,
    pub series: &'a Series,
    /// By rising worker count.
    pub cases: Vec<Case<'a>>,
}

/// A series at one worker count.
#[derive(Debug)]
pub struct Case<'a> {
    pub series: &'a Series,
    pub point: &'a Point,
    pub searches: Searches,
    pub summary: Summary,
    /// Rows whose score differs from the serial search's.
    pub mismatches: usize,
    /// Rows whose score was found equal to it.
    pub scores_confirmed: usize,
    /// Rows that failed or ran out of time.
    pub failures: usize,
    /// The baseline's indices, among the curves and then among that curve's cases.
    baseline: Option<(usize, usize)>,
}

/// A row that isn't `ok`.
#[derive(Debug)]
pub struct Incident {
    /// An index into [`Study::curves`].
    pub curve: usize,
    pub row: crate::Row,
}

impl<'a> Study<'a> {
    pub fn read(folders: &'a [Folder]) -> Result<Self, Error> {
        let (positions, curves, incidents) = (Vec::new(), Vec::new(), Vec::new());
        let mut study = Study { folders, positions, curves, incidents, stray_rows: 0 };
        let mut known = HashMap::new();
        for (index, folder) in folders.iter().enumerate() {
            let positions = folder.manifest().positions.iter().map(|position| {
                let number = known.entry((&position.id, &position.fen)).or_insert_with(|| {
                    study.positions.push(position);
                    study.positions.len() as u32 - 1
                });
                (position.id.as_str(), *number)
            });
            let positions = positions.collect();
            study.read_folder(index, &positions)?;
        }
        let budgeted = study.cases().filter(|case| case.has_budget());
        let settled = budgeted.flat_map(|case| case.searches.settled()).collect();
        for curve in 0..study.curves.len() {
            for index in 0..study.curves[curve].cases.len() {
                study.check_scores(curve, index);
                let case = &study.curves[curve].cases[index];
                study.curves[curve].cases[index].summary =
                    Summary::new(case, study.baseline(case), &settled);
            }
        }
        Ok(study)
    }

    fn read_folder(&mut self, folder: usize, positions: &HashMap<&str, u32>) -> Result<(), Error> {
        let all_series = &self.folders[folder].manifest().series;
        let first = self.curves.len();
        let mut places = HashMap::new();
        for (curve, series) in (first..).zip(all_series) {
            let cases = series.points.iter().enumerate();
            let cases = cases.map(|(case, point)| (point.workers, (curve, case)));
            places.insert(series.name.as_str(), cases.collect::<HashMap<_, _>>());
        }
        let place = |series: &str, workers| places.get(series)?.get(&workers).copied();
        self.curves.extend(all_series.iter().map(|series| {
            let cases = series.points.iter().map(|point| Case {
                series,
                point,
                searches: Searches::default(),
                summary: Summary::default(),
                mismatches: 0,
                scores_confirmed: 0,
                failures: 0,
                baseline: place(&point.baseline, 1),
            });
            Curve { folder, series, cases: cases.collect() }
        }));

        let mut kept = HashMap::new();
        self.folders[folder].for_each_row(|row| {
            let position = positions.get(row.position.as_str());
            let Some(((curve, case), &position)) = place(&row.series, row.workers).zip(position)
            else {
                self.stray_rows += 1;
                return;
            };
            let case = &mut self.curves[curve].cases[case];
            match row.status {
                _ if row.source != case.series.source => return self.stray_rows += 1,
                Status::Ok => return case.searches.add(position, row),
                Status::Mismatch => case.mismatches += 1,
                Status::Failed | Status::Timeout => case.failures += 1,
            }
            let count = kept.entry(row.status).or_insert(0);
            *count += 1;
            if *count <= MAX_INCIDENTS {
                self.incidents.push(Incident { curve, row });
            }
        })?;
        let cases = self.curves[first..].iter_mut().flat_map(|curve| &mut curve.cases);
        self.stray_rows += cases.map(|case| case.searches.finish()).sum::<usize>();
        Ok(())
    }

    /// What `case` takes its speedup against. That of a serial series is itself.
    pub fn baseline(&self, case: &Case) -> Option<&Case<'a>> {
        case.baseline.map(|(curve, case)| &self.curves[curve].cases[case])
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case<'a>> {
        self.curves.iter().flat_map(|curve| &curve.cases)
    }

    /// Each position's own speedup, by its index in [`Study::positions`].
    pub fn speedups_by_position(&self, case: &Case) -> Vec<(u32, f64)> {
        let speedups = || {
            case.summary.speedup?;
            let (ours, theirs) = case.paired(self.baseline(case)?)?;
            let times = |side: &super::Selection| side.medians(super::Measure::Seconds);
            let ratios = times(&theirs)?.into_iter().zip(times(&ours)?).map(|(a, b)| a / b);
            Some(ours.positions().zip(ratios).filter(|(_, s)| s.is_finite() && *s > 0.0).collect())
        };
        speedups().unwrap_or_default()
    }
}

impl<'a> Curve<'a> {
    pub fn is_serial(&self) -> bool {
        self.series.family == Family::Serial
    }

    pub fn case(&self, workers: usize) -> Option<&Case<'a>> {
        self.cases.iter().find(|case| case.point.workers == workers)
    }

    /// The limits at its fewest workers.
    pub fn first_limits(&self) -> Option<Limits> {
        self.cases.first().map(|case| case.point.limits)
    }

    /// Whether both search the same way, whatever their sources, limits and worker counts.
    pub fn searches_like(&self, other: &Curve) -> bool {
        let (a, b) = (self.series, other.series);
        // Some options exist only in a simulation, or only in a later release.
        let agree =
            |(key, value): (&String, &String)| b.options.get(key).is_none_or(|v| v == value);
        (&a.algorithm, &a.eval, &a.variant) == (&b.algorithm, &b.eval, &b.variant)
            && a.options.iter().all(agree)
            && (a.source != b.source || a.chosen_options == b.chosen_options)
    }
}

impl Case<'_> {
    /// Whether time or nodes can end its searches, so that their depth is a result.
    pub fn has_budget(&self) -> bool {
        self.point.limits.movetime_ms.or(self.point.limits.nodes).is_some()
    }

    /// How many rows the manifest plans.
    pub fn planned(&self) -> usize {
        self.series.positions.len() * self.series.repeats as usize
    }
}
