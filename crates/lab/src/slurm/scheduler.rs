//! Calls to SLURM's commands. Each function makes one, however many jobs it is about.

use std::process::{Command, Stdio};
use std::{env, io};

use super::listing::{self, ACCOUNT_FORMAT, Entry, PARTITION_FORMAT, PartitionFacts, QUEUE_FORMAT};

/// Why SLURM gave no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Silence {
    #[error("{0} is not installed")]
    NotInstalled(&'static str),
    #[error("{0} failed: {1}")]
    Failed(&'static str, String),
}

fn call(
    program: &'static str,
    cluster: Option<&str>,
    arguments: &[String],
) -> Result<String, Silence> {
    let mut command = Command::new(program);
    command.args(cluster.map(|name| format!("--clusters={name}"))).args(arguments);
    // Variables such as SQUEUE_PARTITION would hide jobs from us.
    let prefix = program.to_uppercase() + "_";
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(&prefix))
    {
        command.env_remove(name);
    }
    let output = command.stdin(Stdio::null()).output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Silence::NotInstalled(program),
        _ => Silence::Failed(program, error.to_string()),
    })?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(Silence::Failed(
        program,
        complaint.lines().last().map_or(output.status.to_string(), str::to_owned),
    ))
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(str::to_owned).collect()
}

/// Live and lately finished jobs. They are asked for by name, since `squeue` fails on an id that it
/// has forgotten, and since ids get reused.
pub(super) fn queue(cluster: Option<&str>, names: &[&str]) -> Result<Vec<Entry>, Silence> {
    let arguments = format!(
        "--noheader --all --array --states=all --format={QUEUE_FORMAT} --name={}",
        names.join(",")
    );
    Ok(call("squeue", cluster, &words(&arguments))?
        .lines()
        .filter_map(listing::queue_entry)
        .collect())
}

/// An entry for each time that a job ran. Accounting lags, and many clusters have none.
pub(super) fn accounts(cluster: Option<&str>, ids: &[u64]) -> Result<Vec<Entry>, Silence> {
    let ids: Vec<_> = ids.iter().map(u64::to_string).collect();
    let arguments = format!(
        "--noheader --parsable2 --allocations --duplicates --format={ACCOUNT_FORMAT} --jobs={}",
        ids.join(",")
    );
    Ok(call("sacct", cluster, &words(&arguments))?
        .lines()
        .filter_map(listing::account_entry)
        .collect())
}

pub(super) fn cancel(cluster: Option<&str>, ids: &[u64]) -> Result<(), Silence> {
    call("scancel", cluster, &ids.iter().map(u64::to_string).collect::<Vec<_>>()).map(drop)
}

pub fn partitions() -> Result<Vec<PartitionFacts>, Silence> {
    let arguments = format!("--noheader --exact --format={PARTITION_FORMAT}");
    Ok(listing::partitions(&call("sinfo", None, &words(&arguments))?))
}

/// Such as `slurm 22.05.8`.
pub fn version() -> Result<String, Silence> {
    Ok(call("sbatch", None, &words("--version"))?.trim().to_owned())
}

pub fn has_accounting() -> bool {
    call("sacct", None, &words("--noheader --allocations --starttime=now-1minutes")).is_ok()
}
