//! What the runner and a task's process say to each other: one line of JSON in, a line for each result out.
//! Both ends are the same binary, so this may change freely.

use std::time::Duration;

use plyscale_engine::Config;
use plyscale_notation::Entry;
use plyscale_results::{Limits, Row, Timeline};
use serde::{Deserialize, Serialize};

/// The hidden subcommand that must call [`serve_task`](crate::serve_task).
pub const TASK_COMMAND: &str = "run-task";

/// Starts each line that holds a message.
pub const MARK: &str = "plyscale-task:";

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub config: Config,
    pub limits: Limits,
    /// Whether there may be more workers than granted cores.
    pub oversubscribe: bool,
    /// The longest that the untimed first search may take.
    pub warmup: Option<Duration>,
    pub entries: Vec<Entry>,
    /// What all the task's rows have in common.
    pub blank: Row,
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    /// The workers are up, so a failure from here on belongs to a position.
    Started,
    Row(Box<Row>),
    Timeline(Timeline),
    CountersAbsent(String),
    Failed(String),
}
