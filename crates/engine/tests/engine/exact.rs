//! Exact algorithms give minimax's score and a move that reaches it, whoever shares the tree.

use std::collections::BTreeSet;

use plyscale_engine::{Algorithm, Config, Eval, Family, Game, Registry, Variant};
use plyscale_notation::Suite;

use crate::cases::{DEEP, SHALLOW, by_reference, by_search, sample};
use crate::reference::ANNEAL;
use crate::support::*;

#[test]
fn the_cases_meet_every_rule() {
    let met: BTreeSet<_> =
        SHALLOW.iter().flat_map(|(_, reference)| reference.met.clone()).collect();
    let rules = "castling, en passant, fifty moves, mate, mate at the fiftieth move, material, promotion, repetition, stalemate";
    assert_eq!(Vec::from_iter(met).join(", "), rules);
    assert!(DEEP.iter().filter(|case| case.depth >= 6).count() >= 10);
}

#[test]
fn minimax_visits_the_nodes_that_the_reference_does() {
    let config = serial(Algorithm::Minimax);
    let session = &mut open(&config);
    for (case, reference) in SHALLOW.iter() {
        let last = case.verify(session, &config).iterations.pop().unwrap();
        assert_eq!(
            (last.nodes, last.leaves),
            (reference.nodes, Some(reference.leaves)),
            "{}",
            case.game.fen()
        );
    }
}

#[test]
fn minimax_has_the_known_leaves_from_the_start_under_every_variant() {
    let real = variants(&[Family::Threads]).into_iter().map(|variant| (variant, None));
    let simulated =
        simulated_variants().into_iter().map(|variant| (variant, Some("bridges2".to_owned())));
    let suited = real.chain(simulated).filter(|(variant, _)| !variant.needs_table);
    let parallel = suited.map(|(variant, simulate)| {
        let workers = if simulate.is_some() { 34 } else { 3 };
        Config { simulate, ..config(Algorithm::Minimax, variant.name).on(workers) }
    });
    for config in parallel.chain([serial(Algorithm::Minimax)]) {
        let outcome = search(&config, &Game::start(), &to_depth(5));
        let last = &outcome.iterations[4];
        assert_eq!((last.leaves, last.nodes), (Some(4_865_617), 5_072_213), "{config:?}");
        assert_eq!(outcome.workers.iter().map(|worker| worker.nodes).sum::<u64>(), outcome.nodes);
    }
}

/// The session is never cleared, so whatever an earlier root left behind must do no harm.
fn verify_sample(config: &Config, turn: usize, step: usize) {
    let session = &mut open(config);
    sample(turn, step).for_each(|case| drop(case.verify(session, config)));
}

#[test]
fn the_serial_search_is_exact_with_every_option_value() {
    for algorithm in EXACT {
        verify_sample(&serial(algorithm), 0, 1);
        verify_sample(&serial(algorithm).simulated(), 0, 3);
        let settings = Registry::standard().settings(&serial(algorithm)).unwrap();
        // `placement` would pin the thread that runs this test.
        for setting in
            settings.iter().filter(|setting| !["hash", "placement"].contains(&setting.name))
        {
            for value in values(setting).into_iter().skip(1) {
                verify_sample(&serial(algorithm).set(setting.name, value), 0, 1);
            }
        }
    }
}

fn each_combination(variants: &[Variant]) -> impl Iterator<Item = Config> {
    variants.iter().flat_map(|variant| combinations(variant, &EXACT))
}

#[test]
fn real_threads_are_exact() {
    for (turn, config) in each_combination(&variants(&[Family::Threads])).enumerate() {
        for workers in [1, 2, 3, 8] {
            verify_sample(&config.clone().on(workers), 5 * turn + workers, 23);
        }
    }
}

#[test]
fn simulated_workers_are_exact() {
    for (turn, config) in each_combination(&simulated_variants()).enumerate() {
        for (index, workers) in [1, 2, 3, 7, 34].into_iter().enumerate() {
            let config = Config { seed: turn as u64, ..config.clone().simulated().on(workers) };
            let config = config
                .set("placement", ["compact", "spread"][turn % 2])
                .set("cache_model", (turn + index) % 3 == 0);
            verify_sample(&config, 5 * turn + index, 43);
        }
    }
}

