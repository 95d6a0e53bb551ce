//! From the outcome of a search to what is stored of it.

use plyscale_engine::{self as engine, Iteration, Outcome};
use plyscale_notation::Entry;
use plyscale_results::{Activity, CacheSource, Row, Span, Timeline};
use shakmaty::Position;

pub fn row(blank: &Row, entry: &Entry, outcome: &Outcome) -> Row {
    let Outcome { iterations, workers, cache, .. } = outcome;
    let verdict = entry.judge(outcome.best_move.as_deref(), outcome.score.mate_in());
    let leaves: Option<_> = iterations.iter().map(|iteration| iteration.leaves).collect();
    let mut row = Row {
        position: entry.id.clone(),
        depth: Some(outcome.depth),
        seconds: Some(outcome.seconds),
        nodes: Some(outcome.nodes),
        leaves: outcome.leaves,
        score: Some(outcome.score.0),
        best_move: outcome.best_move.clone().unwrap_or_default(),
        solved: verdict.solved,
        points: verdict.points,
        solution_seconds: (verdict.solved == Some(true)).then(|| time_to_solution(entry, outcome)),
        root_moves: Some(entry.game.position().legal_moves().len() as u32),
        lock_seconds: workers
            .iter()
            .map(|account| account.lock_seconds)
            .reduce(|sum, each| sum + each),
        iteration_depths: iterations.iter().map(|iteration| iteration.depth).collect(),
        iteration_nodes: iterations.iter().map(|iteration| iteration.nodes).collect(),
        iteration_leaves: leaves.unwrap_or_default(),
        iteration_scores: iterations.iter().map(|iteration| iteration.score.0).collect(),
        iteration_micros: iterations
            .iter()
            .map(|iteration| (iteration.seconds * 1e6).round() as u64)
            .collect(),
        table_fill: outcome.table_fill,
        cache_misses: cache.map(|counts| counts.misses),
        cache_source: cache.map(|counts| match counts.source {
            engine::CacheSource::Hardware => CacheSource::Hardware,
            engine::CacheSource::Modelled => CacheSource::Modelled,
        }),
        cache_references: cache.and_then(|counts| counts.references),
        l1d_misses: cache.and_then(|counts| counts.l1d_misses),
        instructions: cache.and_then(|counts| counts.instructions),
        cycles: cache.and_then(|counts| counts.cycles),
        cold_misses: cache.and_then(|counts| counts.cold),
        capacity_misses: cache.and_then(|counts| counts.capacity),
        coherence_misses: cache.and_then(|counts| counts.coherence),
        ..blank.clone()
    };
    row.set_workers(
        &workers.iter().map(|account| (account.nodes, account.waiting_seconds)).collect::<Vec<_>>(),
    );
    row
}

/// When the search found the solution and kept it. An answer that no finished iteration gave took the whole search.
fn time_to_solution(entry: &Entry, outcome: &Outcome) -> f64 {
    let solves = |iteration: &Iteration| {
        entry.judge(iteration.pv.first().map(String::as_str), iteration.score.mate_in()).solved
            == Some(true)
    };
    let wrong = outcome
        .iterations
        .iter()
        .rposition(|iteration| !solves(iteration))
        .map_or(0, |last| last + 1);
    let until_found = outcome.iterations.get(..=wrong);
    until_found.map_or(outcome.seconds, |all| {
        all.iter().map(|each| each.seconds).sum::<f64>().min(outcome.seconds)
    })
}

pub fn timeline(blank: &Row, entry: &Entry, outcome: &Outcome) -> Timeline {
    let span = |span: &engine::Span| Span {
        worker: span.worker,
        start: span.start,
        end: span.end,
        activity: match span.activity {
            engine::Activity::Searching => Activity::Searching,
            engine::Activity::Wasted => Activity::Wasted,
            engine::Activity::Waiting => Activity::Waiting,
        },
    };
    Timeline {
        series: blank.series.clone(),
        workers: blank.workers,
        position: entry.id.clone(),
        source: blank.source,
        seconds: outcome.seconds,
        spans: outcome.timeline.iter().map(span).collect(),
    }
}

#[cfg(test)]
mod tests {
    use plyscale_notation::Suite;

    use super::*;

    #[test]
    fn a_solution_counts_from_when_it_was_last_found() {
        let suite =
            Suite::from_bytes("test", b"4k3/8/8/8/8/8/4P3/4K3 w - - bm e4;", false).unwrap();
        let seconds = |moves: &[&str]| {
            let iteration = |&best: &&str| Iteration {
                pv: vec![best.into()],
                seconds: 1.0,
                ..Iteration::default()
            };
            let outcome = Outcome {
                iterations: moves.iter().map(iteration).collect(),
                seconds: 9.0,
                ..Outcome::default()
            };
            time_to_solution(&suite.entries[0], &outcome)
        };
        assert_eq!(seconds(&["e2e4", "e2e4"]), 1.0);
        assert_eq!(seconds(&["e2e4", "e2e3", "e2e4", "e2e4"]), 3.0);
        assert_eq!(seconds(&["e2e3"]), 9.0);
    }
}
