//! What `--dry-run` prints.

use std::path::Path;

use comfy_table::{Table, presets};
use plyscale_lab::Work;
use plyscale_results::{Limits, Point, Series};

use super::count;

pub fn describe(work: &Work, dir: &Path) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(["series", "source", "workers", "limit", "positions", "repeats", "baseline"]);
    let asked = |series: &&Series| work.redo.is_empty() || work.redo.contains(&series.name);
    for series in work.plan.manifest.series.iter().filter(asked) {
        for points in series.points.chunk_by(|a, b| a.limits == b.limits) {
            table.add_row([
                series.name.clone(),
                series.source.to_string(),
                workers(points),
                limits(points[0].limits),
                series.positions.len().to_string(),
                series.repeats.to_string(),
                if points[0].baseline == series.name {
                    "itself".into()
                } else {
                    points[0].baseline.clone()
                },
            ]);
        }
    }
    let searches: usize = work.missing.iter().map(|assignment| assignment.positions.len()).sum();
    let (left, all) = (work.missing.len(), count(work.tasks.len(), "task"));
    format!(
        "{}\n\n{all}, {left} of them to run ({searches} searches), into {}",
        table.trim_fmt(),
        dir.display()
    )
}

/// Four or more consecutive counts show as a range.
fn workers(points: &[Point]) -> String {
    let words = |run: &[Point]| match run {
        [first, _, _, .., last] => vec![format!("{}..{}", first.workers, last.workers)],
        _ => run.iter().map(|point| point.workers.to_string()).collect(),
    };
    points.chunk_by(|a, b| a.workers + 1 == b.workers).flat_map(words).collect::<Vec<_>>().join(",")
}

fn limits(Limits { depth, nodes, movetime_ms }: Limits) -> String {
    let words = [
        depth.map(|n| format!("depth {n}")),
        nodes.map(|n| format!("{n} nodes")),
        movetime_ms.map(|n| format!("{n} ms")),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
