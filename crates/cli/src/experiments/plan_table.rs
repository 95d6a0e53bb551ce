//! What `--dry-run` prints.

use std::path::Path;

use plyscale_lab::Work;
use plyscale_results::{Point, Series};

use crate::text::{count, table};

pub fn describe(work: &Work, dir: &Path) -> String {
    let (rows, size, other) = match work.manifest.holds_matches() {
        true => ("games", "games", "opponent"),
        false => ("searches", "positions", "baseline"),
    };
    let mut lines = Vec::new();
    let asked = |series: &&Series| work.redo.is_empty() || work.redo.contains(&series.name);
    for series in work.plan.manifest.series.iter().filter(asked) {
        for points in series.points.chunk_by(|a, b| a.limits == b.limits) {
            lines.push([
                series.name.clone(),
                series.source_of_games().to_string(),
                workers(points),
                points[0].limits.to_string(),
                series.positions.len().to_string(),
                series.repeats.to_string(),
                if let Some((opponent, point)) = series.sides(&points[0]).nth(1) {
                    format!("{} ({})", opponent.label, opponent.conditions(point))
                } else if points[0].baseline == series.name {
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
        "{}\n\n{all}, {left} of them to run ({searches} {rows}), into {}",
        table(["series", "source", "workers", "limit", size, "repeats", other], lines),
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
