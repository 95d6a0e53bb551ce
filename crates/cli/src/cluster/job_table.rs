//! What `submit` prints: the jobs, their wall time, and the most they can cost.

use plyscale_lab::slurm::{Basis, Batch, Request, Role, Schedule, Share, Submission, clock};

use crate::text::{count, table};

pub fn describe(schedule: &Schedule, request: &Request, submission: &Submission) -> String {
    let jobs = schedule.batches.iter().map(|batch| {
        let shape = &batch.shape;
        let tasks = batch.jobs.iter().map(Vec::len).sum::<usize>();
        [
            batch.label.clone(),
            submission.ids.get(&batch.label).map_or("-".into(), u64::to_string),
            if shape.partition.is_empty() { "default".into() } else { shape.partition.clone() },
            format!(
                "{} x {} {}",
                shape.nodes,
                shape.cores,
                if shape.exclusive { "exclusive" } else { "shared" }
            ),
            batch.jobs.len().to_string(),
            if matches!(batch.role, Role::Check | Role::Report) {
                String::new()
            } else {
                tasks.to_string()
            },
            clock(batch.minutes),
            su(batch.most_su()),
        ]
    });
    let header =
        ["script", "id", "partition", "nodes x cores", "jobs", "tasks", "wall time", "most SU"];
    let parts = [by_series(schedule), Some(table(header, jobs)), Some(total(schedule, request))];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

fn by_series(schedule: &Schedule) -> Option<String> {
    let row = |share: &Share| {
        let seconds = share.seconds.ceil() as u64;
        let basis = match share.basis {
            Basis::Rows => "earlier rows",
            Basis::Movetime => "movetime",
            Basis::Timeout => "timeout",
        };
        [
            share.series.clone(),
            share.workers.to_string(),
            share.tasks.to_string(),
            format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
            basis.into(),
            su(share.su),
        ]
    };
    let mut rest: [String; 6] = Default::default();
    rest[0] = "check, report and slack".into();
    rest[5] = su(schedule.most_su() - schedule.shares.iter().map(|share| share.su).sum::<f64>());
    let rows = schedule.shares.iter().map(row).chain([rest]);
    (!schedule.shares.is_empty())
        .then(|| table(["series", "workers", "tasks", "time allowed", "from", "most SU"], rows))
}

fn total(schedule: &Schedule, request: &Request) -> String {
    let node_minutes =
        |batch: &Batch| (batch.jobs.len() * batch.shape.nodes) as u64 * batch.minutes;
    let hours = schedule.batches.iter().map(node_minutes).sum::<u64>() as f64 / 60.0;
    let mut line = format!(
        "{}, {hours:.1} node-hours of wall time: at most {} SU",
        count(schedule.job_count(), "job"),
        su(schedule.most_su())
    );
    if request.spent_su > 0.0 {
        line += &format!(", with {} already spent", su(request.spent_su));
    }
    if let Some(most) = request.max_su {
        line += &format!(", under a cap of {most}");
    }
    line
}

pub fn su(amount: f64) -> String {
    format!("{amount:.*}", if amount < 10.0 { 2 } else { 1 })
}
