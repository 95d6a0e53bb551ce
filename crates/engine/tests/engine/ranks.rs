//! Real MPI ranks. Each is a copy of this test program, which runs only [`serve_as_a_rank`].

use std::env;
use std::process::Command;

use plyscale_engine::{
    Algorithm, Checker, Config, Family, Outcome, Session, Source, Stop, Variant, mpi_library,
    serve_rank,
};

use crate::cases::{MATED, ONE_MOVE, SHALLOW, STALEMATED, sample};
use crate::faulty;
use crate::limits::assert_limits_hold;
use crate::support::*;

const RANKS_VARIABLE: &str = "PLYSCALE_TEST_RANKS";

#[test]
#[ignore = "the other tests start it"]
fn serve_as_a_rank() {
    if let Ok(ranks) = env::var(RANKS_VARIABLE) {
        serve_rank(&faulty::registry(), ranks.parse().unwrap()).unwrap();
    }
}

/// A session gives its launcher `-n RANKS PROGRAM` and then the words that make a rank of plyscale.
/// This one has `launcher` start `processes`, with the words that make a rank of this program.
fn launched(config: &Config, processes: &str) -> Option<Config> {
    let launcher = env::var("PLYSCALE_LAUNCHER").unwrap_or("mpirun".to_owned());
    if Command::new(launcher.split(' ').next().unwrap()).arg("--version").output().is_err() {
        skip(&format!("{launcher} is not installed"));
        return None;
    }
    let script = format!(
        r#"export {RANKS_VARIABLE}=$2; exec {launcher} -n {processes} "$3" --exact ranks::serve_as_a_rank --ignored --nocapture"#
    );
    let launcher = Some(["sh", "-c", &script, "sh"].map(String::from).into());
    Some(Config { launcher, ..config.clone() })
}

fn launch(config: &Config) -> Option<Session> {
    Some(Session::open(&faulty::registry(), &launched(config, "$2")?).unwrap())
}

/// MPICH spins while it waits, so with more ranks than cores each message can cost a time slice.
fn is_mpich() -> bool {
    mpi_library().unwrap().contains("MPICH")
}

fn nodes_by_rank(outcome: &Outcome) -> Vec<u64> {
    outcome.workers.iter().map(|worker| worker.nodes).collect()
}

#[test]
fn mpi_split_is_exact_and_searches_what_its_simulation_does() {
    let (rank_counts, step): (&[usize], _) =
        if is_mpich() { (&[2, 3], 47) } else { (&[1, 2, 3, 7, 34], 17) };
    let cramped = [MATED, STALEMATED, ONE_MOVE]
        .map(|fen| &SHALLOW.iter().find(|(case, _)| case.game.fen() == fen).unwrap().0);
    for (turn, &ranks) in rank_counts.iter().enumerate() {
        for (index, allocation) in ["round-robin", "contiguous"].into_iter().enumerate() {
            let algorithm = [Algorithm::Alphabeta, Algorithm::Pvs, Algorithm::Minimax]
                [(2 * turn + index + 1) % 3];
            let config = config(algorithm, "mpi-split").set("allocation", allocation).on(ranks);
            let Some(mut real) = launch(&config) else { return };
            let mut simulated = open(&config.clone().simulated());
            for case in cramped.into_iter().chain(sample(2 * turn + index, step + ranks)) {
                let [real, simulated] =
                    [&mut real, &mut simulated].map(|session| case.verify(session, &config));
                assert_eq!(
                    nodes_by_rank(&real),
                    nodes_by_rank(&simulated),
                    "{} {config:?}",
                    case.game.fen()
                );
            }
            // At depth 1 the one move's leaf is held by every rank.
            for (game, depth) in [(game(ONE_MOVE), 1), (middlegame(), 4)] {
                let [real, simulated] = [&mut real, &mut simulated]
                    .map(|session| ask(session, &game, &to_depth(depth)));
                assert_eq!(nodes_by_rank(&real), nodes_by_rank(&simulated), "{config:?}");
                assert_eq!(real.score, search(&serial(algorithm), &game, &to_depth(depth)).score);
            }
        }
    }
}

/// Each variant on ranks, and again with two threads in each rank if it can have them.
fn each_variant(algorithm: Algorithm, ranks: usize) -> Vec<Config> {
    let plain = variants(&[Family::Ranks]).into_iter().map(|v| config(algorithm, v.name).on(ranks));
    let with_threads = |v: Variant| config(algorithm, v.name).set("threads", 2).on(2 * ranks);
    plain.chain(hybrid_variants().into_iter().map(with_threads)).collect()
}

#[test]
fn every_variant_is_exact_when_oversubscribed() {
    let (rank_counts, step) = if is_mpich() { ([2, 2, 3], 47) } else { ([2, 9, 3], 19) };
    let configs = EXACT
        .into_iter()
        .zip(rank_counts)
        .flat_map(|(algorithm, ranks)| each_variant(algorithm, ranks));
    for (turn, config) in configs.enumerate() {
        let Some(mut session) = launch(&config) else { return };
        sample(turn, step).for_each(|case| drop(case.verify(&mut session, &config)));
    }
}

#[test]
fn limits_and_stops_end_all_ranks_together() {
    for config in each_variant(Algorithm::Pvs, if is_mpich() { 2 } else { 3 }) {
        let Some(mut session) = launch(&config) else { return };
        assert_limits_hold(&config, &mut session);
    }
}

#[test]
fn every_variant_passes_a_short_soak() {
    for variant in variants(&[Family::Ranks]) {
        let checker = Checker::new(&faulty::registry(), variant.name).unwrap();
        for seed in 0..if is_mpich() { 1 } else { 2 } {
            let mut schedule = checker.schedule(seed, Source::Measured).unwrap();
            let Some(config) = launched(&schedule.config, "$2") else { return };
            schedule.config = config;
            checker.run(&schedule).unwrap_or_else(|fault| panic!("{fault}\n{schedule}"));
        }
    }
}

#[test]
fn a_rank_that_panics_or_is_killed_ends_the_job() {
    for (variant, cause) in [("rank-panics", "a rank's fault"), ("rank-is-killed", "ended early")] {
        let Some(mut session) = launch(&config(Algorithm::Alphabeta, variant).on(3)) else {
            return;
        };
        let outcome = session.search(&middlegame(), &to_depth(4), &Stop::new(), &mut |_| {});
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_world_of_the_wrong_size_is_refused() {
    let Some(config) = launched(&config(Algorithm::Alphabeta, "mpi-split").on(4), "1") else {
        return;
    };
    let error = Session::open(&faulty::registry(), &config).err().unwrap().to_string();
    assert!(
        error.contains("asked for 4 ranks but joined a world of 1") && error.contains("launcher"),
        "{error}"
    );
}

#[test]
fn ranks_with_many_threads_are_exact() {
    for variant in hybrid_variants() {
        let config = config(Algorithm::Pvs, variant.name).set("threads", 16).on(32);
        let Some(mut session) = launch(&config) else { return };
        sample(0, 19).for_each(|case| drop(case.verify(&mut session, &config)));
    }
}
