//! `report` and `compare`, on folders that `run` really made.

#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use support::{plyscale, program, stderr_of_failing, stdout_of};
use tempfile::tempdir;

/// An id that would be markup, were it not kept as text.
const SUITE: &str = "\
r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - id \"<marquee>=A1\";
rnbqkb1r/pp2pppp/3p1n2/8/3NP3/8/PPP2PPP/RNBQKB1R w KQkq - id \"open\";
";

/// Simulated, so that the rows are the same on every machine.
fn run(out: &Path, flags: &str) {
    let suite = out.with_extension("epd");
    fs::write(&suite, SUITE).unwrap();
    let common =
        "run --algorithm alphabeta --depth 4 --workers 1,4 --repeats 2 --simulate bridges2";
    let words = common.split(' ').chain(flags.split(' '));
    stdout_of(plyscale().args(words).arg("--suite").arg(suite).arg("--out").arg(out));
}

#[test]
fn a_moved_folder_gives_the_same_report_again() {
    let dir = tempdir().unwrap();
    let [made, moved] = ["made", "moved"].map(|name| dir.path().join(name));
    run(&made, "--variant loop,mpi-split");
    fs::rename(&made, &moved).unwrap();
    let files = ["summary.csv", "report.html", "plots/speedup.svg", "plots/speedup.png"];
    let take = || {
        files.map(|file| {
            let bytes = fs::read(moved.join(file)).unwrap();
            fs::remove_file(moved.join(file)).unwrap();
            bytes
        })
    };
    let first = take();
    let table = stdout_of(plyscale().arg("report").arg(&moved));
    assert!(first == take());
    assert_eq!(table.lines().filter(|line| line.contains("simulated")).count(), 5, "{table}");

    let table = stdout_of(plyscale().arg("report").arg(&moved).args(["--against", "loop"]));
    assert!(table.contains("Against loop (simulated)"), "{table}");
    let error = stderr_of_failing(plyscale().arg("report").arg(&moved).args(["--against", "x"]), 2);
    assert!(error.contains("no series is named `x`"), "{error}");
}

#[test]
fn compare_finds_no_change_between_two_runs_of_one_simulation() {
    let dir = tempdir().unwrap();
    let folders = ["before", "after"].map(|name| dir.path().join(name));
    folders.iter().for_each(|folder| run(folder, "--variant loop"));
    let text = stdout_of(plyscale().arg("compare").args(&folders));
    assert!(text.contains("0 faster, 0 slower, 3 within the noise"), "{text}");
}

#[test]
fn a_folder_without_results_is_bad_input() {
    let dir = tempdir().unwrap();
    let error = stderr_of_failing(plyscale().arg("report").arg(dir.path()), 2);
    assert!(error.contains("is not a results folder"), "{error}");
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 0);
}

#[test]
fn the_page_alone_shows_every_figure_in_chromium() {
    let Some(chromium) = program("chromium") else { return };
    let dir = tempdir().unwrap();
    let [folder, alone] = ["folder", "alone.html"].map(|name| dir.path().join(name));
    run(&folder, "--variant loop");
    fs::copy(folder.join("report.html"), &alone).unwrap();

    let flags = "--headless --no-sandbox --disable-gpu --disable-background-networking --dump-dom";
    let profile = format!("--user-data-dir={}", dir.path().join("profile").display());
    let offline = "--host-resolver-rules=MAP * ~NOTFOUND";
    let mut chromium = Command::new(chromium);
    let dom = stdout_of(chromium.args(flags.split(' ')).args([offline, &profile]).arg(&alone));
    let figures =
        fs::read_to_string(folder.join("plots/captions.csv")).unwrap().lines().count() - 1;
    assert!(figures > 8);
    assert_eq!(dom.matches("<svg ").count(), figures);
    assert!(dom.contains("(&lt;marquee&gt;=A1)") && !dom.contains("<marquee"));
    assert!(!dom.contains(" src=") && !dom.contains("<link") && !dom.contains("<script"));
}
