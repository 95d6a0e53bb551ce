use plyscale_results::{Failure, Limits, NodeUse, Row, Status};
use tempfile::tempdir;

use super::*;

const SPEEDUP: f64 = 4.0 / (1.25 * 1.6 * 1.1);
/// Of the eight positions' 29 million nodes.
const SERIAL_SECONDS: f64 = 2.9;

/// The summary of `loop` on 4 workers, the warnings and the page, after editing that point's rows.
fn edited(mut edit: impl FnMut(Row) -> Option<Row>) -> (Record, String, String) {
    let dir = tempdir().unwrap();
    simple_trial()
        .save_edited(dir.path(), |row| if row.workers == 4 { edit(row) } else { Some(row) });
    let warnings = quick_report(dir.path()).warnings.join("\n");
    (summary_of(dir.path(), "loop", 4), warnings, read(dir.path(), "report.html"))
}

#[test]
fn the_workers_factor_into_speedup_and_three_losses() {
    let (row, warnings, page) = edited(Some);
    let expected = [
        ("speedup", SPEEDUP),
        ("efficiency", SPEEDUP / 4.0),
        ("node_ratio", 1.25),
        ("waiting_factor", 1.6),
        ("slower_node_factor", 1.1),
        ("serial_fraction", (1.0 / SPEEDUP - 0.25) / 0.75),
        ("baseline_seconds", SERIAL_SECONDS),
        ("seconds", SERIAL_SECONDS / SPEEDUP),
        ("nodes", 1.25 * 29e6),
    ];
    expected.iter().for_each(|(column, value)| assert_near(&row[*column], *value));
    assert_eq!([&row["solved"], &row["cache_misses"], &row["cache_source"]], ["", "", ""]);
    assert_eq!(warnings, "");
    assert_says(&page, "loop reaches a speedup of 1.82×");
    assert_says(&page, "idling and waiting, at 38%");
}

#[test]
fn speedup_is_a_ratio_of_totals_of_medians() {
    // The shortest position becomes very fast, and one repeat of the others very slow.
    let (row, ..) = edited(|row| {
        let factor = match (row.position.as_str(), row.repeat) {
            ("p0", _) => 0.01,
            (_, 2) => 50.0,
            _ => 1.0,
        };
        Some(Row { seconds: row.seconds.map(|seconds| seconds * factor), ..row })
    });
    assert_near(&row["speedup"], SPEEDUP * 29.0 / 28.01);
}

#[test]
fn a_failed_position_leaves_both_sides() {
    let (row, warnings, page) = edited(|row| match row.position.as_str() {
        "p6" => Some(Row { status: Status::Timeout, error: "took too long".into(), ..row }),
        _ => Some(row),
    });
    assert_near(&row["speedup"], SPEEDUP);
    assert_near(&row["baseline_seconds"], SERIAL_SECONDS - 0.7);
    assert_eq!(
        [&row["positions"], &row["positions_planned"], &row["failed_rows"]],
        ["7", "8", "3"]
    );
    assert_says(&warnings, "No result for 3 of 72 planned rows");
    assert_says(&page, "took too long");
}

#[test]
fn a_position_that_the_baseline_lacks_leaves_both_sides() {
    let dir = tempdir().unwrap();
    simple_trial().save_edited(dir.path(), |row| {
        (row.series != "serial" || row.position != "p6").then_some(row)
    });
    quick_report(dir.path());
    assert_near(&summary_of(dir.path(), "loop", 4)["seconds"], (SERIAL_SECONDS - 0.7) / SPEEDUP);
}

#[test]
fn oversubscribed_rows_keep_nodes_and_give_no_time() {
    let (row, warnings, _) = edited(|row| Some(Row { oversubscribed: true, ..row }));
    for column in
        ["seconds", "speedup", "speedup_low", "efficiency", "nodes_per_second", "waiting_share"]
    {
        assert_eq!(row[column], "", "{column}");
    }
    assert_near(&row["node_ratio"], 1.25);
    assert_says(&warnings, "More workers than cores in loop");
}

