//! One line of `runs.csv`.

use serde::{Deserialize, Serialize};

use crate::cell::{list, text};
use crate::{Colour, GameResult, Termination};

/// The per-worker lists of a row hold at most this many entries; see [`Row::set_workers`].
pub const MAX_WORKER_ENTRIES: usize = 128;

/// Gives an enum the words it has on disk, for printing too.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$about])* #[serde(rename = $word)] $variant,)*
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.pad(match self { $(Self::$variant => $word,)* })
            }
        }
    };
}
pub(crate) use words;

words! {
    /// Whether times come from a real clock or from the simulator's.
    #[derive(Default)]
    Source {
        #[default]
        Measured = "measured",
        Simulated = "simulated",
    }
}

words! {
    /// Whether cache figures come from the processor's counters or from the simulator's model.
    CacheSource {
        Hardware = "hardware",
        Modelled = "modelled",
    }
}

words! {
    /// How the search of one position ended. Only `ok` rows belong in a statistic.
    #[derive(Default)]
    Status {
        #[default]
        Ok = "ok",
        /// The search finished, but its score differs from the serial search's.
        Mismatch = "mismatch",
        /// The task crashed or reported an error during this position.
        Failed = "failed",
        /// The task reached its time limit during this position.
        Timeout = "timeout",
    }
}

impl Status {
    /// Whether the search ran to its end. Any other row is tried again by the next run.
    pub fn is_finished(self) -> bool {
        matches!(self, Self::Ok | Self::Mismatch)
    }
}

words! {
    /// Whether a cluster job had its nodes to itself.
    NodeUse {
        Exclusive = "exclusive",
        Shared = "shared",
    }
}

