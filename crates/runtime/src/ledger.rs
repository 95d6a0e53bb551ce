//! What one worker did with its time.

use std::time::Duration;

use plyscale_search::{Counts, Visit};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    Searching,
    /// Searching a subtree that was then aborted.
    Wasted,
    Waiting,
}

/// A stretch of one worker's time, counted from the start of the search.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Span {
    pub start: Duration,
    pub end: Duration,
    pub activity: Activity,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub counts: Counts,
    /// Time spent searching, less the lock waits within it. The rest of the search was waiting.
    pub busy: Duration,
    pub lock_wait: Duration,
    /// When it was searching, if a timeline was asked for.
    pub spans: Vec<Span>,
    /// The nodes it finished and when, if the tree was asked for.
    #[serde(skip)]
    pub visits: Vec<(Duration, Visit)>,
}

impl Ledger {
    pub(crate) fn absorb(&mut self, other: Ledger) {
        self.counts = self.counts + other.counts;
        self.busy += other.busy;
        self.lock_wait += other.lock_wait;
        self.spans.extend(other.spans);
        self.visits.extend(other.visits);
    }
}