/// Each parallel variant with its default options, on real threads and simulated.
fn each_variant(algorithm: Algorithm) -> Vec<Config> {
    let real = variants(&[Family::Threads]).into_iter().map(|v| config(algorithm, v.name).on(4));
    let simulated =
        simulated_variants().into_iter().map(|v| config(algorithm, v.name).simulated().on(12));
    real.chain(simulated).filter(|config| Registry::standard().check(config).is_ok()).collect()
}

#[test]
fn middlegames_keep_the_serial_score() {
    let (suite, alphabeta) = (
        Suite::read("builtin:middlegame", false).unwrap(),
        &mut open(&serial(Algorithm::Alphabeta)),
    );
    let cases: Vec<_> = suite
        .entries
        .into_iter()
        .take(4)
        .map(|entry| by_search(alphabeta, entry.game, 5))
        .collect();
    for config in [Algorithm::Alphabeta, Algorithm::Pvs].into_iter().flat_map(each_variant) {
        let session = &mut open(&config);
        let outcomes: Vec<_> = cases.iter().map(|case| case.verify(session, &config)).collect();
        // The tests mean something only if the trees are really shared.
        if config.simulate.is_some() {
            let busy = outcomes[0].workers.iter().filter(|worker| worker.nodes > 0).count();
            assert!(busy > config.workers / 2, "{config:?}");
        }
    }
}

#[test]
fn anneal_is_exact_too() {
    assert_exact_with(Eval::Anneal, |config| {
        let config = config.set("playouts", ANNEAL.playouts).set("playout_length", ANNEAL.length);
        config.set("temperature", ANNEAL.temperature)
    });
}

#[test]
fn nnue_is_exact_too() {
    assert_exact_with(Eval::Nnue, |config| config);
}

fn assert_exact_with(eval: Eval, with_options: fn(Config) -> Config) {
    let games = SHALLOW.iter().step_by(6).map(|(case, _)| case.game.clone());
    let cases: Vec<_> = games.map(|game| by_reference(game, 3_000, eval).0).collect();
    for (turn, config) in
        EXACT.into_iter().flat_map(each_variant).chain(EXACT.map(serial)).enumerate()
    {
        let config = with_options(Config { eval: Some(eval), ..config });
        let (session, step) = (&mut open(&config), config.workers.min(3));
        cases
            .iter()
            .skip(turn % step)
            .step_by(step)
            .for_each(|case| drop(case.verify(session, &config)));
    }
}

#[test]
fn pvs_at_depth_six_finds_every_mate_in_three() {
    let Some(entries) = public_suite("mates2000.epd") else { return };
    let short: Vec<_> = entries
        .iter()
        .filter(|entry| entry.mate.is_some_and(|moves| (1..=3).contains(&moves)))
        .collect();
    assert!(short.len() >= 10);
    let session = &mut open(&serial(Algorithm::Pvs));
    for entry in short {
        assert_eq!(
            ask(session, &entry.game, &to_depth(6)).score.mate_in(),
            entry.mate,
            "line {}",
            entry.line
        );
    }
}

#[test]
fn a_worse_order_costs_alphabeta_nodes() {
    let nodes = |order| {
        search(&serial(Algorithm::Alphabeta).set("order", order), &middlegame(), &to_depth(4)).nodes
    };
    let all = search(&serial(Algorithm::Minimax), &middlegame(), &to_depth(4)).nodes;
    assert!([nodes("best"), nodes("random"), nodes("reversed"), all].is_sorted_by(|a, b| a < b));
}

#[test]
fn ranks_with_many_threads_are_exact() {
    for variant in hybrid_variants() {
        for (turn, (algorithm, ranks)) in EXACT.into_iter().zip([2, 3, 10]).enumerate() {
            let config = config(algorithm, variant.name).set("threads", 16).simulated();
            verify_sample(&config.on(16 * ranks), turn, 13);
        }
    }
}

#[test]
fn as_many_as_128_real_threads_are_exact() {
    for (turn, variant) in variants(&[Family::Threads]).iter().enumerate() {
        verify_sample(&config(Algorithm::Pvs, variant.name).on(128), turn, 47);
    }
}