/// One search of one position, or one game of a match. What is unknown is `None` or empty, never 0.
///
/// Series, workers, position and repeat identify a row. Columns are found by name, so a release may
/// add one, and must never rename one or change its meaning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    /// A [`Series::name`](crate::Series::name).
    #[serde(with = "text")]
    pub series: String,
    pub algorithm: String,
    pub eval: String,
    pub variant: String,
    pub source: Source,
    pub workers: usize,
    /// A [`Position::id`](crate::Position::id).
    #[serde(with = "text")]
    pub position: String,
    /// Counts from 1. It is also the seed of a simulation.
    pub repeat: u32,
    pub status: Status,
    /// The last iteration that finished.
    pub depth: Option<u8>,
    /// The search alone.
    pub seconds: Option<f64>,
    pub nodes: Option<u64>,
    pub leaves: Option<u64>,
    /// Centipawns for the side to move; mate is ±(31000 − plies).
    pub score: Option<i32>,
    #[serde(with = "text")]
    pub best_move: String,
    /// `None` where the position sets no problem.
    pub solved: Option<bool>,
    /// Last-level misses, over all workers.
    pub cache_misses: Option<u64>,
    pub cache_source: Option<CacheSource>,

    pub points: Option<u32>,
    /// When the iteration ended from which on every answer solved the position.
    pub solution_seconds: Option<f64>,
    /// Legal moves at the root.
    pub root_moves: Option<u32>,
    /// Summed over workers: time spent idle or waiting, locks included.
    pub waiting_seconds: Option<f64>,
    /// Summed over workers: the part of `waiting_seconds` spent on locks.
    pub lock_seconds: Option<f64>,
    /// The most nodes that any one worker searched.
    pub busiest_nodes: Option<u64>,
    /// Nodes by worker; see [`Row::set_workers`].
    #[serde(with = "list")]
    pub worker_nodes: Vec<u64>,
    /// By worker, the thousandths of `seconds` that it was not waiting.
    #[serde(with = "list")]
    pub worker_busy: Vec<u16>,
    /// The depth of each entry in the lists that follow, which hold each iteration alone.
    #[serde(with = "list")]
    pub iteration_depths: Vec<u8>,
    #[serde(with = "list")]
    pub iteration_nodes: Vec<u64>,
    #[serde(with = "list")]
    pub iteration_leaves: Vec<u64>,
    #[serde(with = "list")]
    pub iteration_scores: Vec<i32>,
    /// Whole microseconds.
    #[serde(with = "list")]
    pub iteration_micros: Vec<u64>,
    /// The share of the transposition table in use at the end, from 0 to 1.
    pub table_fill: Option<f64>,

    pub cache_references: Option<u64>,
    pub l1d_misses: Option<u64>,
    pub instructions: Option<u64>,
    pub cycles: Option<u64>,
    pub cold_misses: Option<u64>,
    pub capacity_misses: Option<u64>,
    pub coherence_misses: Option<u64>,

    pub limit_depth: Option<u8>,
    pub limit_nodes: Option<u64>,
    pub limit_ms: Option<u64>,
    /// The series' [`chosen_options`](crate::Series::chosen_options), as `key=value` with spaces between.
    #[serde(with = "text")]
    pub options: String,
    /// The machine profile of a simulated row.
    #[serde(with = "text")]
    pub profile: String,
    #[serde(with = "text")]
    pub host: String,
    /// A [`Build::id`](crate::Build::id); for an outside engine, the same kind of hash of its program.
    pub build: String,
    #[serde(with = "text")]
    pub cpu: String,
    /// The cores that a measured task was allowed to use.
    pub granted_cores: Option<usize>,
    /// More workers than granted cores: counts and scores hold, and times mean nothing.
    pub oversubscribed: bool,
    /// `None` outside a cluster job.
    pub node_use: Option<NodeUse>,

    /// The [`Series::name`](crate::Series::name) of the other side. Only games have this and the
    /// columns up to `move_notes`; their `seconds` and `nodes` are the series' totals.
    #[serde(with = "text")]
    pub opponent: String,
    pub colour: Option<Colour>,
    pub result: Option<GameResult>,
    pub termination: Option<Termination>,
    /// The ending in words.
    #[serde(with = "text")]
    pub reason: String,
    /// As PGN writes it, in UTC.
    pub date: String,
    pub moves_made: Option<u32>,
    pub opponent_moves_made: Option<u32>,
    pub opponent_seconds: Option<f64>,
    pub opponent_nodes: Option<u64>,
    /// Those after the opening, in UCI text with spaces between.
    pub moves: String,
    /// Each move's score, depth and time, with semicolons between.
    #[serde(with = "text")]
    pub move_notes: String,

    /// Why the status is not `ok`. It stays the last column, where a write cut short harms no number.
    #[serde(with = "text")]
    pub error: String,
}

impl Row {
    /// Fills the per-worker columns from each worker's nodes and waiting seconds. Set `seconds` first.
    ///
    /// Past [`MAX_WORKER_ENTRIES`] workers, each entry is the mean of a group of
    /// consecutive workers, which keeps a row of 4,096 workers near a kilobyte.
    pub fn set_workers(&mut self, accounts: &[(u64, f64)]) {
        if accounts.is_empty() {
            return;
        }
        let groups = || accounts.chunks(accounts.len().div_ceil(MAX_WORKER_ENTRIES));
        let nodes = |group: &[(u64, f64)]| group.iter().map(|(nodes, _)| nodes).sum::<u64>();
        let waiting = |group: &[(u64, f64)]| group.iter().map(|(_, waiting)| waiting).sum::<f64>();
        self.waiting_seconds = Some(waiting(accounts));
        self.busiest_nodes = accounts.iter().map(|&(nodes, _)| nodes).max();
        self.worker_nodes = groups().map(|group| nodes(group) / group.len() as u64).collect();
        if let Some(seconds) = self.seconds.filter(|&seconds| seconds > 0.0) {
            let busy = groups().map(|group| 1.0 - waiting(group) / (seconds * group.len() as f64));
            self.worker_busy =
                busy.map(|share| (share.clamp(0.0, 1.0) * 1000.0).round() as u16).collect();
        }
    }
}
