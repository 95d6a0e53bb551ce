//! Test positions solved.

use plyscale_results::Family;
use plyscale_results::stats::{Case, Measure};

use super::against_workers::{Curves, Kind};
use super::common::{self, MAX_CURVES};
use crate::plot::{Axis, Figure, Look, Mark, Panel, Point, Scale, Unit, palette};
use crate::text;
use crate::view::View;

const MAX_STEPS: usize = 60;
const COUNTING: &str = "A position counts by the share of its repeats that solved it.";

fn solved_count(case: &Case) -> Option<f64> {
    // An oversubscribed search on the clock solves less through no fault of its own.
    let hindered = case.searches.oversubscribed && case.point.limits.movetime_ms.is_some();
    // To a fixed depth, sharing an exact search changes nothing but its time.
    let for_speedup = case.series.automatic || case.series.family != Family::Serial;
    let foregone = for_speedup && case.series.exact && !case.has_budget();
    case.summary.solved.filter(|_| !hindered && !foregone)
}

/// Against workers if there are parallel series, and otherwise a bar for each series.
pub fn solved(view: &View) -> Vec<Figure> {
    // At a fixed depth, exact searches all give one answer, and the summary has it.
    let answers = text::distinct(view.study.cases().map(|case| text::cell(case.summary.solved)));
    if answers.len() < 2 && view.study.cases().all(|case| case.point.limits.depth.is_some()) {
        return Vec::new();
    }
    let problems = view.cases().map(|(_, case)| case.summary.problems).max().unwrap_or(0);
    let label = format!("Positions solved, of {}", text::whole(problems as u64));
    let y = Axis::from_zero(&label, Unit::Whole).reaching(problems as f64);
    let against_workers = Curves::plain(view, Kind::Total, false, solved_count);
    let figures = against_workers.figure("Positions solved", y.clone(), COUNTING);
    if !figures.is_empty() {
        return figures;
    }
    let mut rows: Vec<_> =
        view.cases().filter_map(|(e, case)| Some((e, case, solved_count(case)?))).collect();
    let left_out = common::keep_first(&mut rows, MAX_CURVES);
    let marks = (0..).zip(&rows).map(|(row, (entry, _, solved))| {
        let look = Look::Bars { colour: palette::SOFT, thickness: 0.7 };
        Mark::new(
            &entry.label,
            entry.source(),
            look,
            vec![Point::bar(f64::from(row), 0.0, *solved)],
        )
        .unlisted()
    });
    let names = rows.iter().map(|(entry, case, _)| match case.summary.problems {
        own if own < problems => format!("{}, of {own}", entry.in_figure(None)),
        _ => entry.in_figure(None),
    });
    let panel = Panel::new(Axis::names("", names.collect()), y, marks.collect()).sideways();
    let figure = Figure::new("Positions solved", format!("{COUNTING}{left_out}"), vec![panel]);
    vec![figure.subtitled(common::subtitle(rows.iter().map(|row| row.1)))]
}

pub fn solved_by_time(view: &View) -> Vec<Figure> {
    let traces = view.entries.iter().filter_map(|entry| {
        let case =
            entry.curve.cases.iter().rev().find(|case| case.summary.solution_seconds.is_some())?;
        let mut times: Vec<(f64, f64)> =
            case.searches.all().weighted(Measure::SolutionSeconds).collect();
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        let running = times.iter().scan(0.0, |solved, &(time, weight)| {
            *solved += weight;
            Some(Point::new(time, *solved))
        });
        let running: Vec<Point> = running.collect();
        let thinned = running.iter().rev().step_by(running.len().div_ceil(MAX_STEPS).max(1)).rev();
        let mut mark = entry.mark(thinned.copied().collect());
        if !entry.curve.is_serial() {
            mark.label += &format!(", {}", text::counted(case.point.workers, "worker"));
        }
        (running.len() > 1).then_some((mark, case))
    });
    let mut traces: Vec<_> = traces.collect();
    let left_out = common::keep_first(&mut traces, MAX_CURVES);
    let (marks, cases): (Vec<Mark>, Vec<&Case>) = traces.into_iter().unzip();
    let x = Axis::new("Time to solution", Scale::Log10, Unit::Seconds);
    let panel = Panel::new(x, Axis::from_zero("Positions solved", Unit::Whole), marks);
    let caption = format!(
        "How many positions were solved, and stayed solved, within each time, at each series' highest \
         worker count. {COUNTING}{left_out}"
    );
    vec![
        Figure::new("Time to solution", caption, vec![panel])
            .subtitled(common::subtitle(cases.into_iter())),
    ]
}
