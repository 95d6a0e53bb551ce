//! From an experiment to its report.

use std::collections::BTreeMap;
use std::fs;

use plyscale_results::{NodeUse, Row, Source};

use crate::desk::{Desk, QUICK, SMALL_NODES, assert_has, number_after};
use crate::slurm::Slurm;
use crate::support::stdout_of;

fn node_counts(rows: Vec<Row>) -> BTreeMap<(String, usize, u32, String), Option<u64>> {
    rows.into_iter()
        .map(|row| ((row.series, row.workers, row.repeat, row.position), row.nodes))
        .collect()
}

#[test]
fn a_frozen_sweep_reaches_its_report_with_the_node_counts_of_a_local_run() {
    let Some(slurm) = Slurm::shared() else { return };
    let desk = Desk::on(slurm);
    let series = |keys| {
        format!("[[series]]\nalgorithm = 'alphabeta'\ndepth = 4\nworkers = [1, 2]\n{keys}\n")
    };
    let mut experiment =
        "suite = 'suite.epd'\npositions = 2\nrepeats = 2\ntimeout = '60s'\noversubscribe = true\n"
            .to_owned();
    experiment += &series(
        "name = \"it's $(a) 100%\"\nvariant = 'loop'\noptions = { sync = 'reduce', schedule = 'static' }",
    );
    experiment += &series("variant = 'mpi-root'\nsimulate = 'bridges2'");
    if cfg!(feature = "mpi") {
        experiment += &series("variant = 'mpi-split'");
    }

    desk.write("sweep.toml", experiment);
    desk.succeeds("run sweep.toml --out local");

    let copy = desk.dir.join("plyscale");
    stdout_of(std::process::Command::new("cp").arg(env!("CARGO_BIN_EXE_plyscale")).arg(&copy));
    let mut submit = slurm.command(&copy);
    submit
        .current_dir(&desk.dir)
        .args("submit sweep.toml --site bridges2 --account abc --out out".split(' '));
    // These would override the scripts, and no job could start.
    stdout_of(submit.env("SBATCH_PARTITION", "absent").env("SBATCH_TIMELIMIT", "99-0"));
    for file in ["plyscale", "suite.epd", "sweep.toml"] {
        fs::remove_file(desk.dir.join(file)).unwrap();
    }

    let status = desk.wait(true);
    let local = desk.rows("local");
    let rows = desk.assert_complete(local.len());
    assert!(
        rows.iter()
            .all(|row| row.node_use
                == (row.source == Source::Measured).then_some(NodeUse::Exclusive))
    );
    assert_eq!(node_counts(rows), node_counts(local));
    assert_has(&status, "0 running, 0 pending, 0 failed, 0 to submit");
    assert!(number_after(&status, "spent: ") > 0.0);
    assert_has(&desk.read("out/report.html").to_lowercase(), "exclusive");

    desk.succeeds("submit out --site bridges2");
    assert!(!desk.has("out/slurm/2"));
}

/// A desk whose `site.toml` has each rank add its job's size and its node to the file `nodes`.
#[cfg(feature = "mpi")]
fn watching_ranks(launcher: &str) -> Option<Desk<'static>> {
    let slurm = Slurm::shared()?;
    let desk = Desk::on(slurm);
    // Stands between the launcher and each rank, to note the node that the rank is on.
    let spy = r#"
        launcher=("${@:1:$#-3}") rank=("${@:$#-2}")
        exec "${launcher[@]}" bash -c 'echo "$2 $SLURMD_NODENAME" >>../../../nodes; exec "$0" "$@"' "${rank[@]}""#;
    let (program, options) = launcher.split_once(' ').unwrap_or((launcher, ""));
    desk.write("spy", spy);
    desk.write("script", format!("#!/bin/bash\nexec bash ../../../spy {program} \"$@\""));
    stdout_of(
        std::process::Command::new("install").current_dir(&desk.dir).args(["script", program]),
    );
    desk.write("site.toml", format!("launcher = '../../../{program} {options}'\n{SMALL_NODES}"));
    Some(desk)
}

#[cfg(feature = "mpi")]
fn ranks_span_both_nodes(launcher: &str) {
    let Some(desk) = watching_ranks(launcher) else { return };
    let sweep = "--algorithm alphabeta --variant mpi-split --workers 2,4 --depth 4 --positions 2 --repeats 1 --oversubscribe";
    desk.succeeds(&format!("submit {sweep} --timeout 60s --site site.toml --out out"));
    desk.wait(true);
    desk.succeeds(&format!("run {sweep} --out local"));
    assert_eq!(node_counts(desk.assert_complete(6)), node_counts(desk.rows("local")));
    // The four ranks run twice: in the check, and to be measured.
    let nodes = desk.read("nodes");
    assert_eq!(["4 r1", "4 r2"].map(|line| nodes.matches(line).count()), [4, 4], "{nodes}");
    assert!(["2 r1", "2 r2"].iter().any(|line| nodes.matches(line).count() == 2), "{nodes}");
}

#[test]
#[cfg(feature = "mpi")]
fn mpirun_spans_both_nodes() {
    ranks_span_both_nodes("mpirun");
}

#[test]
#[cfg(feature = "mpi")]
fn srun_spans_both_nodes() {
    let is_open_mpi = plyscale_engine::mpi_library().unwrap().contains("Open MPI");
    ranks_span_both_nodes(if is_open_mpi { "srun --mpi=pmix" } else { "srun --mpi=pmi2" });
}

