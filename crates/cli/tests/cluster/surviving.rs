//! Jobs that end badly, and the submit after them.

use crate::desk::{Desk, QUICK, SMALL_NODES, assert_has, number_after};
use crate::slurm::{Slurm, wait_until};
use crate::support::stdout_of;

/// Five seconds of work in 20 searches, long enough to be interrupted.
const SLOW: &str = "submit --variant serial --movetime 250 --suite suite.epd --positions 4 --repeats 5 --site bridges2 --out out";

fn start_slow_work(desk: &Desk) {
    desk.succeeds(SLOW);
    wait_until("a task has ended and the next has a row", || desk.rows("out").len() > 4);
}

/// Checks that submitting again sends just the missing tasks, and keeps every row.
fn resume(desk: &Desk) {
    let mut kept = desk.rows("out");
    kept.retain(|row| row.status.is_finished());
    assert!(kept.len() < 20);
    desk.succeeds(SLOW);
    assert_eq!(number_after(&desk.scripts(2)[1], "Tasks: ") as usize, 5 - kept.len() / 4);
    desk.wait(true);
    let rows = desk.assert_complete(20);
    assert!(kept.iter().all(|row| rows.contains(row)));
}

#[test]
fn cancel_ends_only_its_own_jobs_and_submit_resumes() {
    let Some(slurm) = Slurm::shared() else { return };
    let (desk, other) = (Desk::on(slurm), Desk::on(slurm));
    other.write("held.toml", format!("sbatch = ['--hold']\n{SMALL_NODES}"));
    let held = format!("submit {QUICK} --site held.toml --out out");
    other.succeeds(&held);
    assert_has(&other.succeeds(&held), "nothing was sent");
    assert_has(&other.fails(&format!("{held} --repeats 9"), 2), "nothing was sent");
    assert_has(&other.fails(&format!("run {QUICK} --out out"), 2), "still queued or running");
    assert!(!other.has("out/slurm/2"));
    stdout_of(std::process::Command::new("cp").current_dir(&other.dir).args(["-r", "out", "copy"]));
    assert_has(&other.succeeds("cancel copy"), "no job queued");

    start_slow_work(&desk);
    assert_has(&desk.succeeds("cancel out"), "cancelled 2 jobs");
    assert_has(&desk.succeeds("status out"), "cancelled");
    // A user's own filter must not hide the jobs.
    let status = stdout_of(other.plyscale("status out").env("SQUEUE_PARTITION", "RM-shared"));
    assert_has(&status, "6 pending");
    assert_eq!(status.matches("pending (JobHeldUser)").count(), 3, "{status}");
    other.succeeds("cancel out");
    resume(&desk);
}

#[test]
fn a_job_killed_mid_task_still_gets_a_report_and_is_resumed() {
    let Some(slurm) = Slurm::shared() else { return };
    let desk = Desk::on(slurm);
    start_slow_work(&desk);
    slurm.run(&format!("scancel --batch --signal=ALRM {}", desk.id_of("2-measure")));
    let status = desk.wait(false);
    assert_has(&status, "failed: job 2-measure: it was killed");
    assert_has(&status, "log: out/slurm/1/logs/2-measure.log");
    assert!(desk.has("out/report.html"));
    resume(&desk);
}

#[test]
fn a_job_requeued_from_a_dead_node_does_only_what_is_left() {
    let Some(slurm) = Slurm::start(&[]) else { return };
    let desk = Desk::on(&slurm);
    start_slow_work(&desk);
    let (job, kept) = (desk.id_of("2-measure"), desk.rows("out"));
    let node = slurm.run(&format!("squeue --noheader --format=%N --jobs={job}"));
    slurm.run(&format!("scontrol update NodeName={node} State=DOWN Reason=test"));
    wait_until("it is requeued", || desk.succeeds("status out").contains("pending (BeginTime)"));
    assert_has(&desk.succeeds(SLOW), "nothing was sent");

    // A requeued job would wait two minutes.
    slurm.run(&format!("scontrol update JobId={job} StartTime=now"));
    desk.wait(true);
    let rows = desk.assert_complete(20);
    assert!(kept.iter().all(|row| rows.contains(row)));
    let log = desk.read("out/slurm/1/logs/2-measure.log");
    let counts: Vec<_> = log
        .lines()
        .filter(|line| line.starts_with("tasks to run"))
        .map(|line| number_after(line, ": "))
        .collect();
    assert!(matches!(counts[..], [5.0, ..5.0]), "{log}");
}

