//! Series set against each other, for the figures, the tables and the findings.

use plyscale_results::stats::{Ablation, Case, Comparison, Scope, SimulatorError, Verdict};

use crate::view::{Entry, View};

/// A series against the rival, at each worker count where they can be compared.
pub struct Duel<'v, 'a> {
    pub entry: &'v Entry<'a>,
    pub rounds: Vec<(&'a Case<'a>, Comparison)>,
}

/// A simulated series against its measured twin, at each worker count that both have.
pub struct Twins<'v, 'a> {
    pub simulated: &'v Entry<'a>,
    pub measured: &'v Entry<'a>,
    pub errors: Vec<(usize, SimulatorError)>,
}

/// Serial series that each change one switch of the reference.
pub struct Switches<'v, 'a> {
    pub reference: (&'v Entry<'a>, &'a Case<'a>),
    pub changes: Vec<Switch<'a>>,
}

pub struct Switch<'a> {
    /// As `key=value`.
    pub change: String,
    pub case: &'a Case<'a>,
    /// Only at a fixed depth.
    pub comparison: Option<Comparison>,
}

impl<'a> View<'a> {
    /// A serial rival meets every worker count; any other meets each series at its own counts.
    pub fn duels(&self) -> Vec<Duel<'_, 'a>> {
        let Some(rival) = &self.rival else { return Vec::new() };
        let others = self.entries.iter().filter(|entry| entry.name != rival.name);
        let duels = others.filter(|entry| !entry.curve.series.automatic).map(|entry| {
            let rounds = entry.curve.cases.iter().filter_map(|case| {
                let workers = if rival.curve.is_serial() { 1 } else { case.point.workers };
                let comparison = case.against(rival.curve.case(workers)?, Scope::Positions)?;
                comparison.speed.map(|_| (case, comparison))
            });
            Duel { entry, rounds: rounds.collect() }
        });
        duels.filter(|duel| !duel.rounds.is_empty()).collect()
    }

    pub fn twins(&self) -> Vec<Twins<'_, 'a>> {
        let mut twins = Vec::new();
        for simulated in self.parallel().filter(|entry| entry.is_simulated()) {
            let measured = self.parallel().filter(|entry| !entry.is_simulated());
            for measured in measured.filter(|entry| entry.curve.searches_like(simulated.curve)) {
                let errors = simulated.curve.cases.iter().filter_map(|case| {
                    let workers = case.point.workers;
                    Some((
                        workers,
                        self.study.simulator_error(case, measured.curve.case(workers)?)?,
                    ))
                });
                twins.push(Twins { simulated, measured, errors: errors.collect() });
            }
        }
        twins.retain(|twins| !twins.errors.is_empty());
        twins
    }

    /// Within each, the change that costs the most nodes comes first.
    pub fn ablations(&self) -> Vec<Switches<'_, 'a>> {
        let curves: Vec<_> = self.entries.iter().map(|entry| entry.curve).collect();
        let ablations = Ablation::find(&curves).into_iter().filter_map(|ablation| {
            let reference = curves[ablation.reference].case(1)?;
            let changes = ablation.changes.into_iter().filter_map(|(index, change)| {
                let case = curves[index].case(1)?;
                let comparison = case.against(reference, Scope::Positions);
                Some(Switch { change: crate::text::printable(&change), case, comparison })
            });
            let mut changes: Vec<Switch> = changes.collect();
            let depth = |switch: &Switch| switch.case.summary.depth.unwrap_or(0.0);
            let cost = |switch: &Switch| switch.node_ratio().unwrap_or(-depth(switch));
            changes.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
            Some(Switches { reference: (&self.entries[ablation.reference], reference), changes })
        });
        ablations.collect()
    }
}

impl Switch<'_> {
    pub fn node_ratio(&self) -> Option<f64> {
        Some(self.comparison.as_ref()?.nodes?.value)
    }
}

pub fn verdict_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Faster => "faster",
        Verdict::Slower => "slower",
        Verdict::NotDistinguishable => "not distinguishable",
        Verdict::TooLittleData => "too little data to say",
    }
}
