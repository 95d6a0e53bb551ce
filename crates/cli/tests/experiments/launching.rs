use crate::bench::{Bench, assert_mentions};
use crate::support::stderr_of_failing;

const RANKS: &str =
    "--suite suite.epd --algorithm alphabeta --variant mpi-split --repeats 1 --oversubscribe";

#[test]
#[cfg(target_os = "linux")]
fn more_workers_than_granted_cores_are_refused_or_marked() {
    let Some(taskset) = crate::support::program("taskset") else { return };
    let bench = Bench::new();
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split_once("Cpus_allowed_list:").unwrap().1;
    let core = allowed.trim_start().split(|c: char| !c.is_ascii_digit()).next().unwrap();
    let on_one_core = |flags| {
        let mut command = std::process::Command::new(&taskset);
        command.args(["-c", core, env!("CARGO_BIN_EXE_plyscale")]);
        bench.run_by(
            command,
            &format!("--suite suite.epd --variant loop --workers 2 --depth 2 --repeats 1 {flags}"),
        )
    };
    assert_mentions(&stderr_of_failing(&mut on_one_core(""), 2), &["one core was granted"]);
    assert!(!bench.path("out").exists());
    crate::support::stdout_of(&mut on_one_core("--set oversubscribe=true"));
    bench.assert_complete(6);
    assert!(
        bench
            .rows()
            .iter()
            .all(|row| row.granted_cores == Some(1) && row.oversubscribed == (row.workers == 2))
    );
}

#[test]
#[cfg(not(feature = "mpi"))]
fn a_build_without_mpi_says_how_to_get_one() {
    let bench = Bench::new();
    assert_mentions(
        &stderr_of_failing(&mut bench.run(&format!("{RANKS} --depth 2")), 2),
        &["--features mpi"],
    );
    assert!(!bench.path("out").exists());
}

#[cfg(all(feature = "mpi", target_os = "linux"))]
mod with_mpi {
    use super::*;
    use crate::surviving::{
        children_of, failure_of, first_child_of, signal, start, wait_for, wait_for_death_of,
    };

    #[test]
    fn real_ranks_search_the_nodes_that_simulated_ones_do() {
        let bench = Bench::new();
        bench.finish(&format!("{RANKS} --depth 3 --workers 3 --simulate false,bridges2"));
        bench.assert_complete(4 * 3);
        let loads: Vec<_> = bench
            .rows()
            .into_iter()
            .filter(|row| row.workers == 3)
            .map(|row| row.worker_nodes)
            .collect();
        assert_eq!(loads[..3], loads[3..]);
        assert!(bench.manifest().first.build.mpi.is_some());
    }

    #[test]
    fn a_launcher_that_starts_separate_worlds_writes_no_row() {
        let bench = Bench::new();
        // It skips its own flags, and starts the program four times with no MPI around it.
        let skip_flags = "while [ \"${1%plyscale}\" = \"$1\" ]; do shift; done";
        bench.write("launch.sh", format!("{skip_flags}\nfor _ in 1 2 3 4; do \"$@\" & done\nwait"));
        let mut command = bench.run(&format!("{RANKS} --depth 2 --workers 4"));
        assert_mentions(
            &stderr_of_failing(command.args(["--launcher", "sh launch.sh"]), 1),
            &["launcher", "1 of 2 tasks"],
        );
        assert!(bench.rows().iter().all(|row| row.variant == "serial"));
        assert_eq!((bench.rows().len(), bench.folder().failures().unwrap().len()), (3, 1));
    }

    /// Starts a run, and returns it with its two ranks once they have searched a position.
    fn run_with_ranks(bench: &Bench) -> (std::process::Child, Vec<u32>) {
        let run = start(bench.run("--suite many.epd --positions 6 --variant mpi-split --workers 2 --movetime 300 --repeats 1 --oversubscribe"));
        let searched = || {
            bench.path("out/runs.csv").exists() && bench.rows().iter().any(|row| row.workers == 2)
        };
        wait_for("a row of the ranks", || searched().then_some(()));
        let ranks = children_of(first_child_of(first_child_of(run.id())));
        assert_eq!(ranks.len(), 2);
        (run, ranks)
    }

    #[test]
    fn a_killed_rank_fails_its_task_alone() {
        let bench = Bench::new();
        let (run, ranks) = run_with_ranks(&bench);
        signal("KILL", ranks[1]);
        assert_mentions(&failure_of(run), &["mpi-split", "1 of 2 tasks failed"]);
        wait_for_death_of(ranks[0]);
        assert_eq!(bench.rows().iter().filter(|row| row.variant == "serial").count(), 6);
    }

    #[test]
    fn ranks_do_not_outlive_the_runner() {
        let bench = Bench::new();
        let (mut run, ranks) = run_with_ranks(&bench);
        run.kill().unwrap();
        run.wait().unwrap();
        ranks.into_iter().for_each(wait_for_death_of);
    }
}
