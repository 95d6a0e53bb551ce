//! The figures that show one number against the number of workers.

use plyscale_results::CacheSource;
use plyscale_results::stats::Case;

use super::against_workers::{Curves, Kind};
use super::common::{estimated, resampled, workers_axis};
use crate::plot::{Axis, Figure, Look, Point, Scale, Unit};
use crate::text;
use crate::view::View;

pub fn speedup(view: &View) -> Vec<Figure> {
    let curves =
        Curves::new(view, Kind::Relative, true, |case| Some(estimated(0.0, case.summary.speedup?)));
    let most = curves.workers.last().copied().unwrap_or(1.0);
    let y = match workers_axis(&curves.workers).scale {
        Scale::Log2 => Axis::new("Speedup", Scale::Log2, Unit::Number).reaching(1.0),
        _ => Axis::from_zero("Speedup", Unit::Number),
    };
    // Enough of the ideal line to judge by, without flattening curves that are far below it.
    let headroom = if y.scale == Scale::Log2 || most <= 4.0 { 2.0 } else { 1.3 };
    let y = y.reaching(most.min(headroom * curves.values().fold(1.0, f64::max)));
    let baselines = text::distinct(curves.cases.iter().filter_map(|case| {
        let baseline = view.study.baseline(case)?.series;
        let entry = view.entries.iter().find(|entry| std::ptr::eq(entry.curve.series, baseline));
        let name =
            entry.map_or_else(|| text::printable(&baseline.label), |entry| entry.label.clone());
        Some(format!("{} ({name}, {})", baseline_time(case)?, baseline.source))
    }));
    let baselines = match &baselines[..] {
        [] => String::new(),
        [only] => format!(" The baseline took {only}."),
        _ => format!(" The baselines took {}.", text::list(&baselines)),
    };
    let subtitle = shared_baseline_time(view, &curves.cases).map(|time| format!("baseline {time}"));
    let caption = format!(
        "The baseline's total time over the parallel total, on the same positions, taking each \
         position's median over the repeats.{baselines} {}",
        resampled(curves.cases.iter().filter_map(|case| case.summary.speedup)),
    );
    let curves = curves.guided("ideal", |workers| workers).noted(subtitle);
    curves.figure("Speedup over the baseline", y, &caption)
}

/// For the subtitle, since the figure is often shown without its caption.
fn shared_baseline_time(view: &View, cases: &[&Case]) -> Option<String> {
    let baseline = |case: &Case| Some(std::ptr::from_ref(view.study.baseline(case)?.series));
    let is_shared = cases.iter().all(|case| baseline(case) == baseline(cases[0]));
    let times = text::distinct(cases.iter().filter_map(|case| baseline_time(case)));
    <[String; 1]>::try_from(times).ok().filter(|_| is_shared).map(|[time]| time)
}

/// Only if it covers every position.
fn baseline_time(case: &Case) -> Option<String> {
    let complete = case.summary.positions == case.series.positions.len();
    case.summary.baseline_seconds.filter(|_| complete).map(text::seconds)
}

pub fn efficiency(view: &View) -> Vec<Figure> {
    let curves = Curves::new(view, Kind::Relative, true, |case| {
        let (speedup, workers) = (case.summary.speedup?, case.point.workers as f64);
        let interval = speedup.interval.map(|(low, high)| (low / workers, high / workers));
        Some(Point { interval, ..Point::new(0.0, speedup.value / workers) })
    });
    let intervals = resampled(curves.cases.iter().filter_map(|case| case.summary.speedup));
    let y = Axis::from_zero("Speedup per worker", Unit::Share).reaching(1.0);
    let caption = format!("Speedup divided by the number of workers. {intervals}");
    curves.guided("ideal", |_| 1.0).figure("Efficiency", y, &caption)
}

pub fn time(view: &View) -> Vec<Figure> {
    let time_varies =
        |case: &Case| case.point.limits.movetime_ms.is_none() || case.point.limits.depth.is_some();
    let curves = Curves::plain(view, Kind::Total, true, |case| {
        case.summary.seconds.filter(|_| time_varies(case))
    });
    let y = curves.cost_axis("Time for all positions", Unit::Seconds);
    curves.figure(
        "Time",
        y,
        "The sum of each position's median time. The clock covers the search alone.",
    )
}

pub fn nodes(view: &View) -> Vec<Figure> {
    let curves = Curves::plain(view, Kind::Total, false, |case| case.summary.nodes);
    let y = curves.cost_axis("Nodes for all positions", Unit::Count);
    curves.figure(
        "Nodes searched",
        y,
        "The sum of each position's median node count, over all workers.",
    )
}

