//! Wall times, the cap, and the count of SU spent.

use std::env;
use std::process::Command;

use crate::desk::{Desk, QUICK, SMALL_NODES, assert_has, number_after};
use crate::slurm::{Slurm, wait_until};
use crate::support::{program, stdout_of};

#[test]
fn a_pilot_keeps_its_rows_and_shortens_the_wall_time() {
    let Some(slurm) = Slurm::shared() else { return };
    let desk = Desk::on(slurm);
    let submit = "submit --algorithm alphabeta --variant loop --workers 2 --depth 3 --suite suite.epd --positions 5 --repeats 2 --site bridges2 --out out";
    assert_has(&desk.fails(&format!("{submit} --max-su 40"), 2), "--pilot");
    desk.succeeds(&format!("{submit} --max-su 40 --pilot"));
    desk.wait(true);
    let piloted = desk.assert_complete(2 * 3);

    let printed = desk.succeeds(submit);
    assert_has(&printed, "under a cap of 40");
    assert!(number_after(&printed, "at most ") < 15.0, "{printed}");
    desk.wait(true);
    let rows = desk.assert_complete(2 * 5 * 2);
    assert!(piloted.iter().all(|row| rows.contains(row)));
}

/// Runs jobs at a price that makes each second count, and waits until `squeue` has forgotten them.
fn spend_and_forget(slurm: &Slurm, desk: &Desk) -> String {
    desk.write("site.toml", format!("{SMALL_NODES}su_per_core_hour = 1800"));
    let submit = "submit --variant serial --movetime 500 --suite suite.epd --positions 4 --site site.toml --out out";
    desk.succeeds(&format!("{submit} --repeats 1 --max-su 9000"));
    desk.wait(true);
    wait_until("the jobs are forgotten", || slurm.run("squeue --noheader --states=all").is_empty());
    // A second costs 1 SU, and the search alone took two.
    let status = desk.succeeds("status out");
    let spent = number_after(&status, "spent: ");
    assert!(spent >= 2.0, "{status}");
    assert_has(&status, "1 of 1 tasks done");
    assert_eq!(status.matches(" done").count(), 4, "{status}");

    let next = number_after(&desk.succeeds(&format!("{submit} --repeats 2 --dry-run")), "at most ");
    let refusal = desk.fails(&format!("{submit} --repeats 2 --max-su {}", next + spent - 0.5), 2);
    assert_has(&refusal, "are spent");
    status
}

#[test]
fn without_accounting_the_jobs_own_clocks_count_against_the_cap() {
    let Some(slurm) = Slurm::start(&["MinJobAge=2"]) else { return };
    assert_has(&spend_and_forget(&slurm, &Desk::on(&slurm)), "own clocks");
}

#[test]
fn with_accounting_sacct_counts_against_the_cap() {
    let found = program("slurmdbd").and(program("mariadbd"));
    let Some(slurm) = found.and_then(|_| Slurm::start(&["--accounting", "MinJobAge=2"])) else {
        return;
    };
    let status = spend_and_forget(&slurm, &Desk::on(&slurm));
    assert!(!status.contains("own clocks"), "{status}");
}

#[test]
fn status_makes_two_scheduler_calls_however_many_jobs_there_are() {
    let Some(slurm) = Slurm::shared() else { return };
    let desk = Desk::on(slurm);
    desk.write(
        "site.toml",
        format!("sbatch = ['--hold']\njob_time = '1m'\nmax_array = 50\n{SMALL_NODES}"),
    );
    desk.succeeds(&format!("submit {QUICK} --repeats 100 --site site.toml --out out"));

    // Each notes the call, and makes it.
    desk.write(
        "note",
        "#!/bin/bash\necho \"${0##*/}\" >>calls\nPATH=${PATH#*:} exec \"${0##*/}\" \"$@\"",
    );
    for name in ["squeue", "sacct", "scontrol", "sinfo", "sstat"] {
        stdout_of(Command::new("install").current_dir(&desk.dir).args([
            "-D",
            "note",
            &format!("bin/{name}"),
        ]));
    }
    let path = format!("{}:{}", desk.dir.join("bin").display(), env::var("PATH").unwrap());
    assert_has(&stdout_of(desk.plyscale("status out").env("PATH", path)), "200 pending");
    assert_eq!(desk.read("calls"), "squeue\nsacct\n");
    assert_has(&desk.succeeds("cancel out"), "cancelled 202 jobs");
}
