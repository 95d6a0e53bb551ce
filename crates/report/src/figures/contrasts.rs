//! Series against a rival, and the simulator against measurement.

use super::common::{self, MAX_CURVES, estimated};
use crate::plot::{Axis, Figure, Mark, Panel, Point, Scale, Unit};
use crate::view::View;

/// Curves against workers, about a level line.
fn panel(y: Axis, level: (&str, f64), mut marks: Vec<Mark>) -> Panel {
    let counts = common::worker_counts(marks.iter().flat_map(|mark| &mark.points));
    let ends = [0.5, 2.0 * counts.last().copied().unwrap_or(1.0)];
    marks.insert(0, Mark::guide(level.0, ends.map(|workers| (workers, level.1))));
    Panel::new(common::workers_axis(&counts).reaching(1.0), y.reaching(level.1), marks)
}

pub fn against(view: &View) -> Vec<Figure> {
    let Some(rival) = &view.rival else { return Vec::new() };
    let mut duels = view.duels();
    let left_out = common::keep_first(&mut duels, MAX_CURVES);
    let marks = duels.iter().map(|duel| {
        let points = duel.rounds.iter().filter_map(|(case, comparison)| {
            let point = estimated(case.point.workers as f64, comparison.speed?);
            Some(Point { flag: common::flag(case, true), ..point })
        });
        duel.entry.mark(points.collect())
    });
    let rounds = duels.iter().flat_map(|duel| &duel.rounds);
    let caption = format!(
        "The rival's total time over each series' total, paired by position. Above 1 the series is \
         faster; where the interval holds 1 they are not distinguishable. {}{left_out}",
        common::resampled(rounds.clone().filter_map(|round| round.1.speed)),
    );
    let y = Axis::new("Speed ÷ rival's speed", Scale::Log2, Unit::Number);
    let panels = vec![panel(y, (&rival.in_figure(None), 1.0), marks.collect())];
    let figure = Figure::new(&format!("Against {}", rival.label), caption, panels);
    vec![figure.subtitled(common::subtitle(rounds.map(|round| round.0)))]
}

pub fn simulator_error(view: &View) -> Vec<Figure> {
    let mut twins = view.twins();
    let left_out = common::keep_first(&mut twins, MAX_CURVES);
    let marks = twins.iter().map(|twins| {
        let points =
            twins.errors.iter().map(|(workers, error)| Point::new(*workers as f64, error.speedup));
        Mark { source: "simulated against measured", ..twins.simulated.mark(points.collect()) }
    });
    let y = Axis::new("Error in speedup", Scale::Linear, Unit::Share).reaching(0.1).reaching(-0.1);
    let caption = format!(
        "The simulated speedup over the measured one, less 1, on the positions that both searched. \
         Above zero the simulator promises too much.{left_out}"
    );
    let figure = Figure::new(
        "The simulator's error",
        caption,
        vec![panel(y, ("as measured", 0.0), marks.collect())],
    );
    vec![
        figure.subtitled(common::subtitle(
            twins.iter().flat_map(|twins| &twins.simulated.curve.cases),
        )),
    ]
}
