//! Speedups position by position, which a total hides.

use std::collections::BTreeMap;

use plyscale_results::stats::quantile;

use super::common::{self, MAX_CURVES};
use crate::plot::{Axis, Figure, Look, Mark, Panel, Pen, Point, Scale, Unit, palette};
use crate::text;
use crate::view::{Entry, View};

const MAX_DOTS: usize = 60;
const MAX_POSITIONS: usize = 12;
/// A series is a sweep if this many of its worker counts come at most two after the one before.
const SWEEP_STEPS: usize = 6;

/// `most` of the items, evenly spaced, with the first and the last.
fn spaced<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|index| items[index * (items.len() - 1) / (count - 1).max(1)]).collect()
}

pub fn spread(view: &View) -> Vec<Figure> {
    let rows = view.parallel().filter_map(|entry| {
        let case = entry.widest(|case| case.summary.speedup.is_some())?;
        let speedups: Vec<f64> =
            view.study.speedups_by_position(case).iter().map(|s| s.1).collect();
        (speedups.len() > 1).then_some((entry, case, speedups))
    });
    let mut rows: Vec<_> = rows.collect();
    let left_out = common::keep_first(&mut rows, MAX_CURVES);
    let (mut names, mut marks) = (Vec::new(), Vec::new());
    for (row, (entry, case, speedups)) in rows.iter_mut().enumerate() {
        let (row, source) = (row as f64, entry.source());
        names.push(entry.in_figure(Some(case.point.workers)));
        let (low, high) = (quantile(speedups, 0.25), quantile(speedups, 0.75));
        let look = Look::Bars { colour: palette::PALE, thickness: 0.7 };
        marks.push(Mark::new("middle half", source, look, vec![Point::bar(row, low, high - low)]));
        speedups.sort_by(f64::total_cmp);
        // Steps of the golden ratio keep neighbours from covering each other.
        let dots = (0..).zip(spaced(speedups, MAX_DOTS)).map(|(index, speedup)| {
            Point::new(row + 0.5 * ((f64::from(index) * 0.618).fract() - 0.5), speedup)
        });
        marks.push(
            Mark::new(&entry.label, source, Look::Curve(entry.pen.dots()), dots.collect())
                .unlisted(),
        );
        let total = case.summary.speedup.map(|speedup| Point::new(row, speedup.value));
        marks.push(Mark::new(
            "by total time",
            "",
            Look::Curve(Pen::TICK),
            total.into_iter().collect(),
        ));
    }
    let y = common::cost_axis("Speedup", Unit::Number, rows.iter().flat_map(|row| row.2.clone()));
    let y = Axis { reach: vec![1.0], ..y };
    let panel = Panel::new(Axis::names("", names), y, marks).sideways();
    let caption = format!(
        "A dot for each position, at each series' highest worker count; of more than {MAX_DOTS} \
         positions, {MAX_DOTS} evenly spaced in rank. Long searches weigh most in the total.{left_out}"
    );
    let subtitle = common::subtitle(rows.iter().map(|row| row.1));
    vec![Figure::new("Speedup of single positions", caption, vec![panel]).subtitled(subtitle)]
}

pub fn sweep(view: &View) -> Vec<Figure> {
    let is_sweep = |entry: &&Entry| {
        let steps =
            entry.curve.cases.windows(2).map(|w| w[1].point.workers.abs_diff(w[0].point.workers));
        steps.filter(|&step| step <= 2).count() >= SWEEP_STEPS
    };
    let mut entries: Vec<_> = view.parallel().filter(is_sweep).collect();
    let left_out = common::keep_first(&mut entries, 6);
    let cases = entries.iter().flat_map(|entry| &entry.curve.cases);

    let mut traces = BTreeMap::<(u32, u32), Vec<Vec<Point>>>::new();
    for (index, entry) in entries.iter().enumerate() {
        for case in &entry.curve.cases {
            for (position, speedup) in view.study.speedups_by_position(case) {
                let key = (view.study.positions[position as usize].root_moves, position);
                let trace = traces.entry(key).or_insert_with(|| vec![Vec::new(); entries.len()]);
                trace[index].push(Point::new(case.point.workers as f64, speedup));
            }
        }
    }
    let chosen = spaced(&traces.iter().collect::<Vec<_>>(), MAX_POSITIONS);
    let highest =
        chosen.iter().flat_map(|c| c.1).flatten().map(|point| point.y).fold(1.0, f64::max);
    let panels = chosen.into_iter().map(|(&(moves, position), trace)| {
        let counts = common::worker_counts(trace.iter().flatten());
        let ends = [1.0, counts.last().copied().unwrap_or(1.0)];
        let mut marks = vec![
            Mark::guide("ideal", ends.map(|workers| (workers, workers))),
            Mark::new(
                "as many workers as legal moves",
                "",
                Look::Rule,
                vec![Point::new(moves.into(), 0.0)],
            ),
        ];
        marks.extend(entries.iter().zip(trace).map(|(entry, points)| entry.mark(points.clone())));
        let x = Axis::new("Workers", Scale::Linear, Unit::Whole);
        let id = text::printable(&view.study.positions[position as usize].id);
        Panel::new(x, Axis::from_zero("Speedup", Unit::Number).reaching(highest), marks)
            .titled(format!("{id}: {}", text::counted(moves as usize, "move")))
    });
    let caption = format!(
        "Each panel is one position, in order of their legal moves; of more than {MAX_POSITIONS}, an evenly \
         spaced choice. Where only the root's moves are shared, the speedup can jump as the workers \
         reach that number, or a whole fraction of it.{left_out}"
    );
    vec![
        Figure::new("Speedup by position", caption, panels.collect())
            .subtitled(common::subtitle(cases)),
    ]
}
