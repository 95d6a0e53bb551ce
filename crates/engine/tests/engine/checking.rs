//! The checker passes the standard variants, and catches each kind of fault.

use std::collections::BTreeSet;
use std::time::Duration;

use plyscale_engine::{Checker, Family, Fault, Source};

use crate::faulty;
use crate::support::{simulated_variants, variants};

fn checker(variant: &str) -> Checker {
    Checker::new(&faulty::registry(), variant).unwrap()
}

fn first_fault(
    checker: &Checker,
    source: Source,
    seeds: std::ops::Range<u64>,
) -> Option<(u64, Fault)> {
    seeds
        .into_iter()
        .find_map(|seed| Some((seed, checker.run(&checker.schedule(seed, source).unwrap()).err()?)))
}

#[test]
fn the_standard_variants_pass_simulated_schedules() {
    for variant in simulated_variants() {
        let fault = first_fault(&checker(variant.name), Source::Simulated, 0..50);
        assert!(fault.is_none(), "{}: {fault:?}", variant.name);
    }
}

#[test]
fn the_standard_variants_pass_a_soak_on_real_threads() {
    for variant in variants(&[Family::Threads]) {
        let fault = first_fault(&checker(variant.name), Source::Measured, 0..12);
        assert!(fault.is_none(), "{}: {fault:?}", variant.name);
    }
}

#[test]
fn a_race_is_caught_and_its_seed_replays() {
    let (seed, fault) = first_fault(&checker("racy"), Source::Simulated, 0..20).unwrap();
    assert!(fault.to_string().contains("and the serial search"), "{fault}");
    let (_, again) = first_fault(&checker("racy"), Source::Simulated, seed..seed + 1).unwrap();
    assert_eq!(again.to_string(), fault.to_string());
}

#[test]
fn a_move_that_misses_the_score_is_caught() {
    let (_, fault) = first_fault(&checker("misleading"), Source::Simulated, 0..20).unwrap();
    assert!(fault.to_string().contains("not its score of"), "{fault}");
}

#[test]
fn a_panic_is_a_failure() {
    for source in [Source::Simulated, Source::Measured] {
        let (_, fault) = first_fault(&checker("panicking"), source, 0..20).unwrap();
        assert_eq!(fault.to_string(), "it panicked: a helper's fault");
    }
}

#[test]
fn a_hang_is_a_failure() {
    let mut checker = checker("forgetful");
    let (_, simulated) = first_fault(&checker, Source::Simulated, 0..20).unwrap();
    assert!(simulated.to_string().contains("deadlock"), "{simulated}");
    checker.patience = Duration::from_millis(500);
    assert!(matches!(first_fault(&checker, Source::Measured, 0..1), Some((0, Fault::Hung(_)))));
}

#[test]
fn schedules_range_over_algorithms_options_and_workers() {
    let checker = checker("loop");
    let schedules: Vec<_> =
        (0..300).map(|seed| checker.schedule(seed, Source::Simulated).unwrap()).collect();
    let described: String = schedules.iter().map(ToString::to_string).collect();
    let wanted = "minimax, alphabeta, pvs, anneal, sync=coarse sync=reduce schedule=static order=random placement=spread ×30 twice";
    wanted.split(' ').for_each(|word| assert!(described.contains(word), "{word}"));
    let workers: BTreeSet<_> = schedules.iter().map(|schedule| schedule.config.workers).collect();
    assert!(workers.len() > 40 && workers.contains(&1) && workers.contains(&128));
}
