//! `summary.csv`: a row for each series and worker count.

use plyscale_results::as_text;
use plyscale_results::stats::Case;

use crate::text::cell;
use crate::view::{Entry, View};

type Column = (&'static str, fn(&Entry, &Case) -> String);

fn words(words: &str) -> String {
    as_text(words).into_owned()
}

fn joined(items: impl IntoIterator<Item = impl ToString>) -> String {
    words(&items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" "))
}

/// A median of an even number of counts can end in a half.
fn count(count: Option<f64>) -> String {
    cell(count.map(f64::round))
}

/// The first sixteen are fixed. New columns go at the end.
const COLUMNS: &[Column] = &[
    ("series", |entry, _| words(&entry.name)),
    ("algorithm", |_, case| words(&case.series.algorithm)),
    ("eval", |_, case| words(&case.series.eval)),
    ("variant", |_, case| words(&case.series.variant)),
    ("source", |entry, _| entry.source().into()),
    ("workers", |_, case| case.point.workers.to_string()),
    ("seconds", |_, case| cell(case.summary.seconds)),
    ("speedup", |_, case| cell(case.summary.speedup.map(|speedup| speedup.value))),
    ("speedup_low", |_, case| cell(case.summary.speedup.and_then(|s| s.interval).map(|i| i.0))),
    ("speedup_high", |_, case| cell(case.summary.speedup.and_then(|s| s.interval).map(|i| i.1))),
    ("efficiency", |_, case| cell(case.summary.efficiency)),
    ("nodes", |_, case| count(case.summary.nodes)),
    ("node_ratio", |_, case| cell(case.summary.node_ratio)),
    ("solved", |_, case| cell(case.summary.solved)),
    ("cache_misses", |_, case| count(case.summary.cache_misses)),
    ("cache_source", |_, case| joined(case.summary.cache_source)),
    ("label", |entry, _| words(&entry.label)),
    ("options", |_, case| {
        joined(case.series.chosen_options.iter().map(|(k, v)| format!("{k}={v}")))
    }),
    ("profile", |_, case| joined(case.series.profile.iter().map(|profile| &profile.name))),
    ("limit_depth", |_, case| joined(case.point.limits.depth)),
    ("limit_nodes", |_, case| joined(case.point.limits.nodes)),
    ("limit_ms", |_, case| joined(case.point.limits.movetime_ms)),
    ("baseline", |_, case| words(&case.point.baseline)),
    ("baseline_seconds", |_, case| cell(case.summary.baseline_seconds)),
    ("positions", |_, case| case.summary.positions.to_string()),
    ("positions_planned", |_, case| case.series.positions.len().to_string()),
    ("repeats", |_, case| case.summary.repeats.to_string()),
    ("resampled", |_, case| {
        let ways = case.summary.speedup.iter().flat_map(|speedup| {
            [("positions", speedup.resampled_positions), ("repeats", speedup.resampled_repeats)]
        });
        joined(ways.filter(|way| way.1).map(|way| way.0))
    }),
    ("serial_fraction", |_, case| cell(case.summary.serial_fraction)),
    ("waiting_factor", |_, case| cell(case.summary.losses.map(|losses| losses.waiting))),
    ("slower_node_factor", |_, case| cell(case.summary.losses.map(|losses| losses.slower_nodes))),
    ("waiting_share", |_, case| cell(case.summary.waiting_share)),
    ("lock_share", |_, case| cell(case.summary.lock_share)),
    ("imbalance", |_, case| cell(case.summary.imbalance)),
    ("nodes_per_second", |_, case| count(case.summary.nodes_per_second)),
    ("depth", |_, case| cell(case.summary.depth)),
    ("points", |_, case| cell(case.summary.points)),
    ("solution_seconds", |_, case| cell(case.summary.solution_seconds)),
    ("cold_misses", |_, case| count(case.summary.miss_kinds.map(|kinds| kinds[0]))),
    ("capacity_misses", |_, case| count(case.summary.miss_kinds.map(|kinds| kinds[1]))),
    ("coherence_misses", |_, case| count(case.summary.miss_kinds.map(|kinds| kinds[2]))),
    ("table_fill", |_, case| cell(case.searches.fullest_table)),
    ("too_short", |_, case| case.summary.too_short.to_string()),
    ("oversubscribed", |_, case| case.searches.oversubscribed.to_string()),
    ("node_use", |_, case| joined(&case.searches.node_use)),
    ("failed_rows", |_, case| case.failures.to_string()),
    ("mismatched_rows", |_, case| case.mismatches.to_string()),
    ("depth_positions", |_, case| case.summary.depth_positions.to_string()),
];

pub fn encode(view: &View) -> Vec<u8> {
    let header = COLUMNS.iter().map(|column| column.0.to_owned()).collect();
    let rows = view
        .cases()
        .map(|(entry, case)| COLUMNS.iter().map(|column| column.1(entry, case)).collect());
    crate::table::csv(std::iter::once(header).chain(rows))
}