pub fn node_ratio(view: &View) -> Vec<Figure> {
    let curves = Curves::plain(view, Kind::Relative, false, |case| case.summary.node_ratio);
    let y = curves.cost_axis("Nodes ÷ serial nodes", Unit::Number).reaching(1.0);
    let caption = "Total nodes over the baseline's, on the same positions. Above 1, workers searched \
                   what the serial search pruned.";
    curves.guided("serial", |_| 1.0).figure("Search overhead", y, caption)
}

pub fn nodes_per_second(view: &View) -> Vec<Figure> {
    let curves = Curves::plain(view, Kind::Absolute, true, |case| case.summary.nodes_per_second);
    let y = curves.cost_axis("Nodes per second", Unit::Count);
    let caption = "Total nodes over total time. It counts extra nodes as work, so it flatters a \
                   search that prunes less.";
    curves.figure("Search rate", y, caption)
}

pub fn serial_fraction(view: &View) -> Vec<Figure> {
    let curves = Curves::plain(view, Kind::Relative, true, |case| case.summary.serial_fraction);
    if curves.workers.len() < 2 {
        return Vec::new();
    }
    let y = curves.cost_axis("Serial fraction", Unit::Share);
    let caption = "The share of serial work that would explain each speedup by Amdahl's law. A level \
                   curve points to work that can't be shared, and a rising one to overhead that grows.";
    curves.figure("Karp-Flatt serial fraction", y, caption)
}

pub fn waiting(view: &View) -> Vec<Figure> {
    let caption = "Time that workers spent idle or waiting, locks included.";
    time_share(view, "Time spent idle or waiting", caption, |case| case.summary.waiting_share)
}

pub fn lock_waiting(view: &View) -> Vec<Figure> {
    let caption = "The part of the workers' time that went on waiting for locks.";
    time_share(view, "Time spent waiting for locks", caption, |case| case.summary.lock_share)
}

fn time_share(
    view: &View,
    title: &str,
    caption: &str,
    share: fn(&Case) -> Option<f64>,
) -> Vec<Figure> {
    let curves = Curves::plain(view, Kind::Relative, true, share);
    if curves.values().all(|share| share == 0.0) {
        return Vec::new();
    }
    // A millionth of the time must not fill the plot.
    let y = Axis::past_zero("Share of all workers' time", Unit::Share).reaching(0.01);
    curves.figure(title, y, caption)
}

pub fn depth(view: &View) -> Vec<Figure> {
    let curves = Curves::plain(view, Kind::Absolute, false, |case| {
        case.summary.depth.filter(|_| case.has_budget() && !case.searches.oversubscribed)
    });
    let y = Axis::new("Mean depth (plies)", Scale::Linear, Unit::Number);
    let caption = "The last finished iteration, as a mean over positions and repeats. A position is \
                   left out if any search saw its end, since plies past a mate cost next to nothing.";
    let note =
        Some(text::listed(curves.cases.iter().filter_map(|case| text::depth_coverage(case))));
    curves.noted(note).figure("Depth reached within the limit", y, caption)
}

pub fn cache_misses(view: &View) -> Vec<Figure> {
    let curves = Curves::plain(view, Kind::Total, false, |case| case.summary.cache_misses);
    let y = curves.cost_axis("Misses for all positions", Unit::Count);
    cache_figure(curves, "Last-level cache misses", y)
}

pub fn cache_misses_per_node(view: &View) -> Vec<Figure> {
    let per_node = |case: &Case| Some(case.summary.cache_misses? / case.summary.nodes?);
    let curves = Curves::plain(view, Kind::Absolute, false, per_node);
    let y = curves.cost_axis("Misses per node", Unit::Number);
    cache_figure(curves, "Last-level cache misses per node", y)
}

/// What a figure of cache misses gives as its source.
pub fn cache_source(case: &Case) -> &'static str {
    match case.summary.cache_source {
        Some(CacheSource::Hardware) => "hardware counters",
        _ => "modelled in simulation",
    }
}

fn cache_figure(mut curves: Curves, title: &str, y: Axis) -> Vec<Figure> {
    if curves.values().all(|misses| misses == 0.0) {
        return Vec::new();
    }
    let mut cases = curves.cases.iter();
    for mark in curves.marks.iter_mut().filter(|mark| matches!(mark.look, Look::Curve(_))) {
        mark.source =
            cases.by_ref().take(mark.points.len()).last().map_or("", |case| cache_source(case));
    }
    let caption = "Summed over workers, for the search alone. Hardware counters count every access; the \
                   model sees only the search's own tables and shared state, so the two differ in kind.";
    curves.figure(title, y, caption)
}
