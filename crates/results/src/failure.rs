use serde::{Deserialize, Serialize};

/// A task that ended early, on record until it succeeds. One that could not start has no row, only this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub series: String,
    pub workers: usize,
    /// 0 for the task that records a timeline.
    pub repeat: u32,
    /// The position it was searching, if it got that far.
    pub position: Option<String>,
    /// One line.
    pub cause: String,
    pub host: String,
    /// What it wrote to standard error, if anything, relative to the folder.
    pub log: Option<String>,
}
