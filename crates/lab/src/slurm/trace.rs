//! What a job writes down about itself, for when the scheduler has forgotten it.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use plyscale_results::write_atomically;
use serde::{Deserialize, Serialize};

const TRACES: &str = "traces";
/// A job that dies without a word ran at most this much longer than its trace says.
pub const HEARTBEAT: Duration = Duration::from_secs(30);

/// One run of one job. A requeued job leaves several.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    pub name: String,
    pub index: usize,
    pub restarts: u32,
    pub seconds: f64,
    pub ending: Option<Result<(), String>>,
}

impl Trace {
    /// Keeps a trace in the submission's folder `dir` while `work` runs.
    pub fn keep<E: std::fmt::Display>(
        dir: &Path,
        name: &str,
        index: usize,
        work: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        let restarts =
            env::var("SLURM_RESTART_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
        let path = dir.join(TRACES).join(format!("{name}.{index}.{:08x}.json", fastrand::u32(..)));
        let start = Instant::now();
        let save = |ending| {
            let trace = Self {
                name: name.to_owned(),
                index,
                restarts,
                seconds: start.elapsed().as_secs_f64(),
                ending,
            };
            if let Err(cause) =
                write_atomically(&path, &serde_json::to_vec(&trace).expect("it is plain data"))
            {
                eprintln!("warning: {cause}");
            }
        };
        save(None);
        let outcome = thread::scope(|scope| {
            let (_working, done) = mpsc::channel::<()>();
            let save = &save;
            scope.spawn(move || {
                while done.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                    save(None);
                }
            });
            work()
        });
        save(Some(outcome.as_ref().copied().map_err(|cause| format!("{cause:#}"))));
        outcome
    }

    /// Each job's latest run comes after its earlier ones.
    pub fn read_all(dir: &Path) -> Vec<Self> {
        let paths = fs::read_dir(dir.join(TRACES))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let paths =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
        let mut traces: Vec<Self> =
            paths.filter_map(|path| serde_json::from_slice(&fs::read(path).ok()?).ok()).collect();
        traces.sort_by_key(|trace| trace.restarts);
        traces
    }
}
