//! What the ranks of `mpi-steal` say to each other.

use plyscale_search::{Candidate, Entry, Finding, Progress, Searched, Site};
use serde::{Deserialize, Serialize};

/// Numbers the jobs that one rank has lent.
pub type Ticket = u32;

#[derive(Serialize, Deserialize)]
pub enum Message {
    /// A thread wants a job on this level or above. Answered by a job or by nothing.
    Ask {
        thread: usize,
        lowest: usize,
    },
    /// The result of a job, and a request for the next at the same point. Answered as an ask is.
    Done {
        thread: usize,
        ticket: Ticket,
        result: Box<Searched<Option<Finding>>>,
    },
    /// A thread wants the entry for a key that the receiver is home to.
    Fetch {
        thread: usize,
        key: u64,
    },
    Answer {
        thread: usize,
        answer: Answer,
    },
    /// The job's result is no longer wanted, or its bound has improved.
    Abort {
        ticket: Ticket,
    },
    /// The sender has an idle thread, and wants the next hint.
    Idle,
    /// This rank had room for helpers on this level a moment ago.
    Hint {
        victim: usize,
        level: usize,
    },
    Store {
        key: u64,
        entry: Entry,
    },
    /// The root has been searched.
    Finish,
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Nothing,
    Job(Box<Job>),
    Entry(Entry),
}

/// One move of a split point on another rank.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub ticket: Ticket,
    pub level: usize,
    pub site: Site,
    pub candidate: Candidate,
    pub progress: Progress,
    /// A level on which the lender still has room.
    pub more: Option<usize>,
}
