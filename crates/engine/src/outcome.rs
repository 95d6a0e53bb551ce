//! What a search found and what it cost, in plain values.

use std::time::Duration;

use plyscale_runtime::{Activity, CacheCounts, Finished, Ledger, Report};
use plyscale_search::{Root, Score, Window};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    #[default]
    Measured,
    Simulated,
}

/// One finished iteration. Its counts and time are for it alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Iteration {
    pub depth: u8,
    pub score: Score,
    pub nodes: u64,
    pub leaves: Option<u64>,
    pub seconds: f64,
    /// In UCI text.
    pub pv: Vec<String>,
}

/// The result of the last finished iteration, and the cost of the whole search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub best_move: Option<String>,
    pub score: Score,
    pub depth: u8,
    pub pv: Vec<String>,
    pub nodes: u64,
    pub leaves: Option<u64>,
    pub seconds: f64,
    pub source: Source,
    /// Whether an opening book chose the move.
    pub from_book: bool,
    pub iterations: Vec<Iteration>,
    /// Rank by rank, and thread by thread. Empty for an outside engine.
    pub workers: Vec<Account>,
    /// The share of the table in use.
    pub table_fill: Option<f64>,
    pub cache: Option<CacheCounts>,
    /// Why there are no hardware counts, and what to do about it.
    pub cache_absent: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub timeline: Vec<Span>,
    /// Every node of every iteration, in the order they were finished.
    #[serde(skip)]
    pub tree: Vec<TreeNode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub nodes: u64,
    /// Idle, or waiting for a lock.
    pub waiting_seconds: f64,
    pub lock_seconds: f64,
}

/// Seconds from the start of the search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub worker: usize,
    pub start: f64,
    pub end: f64,
    pub activity: Activity,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TreeNode {
    /// The moves from the root in UCI text, where `0000` is a pass.
    pub path: Vec<String>,
    pub depth: i32,
    pub window: Window,
    pub score: Score,
    pub worker: usize,
}

impl Iteration {
    pub(crate) fn of(finished: &Finished, root: &Root) -> Iteration {
        Iteration {
            depth: finished.depth.0 as u8,
            score: finished.finding.score,
            nodes: finished.counts.nodes,
            leaves: Some(finished.counts.leaves),
            seconds: finished.time.as_secs_f64(),
            pv: root.spell(finished.finding.line.iter().copied()),
        }
    }
}

impl Outcome {
    /// Puts together the reports of all ranks. Rank 0's clock is the search's.
    pub(crate) fn of(reports: &[Report], root: &Root, source: Source) -> Outcome {
        let time = reports[0].time;
        let iterations: Vec<_> =
            reports[0].iterations.iter().map(|finished| Iteration::of(finished, root)).collect();
        let Iteration { depth, score, pv, .. } = iterations[iterations.len() - 1].clone();
        let ledgers: Vec<&Ledger> = reports.iter().flat_map(|report| &report.ledgers).collect();
        let account = |ledger: &&Ledger| Account {
            nodes: ledger.counts.nodes,
            waiting_seconds: time.saturating_sub(ledger.busy).as_secs_f64(),
            lock_seconds: ledger.lock_wait.as_secs_f64(),
        };
        let fills: Option<f64> = reports.iter().map(|report| report.table_fill).sum();
        Outcome {
            best_move: pv.first().cloned(),
            score,
            depth,
            pv,
            nodes: ledgers.iter().map(|ledger| ledger.counts.nodes).sum(),
            leaves: Some(ledgers.iter().map(|ledger| ledger.counts.leaves).sum()),
            seconds: time.as_secs_f64(),
            source,
            from_book: false,
            iterations,
            workers: ledgers.iter().map(account).collect(),
            table_fill: fills.map(|sum| sum / reports.len() as f64),
            cache: None,
            cache_absent: None,
            timeline: timeline(&ledgers, time),
            tree: tree(&ledgers, root),
        }
    }

    pub(crate) fn with_counters(self, counts: Result<CacheCounts, String>) -> Outcome {
        Outcome { cache: counts.as_ref().ok().copied(), cache_absent: counts.err(), ..self }
    }
}

/// Each worker's spans of searching, with the gaps between them as waiting.
fn timeline(ledgers: &[&Ledger], length: Duration) -> Vec<Span> {
    let mut timeline: Vec<Span> = Vec::new();
    if ledgers.iter().all(|ledger| ledger.spans.is_empty()) {
        return timeline;
    }
    for (worker, ledger) in ledgers.iter().enumerate() {
        let mut spans = ledger.spans.clone();
        spans.sort_by_key(|span| span.start);
        let mut reached = 0.0;
        let mut extend_to = |end: Duration, activity| {
            let end = end.min(length).as_secs_f64();
            match timeline.last_mut() {
                _ if end <= reached => return,
                Some(last) if last.worker == worker && last.activity == activity => last.end = end,
                _ => timeline.push(Span { worker, start: reached, end, activity }),
            }
            reached = end;
        };
        for span in spans {
            extend_to(span.start, Activity::Waiting);
            extend_to(span.end, span.activity);
        }
        extend_to(length, Activity::Waiting);
    }
    timeline
}

fn tree(ledgers: &[&Ledger], root: &Root) -> Vec<TreeNode> {
    let by_worker = ledgers.iter().enumerate();
    let mut visits: Vec<_> = by_worker
        .flat_map(|(worker, ledger)| ledger.visits.iter().map(move |visit| (worker, visit)))
        .collect();
    visits.sort_by_key(|(_, (time, _))| *time);
    let node = |(worker, (_, visit)): (usize, &(Duration, plyscale_search::Visit))| TreeNode {
        path: root.spell(visit.path.iter().copied()),
        depth: visit.depth.0,
        window: visit.window,
        score: visit.score,
        worker,
    };
    visits.into_iter().map(node).collect()
}