#[test]
#[cfg(feature = "mpi")]
fn ranks_with_threads_get_a_node_each() {
    let Some(desk) = watching_ranks("mpirun") else { return };
    let sweep = "--algorithm pvs --variant mpi-steal --set threads=2 --workers 4 --depth 6 --positions 2 --repeats 1 --oversubscribe";
    desk.succeeds(&format!("submit {sweep} --timeout 60s --site site.toml --out out"));
    desk.wait(true);
    // A row is good only if it has its baseline's score.
    let rows = desk.assert_complete(4);
    assert_eq!(rows.iter().filter(|row| row.worker_nodes.len() == 4).count(), 2);
    let nodes = desk.read("nodes");
    let [first, second] = ["2 r1", "2 r2"].map(|line| nodes.matches(line).count());
    assert!(first > 0 && first == second, "{nodes}");
}

#[test]
fn more_tasks_than_an_array_holds_are_packed_into_several() {
    let Some(slurm) = Slurm::start(&["MaxArraySize=2"]) else { return };
    let desk = Desk::on(&slurm);
    desk.write("site.toml", format!("max_array = 2\njob_time = '3m'\n{SMALL_NODES}"));
    desk.succeeds(&format!("submit {QUICK} --repeats 5 --site site.toml --out out"));
    desk.wait(true);
    desk.assert_complete(20);
    let arrays = desk.scripts(1).into_iter().filter(|script| script.contains("--array=0-1\n"));
    assert_eq!((arrays.count(), desk.scripts(1).len()), (2, 5));
}

#[test]
fn jobs_on_a_shared_partition_take_turns_and_are_kept_from_exclusive_rows() {
    let Some(slurm) = Slurm::shared() else { return };
    let desk = Desk::on(slurm);
    let note = "setup = ['echo start >>../../../turns', 'sleep 0.5', 'echo end >>../../../turns']";
    desk.write("site.toml", format!("job_time = '1m'\n{note}\n{SMALL_NODES}[[partitions]]\nname = 'RM-shared'\nshared = true"));
    let submit = format!("submit {QUICK} --site site.toml --out out");
    desk.succeeds(&format!("{submit} --repeats 1 --shared"));
    desk.wait(true);

    assert!(desk.assert_complete(4).iter().all(|row| row.node_use == Some(NodeUse::Shared)));
    assert_eq!(desk.read("turns"), "start\nend\n".repeat(4));
    assert_has(&desk.read("out/report.html"), "shared");
    assert_has(&desk.fails(&format!("{submit} --repeats 2"), 2), "has rows from shared nodes");

    desk.succeeds("submit --variant serial --depth 9 --repeats 3 --site site.toml --out out --shared --dry-run");
    assert_has(&desk.scripts(2)[1], "--array=0-2%1\n");
}

#[test]
fn the_scripts_of_a_dry_run_can_be_sent_by_hand_once() {
    let Some(slurm) = Slurm::shared() else { return };
    let desk = Desk::on(slurm);
    assert_has(
        &desk.succeeds(&format!("submit {QUICK} --repeats 1 --site generic --out out --dry-run")),
        "RM ",
    );
    assert_has(&desk.succeeds("status out"), "no job has been sent");
    let send = || {
        slurm
            .command("bash")
            .arg(desk.dir.join("out/slurm/1/submit.sh"))
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!([send(), send()], [Some(0), Some(2)]);
    desk.wait(true);
    desk.assert_complete(4);
}

#[test]
fn submitted_matches_reach_their_report_with_the_games_of_a_local_run() {
    let Some(slurm) = Slurm::shared() else { return };
    let desk = Desk::on(slurm);
    desk.write(
        "games.toml",
        "openings = 'suite.epd'\ngames = 4\ntimeout = '60s'\n[[match]]\ndepth = 2\nopponent = 'minimax'\n\
         player = ['alphabeta depth=3', 'alphabeta loop workers=4 simulate=bridges2']",
    );
    desk.succeeds("run games.toml --out local");
    desk.succeeds("submit games.toml --site bridges2 --account abc --out out");
    desk.wait(true);

    let games = |rows: Vec<Row>| -> BTreeMap<_, _> {
        rows.into_iter()
            .map(|row| ((row.series, row.position), (row.moves, row.result.unwrap())))
            .collect()
    };
    let rows = desk.assert_complete(8);
    assert!(rows.iter().all(|row| row.node_use == Some(NodeUse::Exclusive)));
    assert_eq!(games(rows), games(desk.rows("local")));
    assert_eq!(desk.read("out/games.pgn").matches("[Result ").count(), 8);
    assert_has(&desk.read("out/report.html"), "simulated Elo");
}

#[test]
#[cfg(feature = "mpi")]
fn a_player_with_ranks_on_both_nodes_plays_the_games_of_a_local_run() {
    let Some(desk) = watching_ranks("mpirun") else { return };
    desk.write("site.toml", desk.read("site.toml").replace("= 2", "= 3"));
    desk.write(
        "games.toml",
        "openings = 'suite.epd'\ngames = 2\ntimeout = '60s'\noversubscribe = true\n[[match]]\n\
         depth = 2\nadjudicate = true\nopponent = 'minimax'\nplayer = 'alphabeta mpi-split workers=4'",
    );
    desk.succeeds("submit games.toml --site site.toml --out out");
    desk.wait(true);
    desk.succeeds("run games.toml --out local");
    let moves = |rows: Vec<Row>| Vec::from_iter(rows.into_iter().map(|row| row.moves));
    assert_eq!(moves(desk.assert_complete(2)), moves(desk.rows("local")));
    let nodes = desk.read("nodes");
    assert_eq!(["4 r1", "4 r2"].map(|line| nodes.matches(line).count()), [4, 4], "{nodes}");
}
