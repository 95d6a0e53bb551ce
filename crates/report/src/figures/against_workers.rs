//! One curve a series, against the number of workers.

use plyscale_results::stats::Case;

use super::common::{self, MAX_CURVES};
use crate::plot::{Axis, Figure, Mark, Panel, Point, Unit};
use crate::text;
use crate::view::{Entry, View};

/// What a plotted value is, which decides the series that are drawn and how.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Relative to the baseline or to the workers' time: serial series say nothing.
    Relative,
    /// Baselines are drawn too.
    Absolute,
    /// Absolute and summed over positions, so labels say how many if series differ in that.
    Total,
}

pub struct Curves<'a> {
    pub marks: Vec<Mark>,
    /// Each case that has a point.
    pub cases: Vec<&'a Case<'a>>,
    pub workers: Vec<f64>,
    left_out: String,
    /// Ends the subtitle.
    note: Option<String>,
}

impl<'a> Curves<'a> {
    /// `timed` if the value rests on a time. Without a parallel series there is no curve at all.
    pub fn new(
        view: &View<'a>,
        kind: Kind,
        timed: bool,
        value: impl Fn(&Case) -> Option<Point>,
    ) -> Self {
        let trace = |entry: &Entry<'a>| {
            let points = entry.curve.cases.iter().filter_map(|case| {
                let (x, flag) = (case.point.workers as f64, common::flag(case, timed));
                Some((case, Point { x, flag, ..value(case)? }))
            });
            let (cases, points): (Vec<&Case>, Vec<Point>) = points.unzip();
            (!cases.is_empty()).then(|| (entry.mark(points), cases))
        };
        let mut traces: Vec<_> = view.parallel().filter_map(trace).collect();
        let left_out = common::keep_first(&mut traces, MAX_CURVES);
        if kind != Kind::Relative {
            let cases = traces.iter().flat_map(|trace| &trace.1);
            let baselines: Vec<_> = cases.filter_map(|case| view.study.baseline(case)).collect();
            let needed =
                |e: &&Entry| baselines.iter().any(|b| std::ptr::eq(b.series, e.curve.series));
            traces.extend(view.serial().filter(needed).filter_map(trace).take(MAX_CURVES));
        }
        let size = |cases: &[&Case]| cases[0].series.positions.len();
        if kind == Kind::Total && traces.iter().any(|trace| size(&trace.1) != size(&traces[0].1)) {
            for (mark, cases) in &mut traces {
                mark.label += &format!(", {}", text::counted(size(cases), "position"));
            }
        }
        let (marks, cases): (Vec<Mark>, Vec<Vec<&Case>>) = traces.into_iter().unzip();
        let workers = common::worker_counts(marks.iter().flat_map(|mark| &mark.points));
        Curves { marks, cases: cases.concat(), workers, left_out, note: None }
    }

    /// The same, for a value with no interval.
    pub fn plain(
        view: &View<'a>,
        kind: Kind,
        timed: bool,
        value: impl Fn(&Case) -> Option<f64>,
    ) -> Self {
        Curves::new(view, kind, timed, |case| value(case).map(|y| Point::new(0.0, y)))
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.marks.iter().flat_map(|mark| &mark.points).map(|point| point.y)
    }

    pub fn cost_axis(&self, label: &str, unit: Unit) -> Axis {
        common::cost_axis(label, unit, self.values())
    }

    /// Adds a dotted line behind the curves.
    pub fn guided(mut self, label: &str, height: impl Fn(f64) -> f64) -> Self {
        let from_one =
            std::iter::once(1.0).chain(self.workers.iter().copied().filter(|&x| x > 1.0));
        self.marks.insert(0, Mark::guide(label, from_one.map(|x| (x, height(x)))));
        self
    }

    pub fn noted(self, note: Option<String>) -> Self {
        Curves { note, ..self }
    }

    pub fn figure(self, title: &str, y: Axis, caption: &str) -> Vec<Figure> {
        if self.workers.last().is_none_or(|&most| most <= 1.0) {
            return Vec::new();
        }
        let mut caption = caption.to_owned() + &self.left_out;
        if !self.values().all(|value| y.can_show(value)) {
            caption += " Zeros have no place on the logarithmic axis; the CSV has them.";
        }
        let x = common::workers_axis(&self.workers);
        let x = if self.workers.len() == 1 { x.reaching(1.0) } else { x };
        let figure = Figure::new(title, caption, vec![Panel::new(x, y, self.marks)]);
        let figure = figure.subtitled(common::subtitle(self.cases.iter().copied()));
        vec![figure.subtitled(self.note.unwrap_or_default())]
    }
}
