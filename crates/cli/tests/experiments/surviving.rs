//! Whatever ends a run, the same command finishes it with no row lost or doubled.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use plyscale_results::Status;

use crate::bench::{Bench, assert_mentions};
use crate::support::{CORE_LOCKS, skip, stderr_of_failing, stdout_of};

/// Two tasks of five rows, slow enough to catch in the act.
const SLOW: &str =
    "--suite many.epd --positions 5 --algorithm alphabeta --movetime 150 --repeats 2";
const ENDLESS: &str = "--suite suite.epd --algorithm minimax --depth 30 --repeats 1";

pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        sleep(Duration::from_millis(5));
    }
}

pub fn start(mut command: Command) -> Child {
    command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn wait_for_a_row(bench: &Bench) {
    wait_for("a row", || {
        (bench.path("out/runs.csv").exists() && !bench.rows().is_empty()).then_some(())
    });
}

pub fn children_of(process: u32) -> Vec<u32> {
    let parent_of = |id: u32| {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        stat.rsplit_once(") ")?.1.split(' ').nth(1)?.parse::<u32>().ok()
    };
    let all = fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    all.filter(|&id| parent_of(id) == Some(process)).collect()
}

pub fn first_child_of(process: u32) -> u32 {
    wait_for("a child process", || children_of(process).first().copied())
}

pub fn signal(name: &str, process: u32) {
    stdout_of(Command::new("sh").arg("-c").arg(format!("kill -{name} {process}")));
}

pub fn wait_for_death_of(process: u32) {
    let alive = || {
        fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
    };
    wait_for("a process to end", || (!alive()).then_some(()));
}

/// The standard error of a run that must exit with status 1.
pub fn failure_of(run: Child) -> String {
    let output = run.wait_with_output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(1), "{stderr}");
    stderr
}

fn assert_resumes(bench: &Bench) {
    let kept: Vec<_> = bench.rows().into_iter().filter(|row| row.status == Status::Ok).collect();
    assert!((1..10).contains(&kept.len()));
    bench.finish(SLOW);
    bench.assert_complete(10);
    assert_eq!(bench.rows()[..kept.len()], kept);
}

#[test]
fn kill_9_in_the_middle_of_a_line() {
    let bench = Bench::new();
    let mut run = start(bench.run(SLOW));
    wait_for_a_row(&bench);
    run.kill().unwrap();
    run.wait().unwrap();
    let text = bench.read("out/runs.csv");
    bench.write("out/runs.csv", format!("{text}{}", &text.lines().nth(1).unwrap()[..70]));
    assert_resumes(&bench);
}

#[test]
fn ctrl_c() {
    let bench = Bench::new();
    let run = start(bench.run(SLOW));
    wait_for_a_row(&bench);
    signal("INT", run.id());
    assert_mentions(&failure_of(run), &["interrupted", "the same command"]);
    assert_eq!(bench.folder().failures().unwrap(), []);
    assert_resumes(&bench);
}

#[test]
fn a_crashed_task() {
    let bench = Bench::new();
    let run = start(bench.run(SLOW));
    wait_for_a_row(&bench);
    signal("KILL", first_child_of(run.id()));
    assert_mentions(&failure_of(run), &["repeat 1", "signal 9", "1 of 2 tasks failed"]);
    assert_eq!(bench.rows().iter().filter(|row| row.status == Status::Failed).count(), 1);
    assert_eq!(bench.rows().iter().filter(|row| row.repeat == 2).count(), 5);
    assert_resumes(&bench);
}

#[test]
fn a_second_writer_is_refused_and_no_search_outlives_the_first() {
    for name in ["KILL", "TERM"] {
        let bench = Bench::new();
        let mut run = start(bench.run(ENDLESS));
        let task = first_child_of(run.id());
        let second = bench.run(ENDLESS).output().unwrap();
        signal(name, run.id());
        run.wait().unwrap();
        wait_for_death_of(task);
        assert_eq!(second.status.code(), Some(2));
        assert_mentions(&String::from_utf8_lossy(&second.stderr), &["another plyscale is writing"]);
    }
}

#[test]
fn a_full_disk() {
    let bench = Bench::new();
    fs::create_dir(bench.path("small")).unwrap();
    // The mount is private to the shell, and goes with it.
    let on_small_disk = |script: &str| {
        let mut command = Command::new("unshare");
        command.current_dir(bench.path("")).args(["--map-root-user", "--mount", "sh", "-c"]);
        command
            .env(CORE_LOCKS, "off")
            .arg(format!("mount -t tmpfs -o size=48k none small && {script}"))
            .arg(env!("CARGO_BIN_EXE_plyscale"));
        command
    };
    if !on_small_disk("true").output().is_ok_and(|output| output.status.success()) {
        return skip("this user cannot mount a private tmpfs");
    }
    let arguments = "--suite many.epd --algorithm alphabeta --depth 1 --repeats 10";
    let script = format!(
        "\"$0\" run {arguments} --out small/out; status=$?; cp -r small/out out; exit $status"
    );
    assert_mentions(
        &stderr_of_failing(&mut on_small_disk(&script), 1),
        &["runs.csv", "No space left", "the same command"],
    );
    let before = bench.read("out/runs.csv");
    assert!(before.ends_with('\n') && (1..240).contains(&bench.rows().len()));
    bench.finish(arguments);
    bench.assert_complete(240);
    assert!(bench.read("out/runs.csv").starts_with(&before));
}