#[test]
fn wrong_scores_are_found_whether_or_not_the_runner_marked_them() {
    let (row, warnings, page) = edited(|row| match (row.position.as_str(), row.repeat) {
        ("p1", 1) => Some(Row { score: Some(-3), ..row }),
        ("p2", 1) => Some(Row { status: Status::Mismatch, ..row }),
        _ => Some(row),
    });
    assert_eq!(row["mismatched_rows"], "2");
    assert_says(&warnings, "Wrong scores: 2 rows of loop");
    assert_says(&page, "score -3, but the serial search has 25");
    assert!(!page.contains("Every exact score"));
    assert_says(&edited(Some).2, "equals the serial search&#x27;s: 48 rows");
}

#[test]
fn doubts_are_voiced() {
    let (row, warnings, page) = edited(|row| {
        let (node_use, table_fill) = (Some(NodeUse::Shared), Some(0.5));
        Some(Row { seconds: Some(1e-4), node_use, table_fill, build: "b1".into(), ..row })
    });
    assert_eq!([&row["too_short"], &row["node_use"]], ["true", "shared"]);
    for words in
        ["Too short to time", "Shared nodes", "over a third full", "differs from its baseline"]
    {
        assert_says(&warnings, words);
    }
    assert_says(&page, "shared with other jobs");
    assert_says(
        &edited(|row| Some(Row { node_use: Some(NodeUse::Exclusive), ..row })).2,
        "exclusive to the job",
    );
}

#[test]
fn a_task_that_never_started_is_shown() {
    let dir = tempdir().unwrap();
    let folder = simple_trial().save_edited(dir.path(), |row| (row.workers == 1).then_some(row));
    let cause = "the launcher was not found".to_owned();
    folder
        .save_failure(&Failure {
            series: "loop".into(),
            workers: 4,
            repeat: 1,
            cause,
            ..Failure::default()
        })
        .unwrap();
    let report = quick_report(dir.path());
    assert_says(
        &report.warnings[0],
        "1 task failed, loop on 4 workers: the launcher was not found",
    );
    assert_says(&report.table, "no result");
    assert_eq!(summary_of(dir.path(), "loop", 4)["nodes"], "");
}

#[test]
fn a_time_limit_gives_depth_and_no_speedup() {
    let (dir, mut trial) = (tempdir().unwrap(), simple_trial());
    for point in trial.manifest.series.iter_mut().flat_map(|series| &mut series.points) {
        point.limits = Limits { movetime_ms: Some(100), ..Limits::default() };
    }
    trial.save_edited(dir.path(), |row| Some(Row { depth: Some(5 + row.workers as u8), ..row }));
    quick_report(dir.path());
    let row = summary_of(dir.path(), "loop", 4);
    assert_eq!([&row["speedup"], &row["node_ratio"], &row["depth"]], ["", "", "9"]);
    assert_says(&read(dir.path(), "report.html"), "mean depth of 9 against the baseline&#x27;s 6");
}

#[test]
fn a_mate_that_one_series_sees_leaves_the_mean_depth_of_all() {
    let (dir, mut trial) = (tempdir().unwrap(), simple_trial());
    for point in trial.manifest.series.iter_mut().flat_map(|series| &mut series.points) {
        point.limits = Limits { movetime_ms: Some(100), ..Limits::default() };
    }
    trial.save_edited(dir.path(), |row| match (row.position.as_str(), row.workers) {
        ("p0", 4) => Some(Row { depth: Some(60), score: Some(-30_994), ..row }),
        ("p0", _) => Some(Row { depth: Some(15), ..row }),
        ("p1", _) => Some(Row { depth: Some(100), score: Some(0), ..row }),
        _ => Some(row),
    });
    assert_says(&quick_report(dir.path()).table, "depth over 6 undecided positions");
    for row in [summary_of(dir.path(), "loop", 4), summary_of(dir.path(), "serial", 1)] {
        assert_eq!([&row["depth"], &row["depth_positions"]], ["7", "6"]);
    }
}

