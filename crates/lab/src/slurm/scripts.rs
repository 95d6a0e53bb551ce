//! The text of the job scripts, and of the script that sends them.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::value::Serde;
use minijinja::{Environment, ErrorKind, Value};
use serde_json::json;

use super::submission::SENDING_SCRIPT;
use super::{Batch, JOB_COMMAND, Request, Role, Submission, clock};
use crate::Error;

const JOB: &str = include_str!("../../slurm/job.sbatch.j2");
const SENDING: &str = include_str!("../../slurm/submit.sh.j2");
/// What finds the cluster, and so must survive the clearing of SLURM's variables.
const CLUSTER_VARIABLES: [&str; 5] =
    ["SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_CLUSTERS", "SLURM_JWT", "SLURM_MPI_TYPE"];
/// Options whose `SBATCH_` variable is honoured, unless the scripts set them.
const USER_OPTIONS: [&str; 3] = ["account", "qos", "reservation"];

/// File names and their text.
pub fn render(
    submission: &Submission,
    request: &Request,
    frozen: bool,
) -> Result<Vec<(String, String)>, Error> {
    let mut templates = Environment::new();
    templates.add_filter("directive", |text: &str| directive(text));
    templates.add_filter("shell", |text: &str| {
        let quoted = shlex::try_quote(text).map(String::from);
        quoted
            .map_err(|cause| minijinja::Error::new(ErrorKind::InvalidOperation, cause.to_string()))
    });
    let fill = |name: String, template, values: serde_json::Value| {
        let text = templates.render_str(template, Value::from(Serde(&values)));
        let text = text.map_err(|cause| Error::Failed(format!("cannot write {name}: {cause}")))?;
        Ok((name, text.trim_end().to_owned() + "\n"))
    };
    let jobs = submission.batches.iter();
    let jobs = jobs.map(|batch| {
        fill(format!("{}.sbatch", batch.label), JOB, job_values(submission, request, batch))
    });
    jobs.chain([fill(SENDING_SCRIPT.into(), SENDING, sending_values(submission, request, frozen))])
        .collect()
}

/// Quotes a value for an `#SBATCH` line, where nothing is expanded but spaces, quotes and `#` are special.
fn directive(text: &str) -> String {
    if text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-%".contains(c)) {
        return text.to_owned();
    }
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn job_values(submission: &Submission, request: &Request, batch: &Batch) -> serde_json::Value {
    let dir = submission.origin.display().to_string();
    let one_at_a_time =
        if batch.role == Role::Measure && !batch.shape.exclusive { "%1" } else { "" };
    let (tasks, jobs) = (batch.jobs.iter().map(Vec::len).sum::<usize>(), batch.jobs.len());
    let title = match batch.role {
        Role::Check => "Tries each series on one shallow search. If it fails, the other jobs are cancelled.".into(),
        Role::Pilot => "Times a few positions of each of these, so that later jobs ask for the time they need.".into(),
        Role::Measure => format!("Measures one task at a time. Tasks: {tasks}; jobs: {jobs}."),
        Role::Simulate => format!("Simulates up to {} tasks side by side. Tasks: {tasks}; jobs: {jobs}.", batch.lanes),
        Role::Report => "Checks the scores and builds the report. It must not start before the other jobs have ended.".into(),
    };
    json!({
        "title": title,
        "contents": contents(batch),
        "site": request.site,
        "account": request.account,
        "batch": { "name": batch.name, "shape": batch.shape },
        "time": clock(batch.minutes),
        "array": batch.is_array().then(|| format!("0-{}{one_at_a_time}", jobs - 1)),
        // A requeued job starts its time limit afresh, and so could spend past the cap.
        "capped": submission.max_su.is_some(),
        "log": format!("{}/{}", dir.replace('%', "%%"), batch.log("%a")),
        "dir": dir,
        "binary": submission.binary,
        "job_command": JOB_COMMAND,
    })
}

/// A line for each series, with its worker counts.
fn contents(batch: &Batch) -> Vec<String> {
    let mut counts: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for task in batch.jobs.iter().flatten() {
        counts.entry(&task.series).or_default().insert(task.workers);
    }
    let line = |(series, counts): (&String, BTreeSet<usize>)| {
        let counts: Vec<_> = counts.iter().map(usize::to_string).collect();
        format!("{}, workers {}", series.replace(char::is_control, " "), counts.join(" "))
    };
    counts.into_iter().map(line).collect()
}

fn sending_values(submission: &Submission, request: &Request, frozen: bool) -> serde_json::Value {
    let [check, work @ .., report] = &submission.batches[..] else {
        unreachable!("every schedule has both")
    };
    let stages = work.chunk_by(|a, b| a.stage == b.stage);
    let stages: Vec<Vec<_>> =
        stages.map(|stage| stage.iter().map(|batch| &batch.label).collect()).collect();
    let is_set = |option: &str| {
        (option == "account" && request.account.is_some())
            || request.site.sbatch.iter().any(|line| line.contains(&format!("--{option}")))
    };
    let honoured = USER_OPTIONS.into_iter().filter(|option| !is_set(option));
    let honoured = honoured.map(|option| format!("SBATCH_{}", option.to_uppercase()));
    json!({
        "frozen": frozen,
        "dir": submission.origin,
        "kept_variables": honoured.chain(CLUSTER_VARIABLES.map(String::from)).collect::<Vec<_>>(),
        "check": check.label,
        "stages": stages,
        "report": report.label,
    })
}
