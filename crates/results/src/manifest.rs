//! `manifest.json`: what was asked for, and with what it was run.
//!
//! Every field has a default and unknown fields are ignored, so a release may add fields freely.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::row::words;
use crate::{Contest, Source, TimeControl};

/// Raised only when an older release would misread a new folder.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// Stamped when the manifest is saved.
    pub format_version: u32,
    pub name: String,
    pub description: String,
    /// Shuffles the order of tasks.
    pub seed: u64,
    /// The command that made the folder.
    #[serde(flatten)]
    pub first: Invocation,
    /// Each later command that added to it.
    pub history: Vec<Invocation>,
    pub suite: SuiteRecord,
    /// The positions that some series searches, in the suite's order.
    pub positions: Vec<Position>,
    /// Baselines included.
    pub series: Vec<Series>,
    /// The position whose worker timelines are recorded.
    pub timeline: Option<String>,
    /// Whether measured series may have more workers than granted cores.
    pub oversubscribe: bool,
    /// The longest a task may take.
    pub task_timeout_seconds: f64,
    /// The longest that the untimed search at the start of a measured task may take.
    pub warmup_seconds: f64,
    /// The command that starts MPI ranks, if not the default.
    pub launcher: Option<Vec<String>>,
}

impl Manifest {
    pub fn series_named(&self, name: &str) -> Option<&Series> {
        self.series.iter().find(|series| series.name == name)
    }

    /// Every command that wrote to the folder, oldest first.
    pub fn invocations(&self) -> impl Iterator<Item = &Invocation> {
        std::iter::once(&self.first).chain(&self.history)
    }
}

/// One `run` or `submit`. For `submit` the machine is the login node; rows name the nodes that searched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Invocation {
    /// RFC 3339, in UTC.
    pub started: String,
    pub command: Vec<String>,
    /// The frozen experiment file, relative to the folder.
    pub experiment: String,
    pub build: Build,
    pub machine: Machine,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Build {
    /// `b` and the first twelve hex digits of the binary's SHA-256. The letter keeps it text in a spreadsheet.
    pub id: String,
    pub version: String,
    pub commit: Option<String>,
    /// Whether the source differed from that commit.
    pub dirty: Option<bool>,
    pub compiler: String,
    pub target: String,
    /// Cargo's profile: times from a `debug` build say little.
    pub profile: String,
    pub flags: String,
    /// The MPI library, in a build that has one.
    pub mpi: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Machine {
    pub host: String,
    pub os: String,
    pub cpu: String,
    pub granted_cores: usize,
    /// The same, with the hardware threads of one core counted once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub physical_cores: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SuiteRecord {
    /// As the experiment named it. The folder's copy is `suite.epd`.
    pub name: String,
    pub sha256: String,
    /// The lines that `--skip-bad` left out, each with its cause.
    pub skipped: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    /// Unique in the suite.
    pub id: String,
    pub fen: String,
    pub root_moves: u32,
    /// What the best move is worth, where the suite gives points.
    pub max_points: Option<u32>,
}

words! {
    /// What a variant's workers are.
    #[derive(Default)]
    Family {
        #[default]
        Serial = "serial",
        Threads = "threads",
        Ranks = "ranks",
        /// Threads of another program.
        Outside = "outside",
    }
}

/// One curve: a way of searching, at one or more worker counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Series {
    /// Unique in the folder, and what `--redo` and `--against` take. It may hold any text.
    pub name: String,
    /// For legends: the user's name for it, or what sets it apart. It does not state the source.
    pub label: String,
    /// Empty for an outside engine, as is `eval`.
    pub algorithm: String,
    pub eval: String,
    pub variant: String,
    pub family: Family,
    pub source: Source,
    /// The machine that a simulated series models.
    pub profile: Option<Profile>,
    /// Whether every score must equal the baseline's.
    pub exact: bool,
    /// Every option, defaults filled in.
    pub options: BTreeMap<String, String>,
    /// The options that differ from their defaults.
    pub chosen_options: BTreeMap<String, String>,
    /// The digest of each file or folder that an option names, by its path.
    pub files: BTreeMap<String, String>,
    /// Whether it was added only to be a baseline.
    pub automatic: bool,
    /// Whether the user chose `name`, rather than it being made from the settings.
    pub named: bool,
    /// The same for `label`.
    pub labelled: bool,
    pub repeats: u32,
    /// The ids of the positions it searches.
    pub positions: Vec<String>,
    /// By rising worker count.
    pub points: Vec<Point>,
    /// Present if it plays games rather than searching positions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contest: Option<Box<Contest>>,
}

impl Series {
    pub fn point(&self, workers: usize) -> Option<&Point> {
        self.points.iter().find(|point| point.workers == workers)
    }
}

/// A series at one worker count. Under weak scaling, limits and baseline differ from point to point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Point {
    pub workers: usize,
    /// MPI ranks; 1 outside that family.
    pub ranks: usize,
    /// Threads in each rank.
    pub threads: usize,
    pub limits: Limits,
    /// The series whose rows at one worker this point is compared with.
    /// A serial series names itself, and so does an outside engine.
    pub baseline: String,
    /// Whether a timeline is recorded here.
    pub timeline: bool,
}

/// What ends a search: the first of these to be reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub depth: Option<u8>,
    pub nodes: Option<u64>,
    pub movetime_ms: Option<u64>,
    /// Only in a match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words = [
            self.depth.map(|n| format!("depth {n}")),
            self.nodes.map(|n| format!("{n} node{}", if n == 1 { "" } else { "s" })),
            self.movetime_ms.map(|n| format!("{n} ms")),
            self.clock.map(|clock| format!("{clock} s")),
        ];
        f.write_str(&words.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub name: String,
    /// The frozen copy, relative to the folder and named by its hash; `None` for a profile built into the binary.
    pub file: Option<String>,
}