#[test]
fn a_failed_check_cancels_the_rest_and_says_why() {
    let Some(slurm) = Slurm::shared() else { return };
    let desk = Desk::on(slurm);
    desk.write("site.toml", format!("setup = ['no-such-module-command']\n{SMALL_NODES}"));
    desk.succeeds(&format!("submit {QUICK} --site site.toml --out out"));
    let status = desk.wait(false);
    assert_has(&status, "failed: job 1-check: ");
    assert_has(&status, "no-such-module-command: command not found");
    assert_has(&status, "cancelled");
    assert!(!desk.has("out/slurm/1/logs/2-measure.log"));

    if cfg!(feature = "mpi") {
        desk.succeeds("submit --variant mpi-root --workers 2 --depth 3 --launcher absent --site bridges2 --out out");
        let status = desk.wait(false);
        assert_has(&status, "cannot start the launcher `absent`");
        assert!(desk.rows("out").is_empty() && desk.has("out/slurm/2/logs/3-report.log"));
    }
}

#[test]
fn jobs_sent_before_sbatch_fails_are_known_and_get_their_report() {
    let Some(slurm) = Slurm::shared() else { return };
    let desk = Desk::on(slurm);
    let absent = "[[partitions]]\nname = 'absent'\ncores_per_node = 2\n";
    desk.write("site.toml", absent);
    assert_has(
        &desk.fails(&format!("submit {QUICK} --site site.toml --out out"), 1),
        "nothing was sent",
    );

    // The profile promises longer jobs than the cluster allows, and only the simulations need one.
    desk.write("site.toml", format!("{SMALL_NODES}max_time = '999h'"));
    let series = "[[series]]\nvariant = 'serial'\n";
    desk.write("two.toml", format!("repeats = 1\npositions = 2\n{series}movetime = 10\n{series}depth = 3\nsimulate = 'bridges2'"));
    let refusal = desk.fails("submit two.toml --timeout 100h --site site.toml --out out", 1);
    assert_has(&refusal, "3 of 4 scripts were sent");
    let status = desk.wait(false);
    assert_has(&status, "1 of 2 tasks done");
    assert_has(&status, "not sent");
    desk.assert_complete(2);

    desk.succeeds("submit two.toml --site site.toml --out out");
    desk.wait(true);
    desk.assert_complete(4);
}

#[test]
fn a_failed_task_is_shown_with_its_cause_and_the_others_go_on() {
    let Some(slurm) = Slurm::shared() else { return };
    let desk = Desk::on(slurm);
    desk.succeeds("submit --algorithm minimax --variant serial --depth 2,20 --positions 1 --repeats 1 --timeout 2s --site bridges2 --out out");
    let status = desk.wait(false);
    assert_has(&status, "1 of 2 tasks done, 0 running, 0 pending, 1 failed");
    assert_has(&status, "d20 at 1 worker, repeat 1: timed out after 2s");
    assert!(desk.has("out/report.html"));
}

#[test]
fn a_queued_job_refuses_a_book_that_was_edited_meanwhile() {
    let Some(slurm) = Slurm::shared() else { return };
    let desk = Desk::on(slurm);
    desk.write("book.bin", [0; 16]);
    desk.write("held.toml", format!("sbatch = ['--hold']\n{SMALL_NODES}"));
    desk.succeeds(&format!("submit {QUICK} --set book=book.bin --site held.toml --out out"));
    desk.write("book.bin", [1; 16]);
    for script in ["3-report", "2-measure", "1-check"] {
        slurm.run(&format!("scontrol release {}", desk.id_of(script)));
    }
    assert_has(&desk.wait(false), "book.bin has changed");
    assert!(desk.rows("out").is_empty());
}
