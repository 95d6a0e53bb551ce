use std::fs;
use std::process::Command;

use crate::bench::{Bench, SMALL, SUITE, assert_mentions, rows_in};
use crate::support::{stderr_of_failing, stdout_of};

#[test]
fn more_workers_series_positions_and_repeats_keep_the_old_rows() {
    let bench = Bench::new();
    bench.finish(&format!("{SMALL} --repeats 1 --positions 2"));
    let before = bench.read("out/runs.csv");
    bench.finish(&format!("{SMALL} --repeats 1 --positions 2"));
    assert_eq!(bench.read("out/runs.csv"), before);

    bench.finish(&format!("{SMALL} --repeats 2 --workers 1 --variant fork-join"));
    assert!(bench.read("out/runs.csv").starts_with(&before));
    bench.assert_complete(5 * 2 * 3);
    assert_eq!(bench.manifest().history.len(), 1);
    assert_ne!(bench.read("out/experiment.toml"), bench.read("out/experiment-2.toml"));
}

#[test]
fn unlike_rows_are_refused_and_nothing_changes() {
    let bench = Bench::new();
    let file = "suite = 'suite.epd'\n[[series]]\nname = 'mine'\nalgorithm = 'pvs'\ndepth = 2";
    bench.write("e.toml", file);
    bench.finish("e.toml --repeats 1");
    let refused = |flags: &str, expected: &[&str]| {
        let stored = || (bench.read("out/runs.csv"), bench.read("out/manifest.json"));
        let before = stored();
        assert_mentions(
            &stderr_of_failing(&mut bench.run(&format!("e.toml {flags}")), 2),
            expected,
        );
        assert_eq!(stored(), before);
    };
    refused("--depth 3", &["`mine` with another limit", "--redo mine"]);
    refused("--set hash=8", &["another set of options"]);
    refused("--redo mien", &["`mine`"]);
    bench.edit_rows(|row| row.cpu = "Zilog Z80".into());
    refused("--repeats 2", &["another CPU", "Zilog Z80"]);
    bench.write("suite.epd", SUITE.replace("open", "Open"));
    refused("", &["another version of the suite"]);
}

#[test]
fn a_folder_of_other_things_is_left_alone() {
    let bench = Bench::new();
    bench.write("out/runs.csv", "my thesis");
    assert_mentions(
        &stderr_of_failing(&mut bench.run(SMALL), 2),
        &["neither empty nor a results folder"],
    );
    assert_eq!(fs::read_dir(bench.path("out")).unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn after_a_rebuild_one_series_is_redone_with_its_baseline() {
    let (bench, arguments) = (Bench::new(), format!("{SMALL} --variant fork-join"));
    bench.finish(&format!("{arguments} --repeats 1"));
    let old = bench.rows();
    // A shell makes the copy, since a file that this process holds open for writing can't be run.
    let copy = "cp \"$0\" rebuilt && echo >> rebuilt";
    stdout_of(Command::new("sh").current_dir(bench.path("")).args([
        "-c",
        copy,
        env!("CARGO_BIN_EXE_plyscale"),
    ]));
    let rebuilt =
        |flags| bench.run_by(Command::new(bench.path("rebuilt")), &format!("{arguments} {flags}"));
    assert_mentions(
        &stderr_of_failing(&mut rebuilt("--repeats 2"), 2),
        &["another binary", "--redo"],
    );

    stdout_of(&mut rebuilt("--repeats 1 --redo alphabeta-loop-d3"));
    bench.assert_complete(9);
    let (kept, replaced): (Vec<_>, Vec<_>) =
        old.into_iter().partition(|row| row.variant == "fork-join");
    assert_eq!(bench.rows()[..3], kept);
    assert!(bench.rows()[3..].iter().all(|row| row.build != kept[0].build));
    assert_eq!(rows_in(&bench.path("out/set-aside/1")), replaced);
}

#[test]
fn a_changed_book_extends_no_series_until_it_is_redone() {
    let bench = Bench::new();
    bench.write("book.bin", [0; 16]);
    let arguments = format!("{SMALL} --set book=book.bin");
    bench.finish(&format!("{arguments} --repeats 1"));
    bench.write("book.bin", [0; 16]);
    bench.finish(&format!("{arguments} --repeats 2"));
    bench.write("book.bin", [1; 16]);
    let refusal = stderr_of_failing(&mut bench.run(&format!("{arguments} --repeats 3")), 2);
    assert_mentions(&refusal, &["another version of a file", "--redo"]);
    bench.assert_complete(2 * 2 * 3);
    bench.finish(&format!("{arguments} --repeats 1 --redo loop"));
    bench.assert_complete(2 * 3);
}
