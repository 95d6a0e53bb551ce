//! What makes the simulator worth trusting, as far as it can be told without a clock.

use plyscale_engine::{Activity, Algorithm, Config, Outcome, Source};

use crate::cases::DEEP;
use crate::support::*;

const BRIDGES2: &str = include_str!("../../../sim/profiles/bridges2.toml");

fn run(config: &Config, depth: u8) -> Outcome {
    search(config, &middlegame(), &to_depth(depth))
}

#[test]
fn the_same_seed_gives_the_same_bytes() {
    for config in
        simulated_variants().iter().flat_map(|variant| combinations(variant, &[Algorithm::Pvs]))
    {
        let config = Config { timeline: true, ..config.simulated().on(12) };
        let bytes =
            |seed| serde_json::to_string(&run(&Config { seed, ..config.clone() }, 4)).unwrap();
        let first = bytes(1);
        assert!(first == bytes(1) && first != bytes(2), "{config:?}");
    }
}

#[test]
fn one_simulated_worker_searches_the_real_tree() {
    for algorithm in Algorithm::ALL {
        let depth = if algorithm.prunes() { 6 } else { 4 };
        let (real, simulated) =
            (run(&serial(algorithm), depth), run(&serial(algorithm).simulated(), depth));
        assert_eq!(
            (real.nodes, real.leaves, real.pv),
            (simulated.nodes, simulated.leaves, simulated.pv)
        );
        assert_eq!((real.source, simulated.source), (Source::Measured, Source::Simulated));
    }
}

#[test]
fn from_one_worker_to_4096() {
    let case = DEEP.iter().find(|case| case.depth == 5).unwrap();
    for variant in simulated_variants() {
        for workers in [1, 128, 4096] {
            let config = config(Algorithm::Pvs, variant.name)
                .simulated()
                .on(workers)
                .set("cache_model", workers < 4096);
            let outcome = case.verify(&mut open(&config), &config);
            assert_eq!(outcome.workers.len(), workers);
        }
    }
}

#[test]
fn minimax_speeds_up_but_never_beyond_its_workers() {
    let alone = run(&serial(Algorithm::Minimax).simulated(), 4).seconds;
    for variant in simulated_variants().iter().filter(|variant| !variant.needs_table) {
        let speedup =
            alone / run(&config(Algorithm::Minimax, variant.name).simulated().on(8), 4).seconds;
        // Jitter makes a worker up to 2% faster, and the baseline up to 2% slower.
        assert!((4.0..8.0 * 1.04).contains(&speedup), "{}: {speedup}", variant.name);
    }
}

#[test]
fn ten_times_the_latency_slows_every_variant() {
    let latencies = ["same_socket", "other_socket", "within_node_ns", "between_nodes_ns"];
    let tenfold = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [key, "=", value, ..] if latencies.contains(&key) => format!("{key} = {value}0\n"),
        _ => format!("{line}\n"),
    };
    let profile = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&profile, BRIDGES2.lines().map(tenfold).collect::<String>()).unwrap();
    for variant in simulated_variants() {
        let algorithm = if variant.needs_table { Algorithm::Pvs } else { Algorithm::Minimax };
        let depth = if variant.needs_table { 5 } else { 4 };
        let near = config(algorithm, variant.name).simulated().on(32);
        let far = Config { simulate: Some(profile.path().display().to_string()), ..near.clone() };
        let (near, far) = (run(&near, depth).seconds, run(&far, depth).seconds);
        assert!(far > near, "{}: {far} against {near}", variant.name);
    }
}

#[test]
fn a_contended_lock_makes_the_curve_fall() {
    let with = |sync, workers| {
        run(&config(Algorithm::Minimax, "loop").set("sync", sync).simulated().on(workers), 4)
    };
    let (fine, coarse) = (with("fine", 32), with("coarse", 32));
    let locked =
        |outcome: &Outcome| outcome.workers.iter().map(|worker| worker.lock_seconds).sum::<f64>();
    assert_eq!(fine.nodes, coarse.nodes);
    assert!(coarse.seconds > 3.0 * fine.seconds, "{} against {}", coarse.seconds, fine.seconds);
    assert!(locked(&coarse) > 100.0 * locked(&fine));
    assert!(coarse.seconds > with("coarse", 4).seconds);
}

#[test]
fn threads_that_only_queue_for_a_move_are_waiting() {
    let outcome = run(&config(Algorithm::Minimax, "loop").simulated().on(128), 3);
    let idle: Vec<_> = outcome.workers.iter().filter(|worker| worker.nodes == 0).collect();
    assert!(idle.len() > 32);
    assert!(idle.iter().all(|worker| worker.waiting_seconds == outcome.seconds), "{idle:?}");
}

#[test]
fn a_timeline_shows_the_waiting_that_is_accounted_for() {
    let configs =
        simulated_variants().into_iter().flat_map(|v| combinations(&v, &[Algorithm::Pvs]));
    for config in configs {
        let config = config.simulated().on(12);
        let outcome = run(&Config { timeline: true, ..config.clone() }, 5);
        assert_eq!(outcome.workers, run(&config, 5).workers, "{config:?}");
        for (worker, account) in outcome.workers.iter().enumerate() {
            let spans = outcome.timeline.iter().filter(|span| span.worker == worker);
            let waits = spans.filter(|span| span.activity == Activity::Waiting);
            let drawn: f64 = waits.map(|span| span.end - span.start).sum();
            // Each rank's clock starts and stops a little apart from rank 0's.
            let error = (drawn - account.waiting_seconds).abs() / outcome.seconds;
            assert!(error < 0.001, "{config:?}: {drawn} against {account:?}");
        }
    }
}
