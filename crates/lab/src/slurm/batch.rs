//! One call of `sbatch`: a job, or an array of like jobs.

use plyscale_results::NodeUse;
use serde::{Deserialize, Serialize};

use crate::Task;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Tries every series on a shallow search, before anything is spent.
    Check,
    /// Searches a few positions of each task, to learn how long the rest will take.
    Pilot,
    Measure,
    Simulate,
    Report,
}

impl Role {
    pub fn word(self) -> &'static str {
        ["check", "pilot", "measure", "simulate", "report"][self as usize]
    }
}

/// What a job asks the scheduler for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// Empty for the cluster's default.
    pub partition: String,
    pub nodes: usize,
    /// On each node.
    pub cores: usize,
    pub exclusive: bool,
    pub su_per_hour: f64,
}

impl Shape {
    pub fn su(&self, seconds: f64) -> f64 {
        self.su_per_hour * seconds / 3600.0
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.nodes, self.cores)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    /// What its script and logs are named after, such as `2-measure`.
    pub label: String,
    /// SLURM's name for its jobs, which no other job has.
    pub name: String,
    pub role: Role,
    pub shape: Shape,
    /// The time limit of each job.
    pub minutes: u64,
    /// It starts once every batch of an earlier stage has ended.
    pub stage: usize,
    /// How many tasks a job does at once, which is more than one only for simulations.
    pub lanes: usize,
    /// The tasks of each job.
    pub jobs: Vec<Vec<Task>>,
}

impl Batch {
    pub(super) fn new(role: Role, shape: Shape, minutes: u64, jobs: Vec<Vec<Task>>) -> Self {
        Self {
            label: String::new(),
            name: String::new(),
            role,
            shape,
            minutes,
            stage: 0,
            lanes: 1,
            jobs,
        }
    }

    pub fn is_array(&self) -> bool {
        self.jobs.len() > 1
    }

    pub(super) fn node_use(&self) -> NodeUse {
        if self.shape.exclusive { NodeUse::Exclusive } else { NodeUse::Shared }
    }

    /// The charge if every job runs to its time limit.
    pub fn most_su(&self) -> f64 {
        self.jobs.len() as f64 * self.shape.su(self.minutes as f64 * 60.0)
    }

    /// Relative to the submission's folder. `index` is that of a job in the array, or SLURM's `%a`.
    pub(super) fn log(&self, index: impl std::fmt::Display) -> String {
        if self.is_array() {
            format!("logs/{}.{index}.log", self.label)
        } else {
            format!("logs/{}.log", self.label)
        }
    }
}
