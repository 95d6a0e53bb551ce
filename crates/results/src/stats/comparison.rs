//! One series against another, position by position.

use super::{Case, Estimate, Measure, Scope, Selection};

/// A subject against a reference, over the positions that both searched to the same depth.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub positions: usize,
    /// The reference's time over the subject's. Absent if either is oversubscribed.
    pub speed: Option<Estimate>,
    /// The subject's nodes over the reference's.
    pub nodes: Option<Estimate>,
    pub seconds: Option<f64>,
    pub reference_seconds: Option<f64>,
    /// On how many positions the subject took less time.
    pub wins: usize,
}

/// What a [`Comparison`] of times shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Faster,
    Slower,
    /// The interval holds 1.
    NotDistinguishable,
    /// There is no interval.
    TooLittleData,
}

impl Case<'_> {
    /// The searches of both that can be set side by side. There are none unless both have the
    /// same source and depth limit, and a search that another limit cut short is left out.
    pub fn paired<'a>(&'a self, other: &'a Case) -> Option<(Selection<'a>, Selection<'a>)> {
        let alike = self.series.source == other.series.source;
        let depth =
            self.point.limits.depth.filter(|&d| alike && other.point.limits.depth == Some(d))?;
        let complete = |case: &'a Case| match case.has_budget() {
            true => case.searches.all().reaching(depth),
            false => case.searches.all(),
        };
        let theirs = complete(other);
        let ours = complete(self).within(&theirs);
        let theirs = theirs.within(&ours);
        (!ours.0.is_empty()).then_some((ours, theirs))
    }

    pub fn against(&self, reference: &Case, scope: Scope) -> Option<Comparison> {
        let (ours, theirs) = self.paired(reference)?;
        let timed = !self.searches.oversubscribed && !reference.searches.oversubscribed;
        let times = |side: &Selection| side.medians(Measure::Seconds).filter(|_| timed);
        let (own_times, their_times) = (times(&ours), times(&theirs));
        let pairs = own_times.iter().flatten().zip(their_times.iter().flatten());
        Some(Comparison {
            positions: ours.0.len(),
            speed: Estimate::ratio(&theirs, &ours, Measure::Seconds, scope).filter(|_| timed),
            nodes: Estimate::ratio(&ours, &theirs, Measure::Nodes, scope),
            wins: pairs.filter(|(own, their)| own < their).count(),
            seconds: own_times.map(|times| times.iter().sum()),
            reference_seconds: their_times.map(|times| times.iter().sum()),
        })
    }
}

impl Comparison {
    pub fn verdict(&self) -> Verdict {
        match self.speed.and_then(|speed| speed.interval) {
            None => Verdict::TooLittleData,
            Some((low, _)) if low > 1.0 => Verdict::Faster,
            Some((_, high)) if high < 1.0 => Verdict::Slower,
            Some(_) => Verdict::NotDistinguishable,
        }
    }
}
