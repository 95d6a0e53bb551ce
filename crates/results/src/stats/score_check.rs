//! Compares exact scores with the serial ones again. A report may be built from rows that cluster
//! jobs left and nothing has checked yet, and it must not vouch for those unseen.

use super::study::MAX_INCIDENTS;
use super::{Incident, Measure, Study};
use crate::{Row, Status};

impl Study<'_> {
    /// Turns each `ok` row of a case whose score isn't its baseline's into a mismatch.
    pub(super) fn check_scores(&mut self, curve: usize, index: usize) {
        let case = &self.curves[curve].cases[index];
        let baseline = self.baseline(case).filter(|&b| case.series.exact && !std::ptr::eq(b, case));
        let Some((ours, theirs)) = baseline.and_then(|baseline| case.paired(baseline)) else {
            return;
        };
        let (mut confirmed, mut wrong, mut incidents) = (0, Vec::new(), Vec::new());
        for (repeats, serial) in ours.0.iter().zip(&theirs.0) {
            let Some(expected) = serial[0].get(Measure::Score) else { continue };
            for (sample, score) in repeats.iter().filter_map(|s| Some((s, s.get(Measure::Score)?)))
            {
                if score == expected {
                    confirmed += 1;
                    continue;
                }
                wrong.push((sample.position, sample.repeat));
                if self.incidents.len() + incidents.len() < MAX_INCIDENTS {
                    let row = Row {
                        workers: case.point.workers,
                        position: self.positions[sample.position as usize].id.clone(),
                        repeat: sample.repeat,
                        status: Status::Mismatch,
                        error: format!("score {score}, but the serial search has {expected}"),
                        ..Row::default()
                    };
                    incidents.push(Incident { curve, row });
                }
            }
        }
        self.incidents.extend(incidents);
        let case = &mut self.curves[curve].cases[index];
        case.scores_confirmed = confirmed;
        case.mismatches += wrong.len();
        case.searches.remove(&wrong);
    }
}
