//! A limit or a stop returns the last finished iteration, and leaves the session fit for another search.

use std::sync::LazyLock;
use std::time::Duration;

use plyscale_engine::{
    Algorithm, Config, Family, Iteration, Limits, Outcome, Registry, Session, Stop, Variant,
};
use plyscale_runtime::Pass;
use plyscale_search::{Finding, Searched};

use crate::support::*;

/// Out of reach of every limit here, and yet an end for a search that ignores them.
const TOO_DEEP: u8 = 8;

static SERIAL: LazyLock<Outcome> = LazyLock::new(|| {
    search(&serial(Algorithm::Pvs).set("hash", 16), &middlegame(), &to_depth(TOO_DEEP))
});

/// Tries each way of ending a `pvs` search early.
pub fn assert_limits_hold(config: &Config, session: &mut Session) {
    let game = middlegame();
    let mut cut_short = |limits: Limits, stop: &Stop, stop_after: u8| {
        let mut announced = Vec::new();
        let mut listen = |iteration: &Iteration| {
            announced.push(iteration.clone());
            if iteration.depth == stop_after {
                stop.request();
            }
        };
        let outcome = session.search(&game, &limits, stop, &mut listen).unwrap();
        assert_eq!(announced, outcome.iterations, "{config:?}");
        assert!(outcome.depth < TOO_DEEP, "{config:?} {limits:?}");
        assert_eq!(
            outcome.score,
            SERIAL.iterations[announced.len() - 1].score,
            "{config:?} {limits:?}"
        );
        assert!(game.legal_moves().contains(outcome.best_move.as_ref().unwrap()));
        outcome
    };
    let (deep, never) = (to_depth(TOO_DEEP), Stop::new());
    let millis = |count| Some(Duration::from_millis(count));

    let by_nodes = cut_short(Limits { nodes: Some(60_000), ..deep.clone() }, &never, 0);
    // A worker looks at the limits once in some thousand nodes.
    assert!(
        by_nodes.nodes <= 60_000 + 5_000 * config.workers as u64,
        "{config:?}: {}",
        by_nodes.nodes
    );
    assert!(by_nodes.depth >= 2, "{config:?}");
    let by_time = cut_short(Limits { movetime: millis(3), ..deep.clone() }, &never, 0);
    // Each real rank has a clock of its own, and on a busy machine another's may run out first.
    let is_ranks = variants(&[Family::Ranks]).iter().any(|ranks| ranks.name == config.variant);
    if config.simulate.is_some() || !is_ranks {
        assert!(by_time.seconds >= 0.003, "{config:?}");
    }
    if config.simulate.is_some() {
        assert!(by_time.seconds < 0.004, "{config:?}: {} simulated seconds", by_time.seconds);
    }
    assert!(cut_short(deep.clone(), &Stop::new(), 3).depth >= 3, "{config:?}");
    for at_once in [
        Limits { nodes: Some(0), ..deep.clone() },
        Limits { movetime: millis(0), ..deep.clone() },
        Limits { soft_time: millis(0), ..deep.clone() },
    ] {
        assert_eq!(cut_short(at_once, &never, 0).depth, 1, "{config:?}");
    }
    let stopped = Stop::new();
    stopped.request();
    cut_short(deep, &stopped, 0);
    assert_eq!(cut_short(to_depth(5), &never, 0).depth, 5, "{config:?}");

    let only = Limits { root_moves: vec!["a2a3".into(), "g1h1".into()], ..to_depth(4) };
    let restricted = ask(session, &game, &only);
    assert!(only.root_moves.contains(&restricted.best_move.unwrap()), "{config:?}");
    assert_eq!(
        restricted.score,
        search(&serial(Algorithm::Alphabeta), &game, &only).score,
        "{config:?}"
    );

    let ladder = crate::support::game("8/7k/R7/1R6/8/8/8/K7 w - - 0 1");
    let mate = ask(session, &ladder, &Limits { mate: Some(2), ..to_depth(7) });
    assert_eq!((mate.score.mate_in(), mate.depth), (Some(2), 4), "{config:?}");
}

#[test]
fn on_real_threads() {
    let threads =
        variants(&[Family::Threads]).into_iter().map(|v| config(Algorithm::Pvs, v.name).on(3));
    for config in threads.chain([serial(Algorithm::Pvs)]) {
        assert_limits_hold(&config, &mut open(&config));
    }
}

#[test]
fn on_simulated_workers() {
    for config in
        simulated_variants().iter().flat_map(|variant| combinations(variant, &[Algorithm::Pvs]))
    {
        let config = config.simulated().on(4);
        assert_limits_hold(&config, &mut open(&config));
    }
}

#[test]
fn a_cleared_session_repeats_its_search() {
    for algorithm in [Algorithm::Pvs, Algorithm::Selective] {
        let session = &mut open(&serial(algorithm));
        let [first, informed] = [(); 2].map(|()| ask(session, &middlegame(), &to_depth(6)).nodes);
        session.clear().unwrap();
        assert_ne!(informed, first);
        assert_eq!(ask(session, &middlegame(), &to_depth(6)).nodes, first);
    }
}

/// `mpi-steal`, and then a look for mail that it left behind.
fn audited_steal(pass: &Pass) -> Searched<Option<Finding>> {
    let result = (Registry::standard().variant("mpi-steal").unwrap().search)(pass);
    // Each reduction takes at least as long as a message.
    (0..4).for_each(|_| _ = pass.world.max(0));
    assert_eq!(pass.world.poll(), None, "a message was left in flight");
    pass.world.max(0);
    result
}

#[test]
fn a_time_limit_ends_many_workers_promptly_with_no_message_in_flight() {
    let steal = *Registry::standard().variant("mpi-steal").unwrap();
    let audited = Variant { name: "audited-steal", search: audited_steal, ..steal };
    let registry = Registry::standard().with(audited);
    for variant in simulated_variants().into_iter().chain([audited]) {
        for (workers, micros) in [(5, 700), (24, 450), (128, 200)] {
            let config = config(Algorithm::Pvs, variant.name).simulated().on(workers);
            let limits =
                Limits { movetime: Some(Duration::from_micros(micros)), ..Limits::default() };
            let outcome = plyscale_engine::search(&registry, &config, &middlegame(), &limits);
            let overrun = outcome.unwrap().seconds - micros as f64 / 1e6;
            assert!((0.0..0.001).contains(&overrun), "{config:?}: {overrun} simulated seconds");
        }
    }
}
