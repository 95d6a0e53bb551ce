//! The simulator against the real thing.

use super::{Case, Measure, Study};
use crate::Source;

/// Simulated over measured, less 1, on the positions that both and their baselines finished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SimulatorError {
    pub positions: usize,
    pub measured_speedup: f64,
    pub simulated_speedup: f64,
    pub speedup: f64,
    pub node_ratio: f64,
    pub seconds: f64,
}

impl Study<'_> {
    /// `None` unless both have a speedup at the same worker count and limits.
    pub fn simulator_error(&self, simulated: &Case, measured: &Case) -> Option<SimulatorError> {
        let alike = (simulated.series.source, measured.series.source)
            == (Source::Simulated, Source::Measured)
            && simulated.point.workers == measured.point.workers
            && simulated.point.limits == measured.point.limits;
        simulated.summary.speedup.and(measured.summary.speedup).filter(|_| alike)?;
        let model = simulated.paired(self.baseline(simulated)?)?;
        let real = measured.paired(self.baseline(measured)?)?;
        let common = model.0.clone().within(&real.0);
        let [model, real] = [model, real].map(|(ours, baseline)| {
            let (ours, baseline) = (ours.within(&common), baseline.within(&common));
            let seconds = ours.total(Measure::Seconds)?;
            let node_ratio = ours.total(Measure::Nodes)? / baseline.total(Measure::Nodes)?;
            Some([baseline.total(Measure::Seconds)? / seconds, node_ratio, seconds])
        });
        let (model, real) = (model?, real?);
        let errors = [0, 1, 2].map(|figure| model[figure] / real[figure] - 1.0);
        errors.iter().all(|error| error.is_finite()).then_some(SimulatorError {
            positions: common.positions().len(),
            measured_speedup: real[0],
            simulated_speedup: model[0],
            speedup: errors[0],
            node_ratio: errors[1],
            seconds: errors[2],
        })
    }
}