#[test]
fn a_suite_of_mates_has_no_mean_depth_but_says_what_was_solved() {
    let (dir, mut trial) = (tempdir().unwrap(), simple_trial());
    for point in trial.manifest.series.iter_mut().flat_map(|series| &mut series.points) {
        point.limits = Limits { movetime_ms: Some(100), ..Limits::default() };
    }
    trial.save_edited(dir.path(), |row| {
        Some(Row { score: Some(30_994), solved: Some(true), ..row })
    });
    assert_says(&quick_report(dir.path()).table, "depth over 0 undecided positions");
    assert_says(&read(dir.path(), "report.html"), "workers solves 8 of 8 positions against");
}

#[test]
fn a_search_cut_short_of_its_depth_is_not_timed() {
    let (dir, mut trial) = (tempdir().unwrap(), simple_trial());
    for point in trial.manifest.series.iter_mut().flat_map(|series| &mut series.points) {
        point.limits.movetime_ms = Some(500);
    }
    trial.save_edited(dir.path(), |row| match row.seconds > Some(0.55) {
        true => Some(Row { depth: Some(6), seconds: Some(0.5), ..row }),
        false => Some(row),
    });
    quick_report(dir.path());
    let row = summary_of(dir.path(), "loop", 4);
    assert_near(&row["speedup"], SPEEDUP);
    assert_eq!(row["positions"], "6");
}

#[test]
fn overlaid_folders_keep_their_own_baselines() {
    let dir = tempdir().unwrap();
    let [fast, slow, out] = ["fast", "slow", "both"].map(|name| dir.path().join(name));
    simple_trial().save(&fast);
    simple_trial()
        .save_edited(&slow, |row| Some(Row { seconds: row.seconds.map(|s| 3.0 * s), ..row }));
    let options = |out: &Path| Options { out: Some(out.into()), ..without_figures(dir.path()) };
    plyscale_report::write(&[&fast, &slow], &options(&out)).unwrap();
    for (series, factor) in [("fast/loop", 1.0), ("slow/loop", 3.0)] {
        let row = summary_of(&out, series, 4);
        assert_near(&row["speedup"], SPEEDUP);
        assert_near(&row["baseline_seconds"], factor * SERIAL_SECONDS);
    }
    let refusal = plyscale_report::write(&[&fast, &slow], &options(&slow)).unwrap_err();
    assert_says(&refusal.to_string(), "holds an experiment");
}

#[test]
fn a_rival_may_be_not_distinguishable() {
    let (dir, mut trial) = (tempdir().unwrap(), Trial::new(12));
    trial.noise = 0.05;
    for (name, slower) in [("rival", 1.5), ("same", 1.5), ("better", 1.0), ("worse", 2.0)] {
        trial.add(name, Source::Measured, &[4], move |_, _| [1.0, 1.0, slower]);
    }
    trial.save(dir.path());
    let against = |name: &str| {
        plyscale_report::write(
            &[dir.path()],
            &Options { against: Some(name.into()), ..without_figures(dir.path()) },
        )
    };
    let table = against("rival").unwrap().table;
    let duels = table.split_once("Against rival").unwrap().1;
    for (series, verdict) in
        [("same", "not distinguishable"), ("better", "12 of 12  faster"), ("worse", "slower")]
    {
        assert_says(duels.lines().find(|line| line.starts_with(series)).unwrap(), verdict);
    }
    assert_says(&against("rivl").unwrap_err().to_string(), "there are: serial, rival");
}

#[test]
fn the_simulators_error_is_stated_at_each_worker_count_that_both_have() {
    let (dir, mut trial) = (tempdir().unwrap(), Trial::new(6));
    trial.add("loop", Source::Measured, &[2, 4], |workers, _| [1.0, 1.0 + 0.05 * workers, 1.0]);
    let simulated = trial.add("loop-sim", Source::Simulated, &[2, 4, 8], |_, _| [1.0; 3]);
    simulated.positions.truncate(4);
    simulated.options.insert("cache_model".into(), "true".into());
    trial.save(dir.path());
    quick_report(dir.path());
    assert_says(&read(dir.path(), "report.html"), "+10.0% on 2 and +20.0% on 4.");
}
