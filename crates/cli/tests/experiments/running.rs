use plyscale_results::Row;

use crate::bench::{Bench, SMALL, SUITE, assert_mentions, rows_in};
use crate::support::{program, stderr_of_failing, stdout_of};

#[test]
fn a_run_leaves_rows_a_record_of_itself_and_a_report() {
    let bench = Bench::new();
    assert_mentions(&bench.finish(&format!("{SMALL} --repeats 2")), &["speedup"]);
    bench.assert_complete(2 * 2 * 3);
    let fixed = "series,algorithm,eval,variant,source,workers,position,repeat,status,depth,seconds,nodes,leaves,score,\
                 best_move,solved,cache_misses,cache_source,";
    assert!(bench.read("out/runs.csv").starts_with(fixed));
    assert_mentions(&bench.read("out/runs.csv"), &[",'=queen,"]);
    assert_eq!(bench.read("out/suite.epd"), SUITE);
    assert!(bench.path("out/summary.csv").exists() && bench.path("out/report.html").exists());

    let manifest = bench.manifest();
    assert!(manifest.first.build.compiler.starts_with("rustc"));
    assert!(manifest.first.command.contains(&"--repeats".to_owned()));
    for row in bench.rows() {
        assert_eq!(
            (&row.build, &row.host),
            (&manifest.first.build.id, &manifest.first.machine.host)
        );
        assert_eq!(row.worker_nodes.len(), row.workers);
        assert_eq!(row.worker_nodes.iter().sum::<u64>(), row.nodes.unwrap());
        assert_eq!(row.iteration_nodes.iter().sum::<u64>(), row.nodes.unwrap());
        // Either there are counts, or the folder says why not.
        assert_ne!(row.cache_misses.is_some(), bench.folder().counters_absent().is_some());
    }
}

#[test]
fn positions_are_scored() {
    let bench = Bench::new();
    bench.finish("--suite suite.epd --algorithm pvs --depth 3 --repeats 1");
    let verdict = |row: &Row| {
        (row.solved, row.points, row.solution_seconds.is_some(), row.root_moves.unwrap())
    };
    let verdicts: Vec<_> = bench.rows().iter().map(verdict).collect();
    assert_eq!(
        verdicts,
        [(None, None, false, 27), (Some(true), None, true, 20), (Some(false), Some(7), false, 5)]
    );
}

#[test]
fn repeats_finish_in_turn_and_the_seed_shuffles_each() {
    let bench = Bench::new();
    let order = |seed: u32, out: &str| {
        bench.finish(&format!(
            "--suite suite.epd --positions 1 --depth 1..5 --repeats 2 --seed {seed} --out {out}"
        ));
        rows_in(&bench.path(out))
            .into_iter()
            .map(|row| (row.repeat, row.series))
            .collect::<Vec<_>>()
    };
    let first = order(1, "a");
    assert!(first.is_sorted_by_key(|(repeat, _)| *repeat) && !first.is_sorted());
    assert_eq!(first, order(1, "b"));
    assert_ne!(first, order(2, "c"));
}

#[test]
fn a_folder_is_repeated_with_all_that_was_added_and_without_its_sources() {
    let bench = Bench::new();
    bench.finish(&format!("{SMALL} --repeats 1"));
    bench.finish("--suite suite.epd --positions 2 --algorithm minimax --nodes 900 --repeats 2");
    std::fs::remove_file(bench.path("suite.epd")).unwrap();
    bench.finish("out --out again");
    let again = plyscale_results::Folder::open(bench.path("again")).unwrap();
    assert_eq!(
        (&again.manifest().series, &again.manifest().suite),
        (&bench.manifest().series, &bench.manifest().suite)
    );
    assert_eq!(rows_in(again.path()).len(), bench.rows().len());
    bench.finish("out/experiment.toml --out first");
    assert_eq!(rows_in(&bench.path("first")).len(), 6);
}

#[test]
fn bad_suite_lines_stop_the_run_unless_skipped() {
    let bench = Bench::new();
    bench.write("suite.epd", format!("{SUITE}4k3/8/8/8/8/8/8/4K3 w - - bm Qh5;\n"));
    assert_mentions(
        &stderr_of_failing(&mut bench.run("--suite suite.epd --depth 1"), 2),
        &["suite.epd:4"],
    );
    bench.finish("--suite suite.epd --depth 1 --repeats 1 --skip-bad");
    bench.assert_complete(3);
    assert_mentions(&bench.manifest().suite.skipped[0], &["suite.epd:4"]);
}

#[test]
fn a_task_past_its_time_limit_fails_and_the_others_go_on() {
    let bench = Bench::new();
    let arguments = "--suite suite.epd --algorithm minimax --depth 1,30 --repeats 1 --timeout 2s";
    assert_mentions(
        &stderr_of_failing(&mut bench.run(arguments), 1),
        &["timed out after 2s", "1 of 2 tasks failed"],
    );
    let mut statuses: Vec<_> =
        bench.rows().iter().map(|row| (row.status.to_string(), row.seconds.is_some())).collect();
    statuses.sort();
    assert_eq!(
        statuses,
        [("ok".into(), true), ("ok".into(), true), ("ok".into(), true), ("timeout".into(), false)]
    );
    assert_mentions(&bench.read("out/report.html"), &["timed out"]);
}

#[test]
fn an_outside_engine_is_its_own_baseline() {
    let Some(stockfish) = program("stockfish") else { return };
    let bench = Bench::new();
    let mut command = bench
        .run("--suite suite.epd --variant uci --workers 2 --depth 4 --repeats 1 --oversubscribe");
    stdout_of(command.arg(format!("--set=engine={}", stockfish.display())));
    bench.assert_complete(2 * 3);
    let manifest = bench.manifest();
    let [series] = &manifest.series[..] else { panic!("{manifest:?}") };
    let points: Vec<_> =
        series.points.iter().map(|point| (point.workers, point.baseline.as_str())).collect();
    assert_eq!(points, [(1, "uci-d4-stockfish"), (2, "uci-d4-stockfish")]);
    assert_ne!(bench.rows()[0].build, manifest.first.build.id);
}
