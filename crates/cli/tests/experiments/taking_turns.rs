//! Runs that would share cores. Each test has locks of its own, and so waits for no other.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command};

use plyscale_runtime::Cores;

use crate::bench::{Bench, assert_mentions, rows_in};
use crate::support::{CORE_LOCKS, program, skip};
use crate::surviving::start;

const ENDLESS: &str = "run --suite suite.epd --algorithm minimax --depth 30 --repeats 1";
const BRIEF: &str = "run --suite suite.epd --algorithm minimax --depth 1 --repeats 1";
const GAMES: &str = "match minimax alphabeta --depth 1 --games 2 --adjudicate";

/// A run that has said whether it waits, and that is killed if the test ends first.
struct Run {
    process: Child,
    first_line: String,
}

impl Run {
    fn on(core: usize, bench: &Bench, line: &str, out: &str) -> Self {
        fs::create_dir_all(bench.path(&format!("locks/cpu{core}"))).unwrap();
        let mut command = Command::new("taskset");
        command.current_dir(bench.path("")).env(CORE_LOCKS, "locks");
        command.args(["-c", &core.to_string(), env!("CARGO_BIN_EXE_plyscale")]);
        command.args(line.split(' ')).args(["--out", out]);
        let mut process = start(command);
        let first_line = BufReader::new(process.stderr.take().unwrap()).lines().next();
        Self { process, first_line: first_line.unwrap().unwrap() }
    }

    fn succeeds(mut self) -> bool {
        self.process.wait().unwrap().success()
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn measured_work_shares_its_cores_with_nothing_and_a_killed_run_frees_them() {
    let Some(_) = program("taskset") else { return };
    let simulated = |line| format!("{line} --simulate bridges2");
    for (first, second, waits) in [
        (ENDLESS.into(), BRIEF.into(), true),
        (ENDLESS.into(), GAMES.into(), true),
        (ENDLESS.into(), simulated(BRIEF), true),
        (simulated(ENDLESS), BRIEF.into(), true),
        (simulated(ENDLESS), GAMES.into(), true),
        (simulated(ENDLESS), simulated(BRIEF), false),
    ] {
        let (bench, core) = (Bench::new(), Cores::granted().ids[0]);
        let holder = Run::on(core, &bench, &first, "first");
        assert_mentions(&holder.first_line, &["running"]);
        let run = Run::on(core, &bench, &second, "second");
        assert_mentions(&run.first_line, &[if waits { "waiting for another" } else { "running" }]);
        assert_eq!(bench.path("second/manifest.json").exists(), !waits, "{first}, then {second}");
        drop(holder);
        assert!(run.succeeds() && !rows_in(&bench.path("second")).is_empty());
    }
}

#[test]
fn runs_on_different_cores_go_side_by_side() {
    let Some(_) = program("taskset") else { return };
    let [one, another, ..] = Cores::granted().ids[..] else { return skip("it needs two cores") };
    let bench = Bench::new();
    let _holder = Run::on(one, &bench, ENDLESS, "first");
    let run = Run::on(another, &bench, BRIEF, "second");
    assert_mentions(&run.first_line, &["running"]);
    assert!(run.succeeds());
}

#[test]
fn cores_that_cannot_be_locked_get_a_warning() {
    let bench = Bench::new();
    let output = bench.run("--depth 1 --positions 1").env(CORE_LOCKS, "absent").output().unwrap();
    assert!(output.status.success());
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["warning: cannot lock absent/cpu"]);
}
