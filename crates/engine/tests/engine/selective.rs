//! The playing engine gives up exactness, but not the truth about mates.

use plyscale_engine::{Algorithm, Config, Family, Limits, Score};
use plyscale_notation::Suite;
use plyscale_search::Switches;

use crate::support::*;

fn selective() -> Config {
    serial(Algorithm::Selective).set("hash", 4)
}

fn assert_no_false_mate(step: usize) {
    let Some(entries) = public_suite("mates2000.epd") else { return };
    let (session, limits) =
        (&mut open(&selective()), Limits { nodes: Some(100_000), ..Limits::default() });
    let mut claims = 0;
    for entry in entries.iter().step_by(step) {
        session.clear().unwrap();
        let (outcome, known) = (ask(session, &entry.game, &limits), entry.mate.unwrap());
        for claimed in outcome.iterations.iter().filter_map(|iteration| iteration.score.mate_in()) {
            let is_possible = claimed.signum() == known.signum() && claimed.abs() >= known.abs();
            assert!(
                is_possible,
                "line {}: mate in {claimed}, and the file has {known}",
                entry.line
            );
        }
        claims += usize::from(outcome.score.mate_in().is_some());
    }
    println!("{claims} mates claimed in {} positions", entries.len().div_ceil(step));
    assert!(claims > 0);
}

#[test]
fn no_false_mate_is_claimed_in_a_sample() {
    assert_no_false_mate(20);
}

#[test]
#[ignore = "200 million nodes"]
fn no_false_mate_is_claimed_in_the_whole_file() {
    assert_no_false_mate(1);
}

#[test]
fn a_mate_by_zugzwang_is_found() {
    // After Ra6 Black would be safe if it could pass.
    let outcome = search(&selective(), &game("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"), &to_depth(12));
    assert_eq!((outcome.best_move.as_deref(), outcome.score.mate_in()), (Some("a1a6"), Some(2)));
}

#[test]
fn whoever_must_move_loses_a_mutual_zugzwang() {
    for mover in ['w', 'b'] {
        let position = game(&format!("8/8/8/3pK3/2kP4/8/8/8 {mover} - - 0 1"));
        let score = search(&selective(), &position, &to_depth(12)).score;
        assert!(score < Score(-50), "{mover}: {score}");
    }
}

#[test]
fn null_move_does_not_hide_the_published_zugzwangs() {
    let Some(entries) = public_suite("nullmove.epd") else { return };
    let limits = Limits { nodes: Some(2_000_000), ..Limits::default() };
    let solved = |config: Config| {
        let judge = |entry: &&plyscale_notation::Entry| {
            entry.judge(search(&config, &entry.game, &limits).best_move.as_deref(), None).solved
                == Some(true)
        };
        entries.iter().filter(judge).map(|entry| entry.line).collect::<Vec<_>>()
    };
    let (with, without) = (solved(selective()), solved(selective().set("null_move", false)));
    assert!(
        with.len() >= 2 && with.len() + 1 >= without.len(),
        "lines {with:?}, and without it {without:?}"
    );
}

#[test]
fn each_switch_changes_the_node_count() {
    let suite = Suite::read("builtin:middlegame", false).unwrap();
    let mut games: Vec<_> = suite.entries.into_iter().take(2).map(|entry| entry.game).collect();
    games
        .extend(["7k/8/5K2/8/8/8/8/R7 w - - 0 1", "6k1/6p1/8/7Q/8/8/qr4PP/7K w - - 0 1"].map(game));
    let nodes = |config: Config| {
        games.iter().map(|game| search(&config, game, &to_depth(8)).nodes).collect::<Vec<_>>()
    };
    let usual = nodes(selective());
    assert_eq!(nodes(selective()), usual);
    for &(name, default, ..) in Switches::ALL {
        assert_ne!(nodes(selective().set(name, !default)), usual, "{name}");
    }
}

#[test]
fn every_variant_finds_a_mate_and_a_legal_line() {
    let each = |variant| combinations(&variant, &[Algorithm::Selective]);
    let real = variants(&[Family::Threads]).into_iter().flat_map(each).map(|config| config.on(3));
    let simulated =
        simulated_variants().into_iter().flat_map(each).map(|config| config.simulated().on(12));
    for config in real.chain(simulated) {
        let session = &mut open(&config);
        let ladder = ask(session, &game("8/7k/R7/1R6/8/8/8/K7 w - - 0 1"), &to_depth(7));
        assert_eq!(ladder.score.mate_in(), Some(2), "{config:?}");
        let outcome = ask(session, &middlegame(), &to_depth(7));
        assert!(
            outcome.score.0.abs() < 150 && !outcome.pv.is_empty(),
            "{config:?}: {}",
            outcome.score
        );
        assert_eq!(middlegame().san_line(&outcome.pv).len(), outcome.pv.len(), "{config:?}");
    }
}
