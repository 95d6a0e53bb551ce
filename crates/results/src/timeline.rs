//! What every worker did during one search.

use serde::{Deserialize, Serialize};

use crate::Source;
use crate::row::words;

/// Recorded in a search of its own, which gives no row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timeline {
    pub series: String,
    pub workers: usize,
    pub position: String,
    pub source: Source,
    /// The length of the whole search.
    pub seconds: f64,
    pub spans: Vec<Span>,
}

/// A stretch of one worker's time, in seconds from the start of the search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredSpan", into = "StoredSpan")]
pub struct Span {
    pub worker: usize,
    pub start: f64,
    pub end: f64,
    pub activity: Activity,
}

words! {
    Activity {
        Searching = "searching",
        /// Searching a subtree whose result was thrown away.
        Wasted = "wasted",
        Waiting = "waiting",
    }
}

/// Spans come by the thousand, so they are stored without field names, in whole nanoseconds.
type StoredSpan = (usize, u64, u64, Activity);

impl From<StoredSpan> for Span {
    fn from((worker, start, end, activity): StoredSpan) -> Self {
        Self { worker, start: start as f64 / 1e9, end: end as f64 / 1e9, activity }
    }
}

impl From<Span> for StoredSpan {
    fn from(span: Span) -> Self {
        (
            span.worker,
            (span.start * 1e9).round() as u64,
            (span.end * 1e9).round() as u64,
            span.activity,
        )
    }
}
