//! What each switch of a serial search is worth.

use plyscale_results::stats::Case;

use super::common::{self, estimated};
use crate::contrasts::{Switch, Switches};
use crate::plot::{Axis, Figure, Look, Mark, Panel, Pen, Point, Scale, Unit};
use crate::text;
use crate::view::View;

const MAX_FIGURES: usize = 8;
const MAX_SWITCHES: usize = 60;

pub fn ablations(view: &View) -> Vec<Figure> {
    view.ablations().iter().take(MAX_FIGURES).map(figure).collect()
}

fn figure(switches: &Switches) -> Figure {
    let (entry, reference) = switches.reference;
    let mut changes: Vec<&Switch> = switches.changes.iter().collect();
    let left_out = common::keep_first(&mut changes, MAX_SWITCHES);
    let names = Axis::names("", changes.iter().map(|switch| switch.change.clone()).collect());
    let pen = Pen::series(0, entry.is_simulated()).unjoined();
    let panel =
        |title: &str, y: Axis, level: Option<f64>, value: &dyn Fn(&Switch) -> Option<Point>| {
            let points = (0..)
                .zip(&changes)
                .filter_map(|(row, s)| Some(Point { x: f64::from(row), ..value(s)? }));
            let ends =
                level.into_iter().flat_map(|level| [(-1.0, level), (changes.len() as f64, level)]);
            let marks = vec![
                Mark::guide(&format!("unchanged: {}", entry.label), ends),
                Mark::new(title, entry.source(), Look::Curve(pen), points.collect()).unlisted(),
            ];
            Panel::new(names.clone(), y.reaching(level.unwrap_or(f64::NAN)), marks)
                .sideways()
                .titled(title)
        };
    let ratio = |label| Axis::new(label, Scale::Log2, Unit::Number);
    let plain = |title, label, unit, value: fn(&Case) -> Option<f64>| {
        let point = |switch: &Switch| Some(Point::new(0.0, value(switch.case)?));
        panel(title, Axis::new(label, Scale::Linear, unit), value(reference), &point)
    };
    let panels = vec![
        panel("Nodes", ratio("× unchanged"), Some(1.0), &|switch| {
            let flag = common::flag(switch.case, false);
            Some(Point { flag, ..estimated(0.0, switch.comparison.as_ref()?.nodes?) })
        }),
        panel("Time", ratio("× unchanged"), Some(1.0), &|switch| {
            let speed = switch.comparison.as_ref()?.speed?;
            let interval = speed.interval.map(|(low, high)| (1.0 / high, 1.0 / low));
            Some(Point {
                x: 0.0,
                y: 1.0 / speed.value,
                interval,
                flag: common::flag(switch.case, true),
            })
        }),
        plain("Mean depth reached", "plies", Unit::Number, |case| {
            case.summary.depth.filter(|_| case.point.limits.depth.is_none())
        }),
        plain("Solved", "positions", Unit::Whole, |case| case.summary.solved),
    ];
    let estimates = changes.iter().filter_map(|switch| switch.comparison.as_ref()?.speed);
    let caption = format!(
        "Each row changes one switch of {}, on the same positions. {}{left_out}",
        entry.titled(),
        common::resampled(estimates),
    );
    let figure = Figure::new("What each switch is worth", caption, panels);
    let covered = text::depth_coverage(reference);
    let figure = figure.subtitled(common::subtitle([reference].into_iter()));
    Figure { shared_names: true, ..figure.subtitled(covered.unwrap_or_default()) }
}
