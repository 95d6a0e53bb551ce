//! Coverage on synthetic timings. `cargo test -p plyscale-results coverage -- --nocapture` prints it.

use super::*;
use crate::Row;
use crate::stats::Searches;

const TRIALS: u32 = 500;

/// Standard deviations are of logarithms.
#[derive(Clone, Copy, Debug)]
struct Machine {
    positions: u32,
    repeats: u32,
    search_noise: f64,
    process_noise: f64,
    /// The chance that a search takes half as long again.
    hiccups: f64,
}

fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos()
}

fn timings(machine: Machine, lengths: &[f64], rng: &mut Rng) -> Searches {
    let mut searches = Searches::default();
    for repeat in 1..=machine.repeats {
        let luck = machine.process_noise * normal(rng);
        for (position, length) in (0..).zip(lengths) {
            let hiccup = if rng.f64() < machine.hiccups { 1.5 } else { 1.0 };
            let seconds = length * hiccup * (luck + machine.search_noise * normal(rng)).exp();
            searches.add(position, Row { repeat, seconds: Some(seconds), ..Row::default() });
        }
    }
    searches.finish();
    searches
}

/// How often the interval holds 1 when the first side really takes `ratio` times as long.
fn share_holding_one(machine: Machine, scope: Scope, ratio: f64) -> f64 {
    let mut rng = Rng::with_seed(7);
    let holds = |_: &u32| {
        let lengths: Vec<f64> =
            (0..machine.positions).map(|_| (0.8 * normal(&mut rng)).exp()).collect();
        let longer: Vec<f64> = lengths.iter().map(|length| length * ratio).collect();
        let (top, bottom) =
            (timings(machine, &longer, &mut rng), timings(machine, &lengths, &mut rng));
        let estimate = Estimate::ratio(&top.all(), &bottom.all(), Measure::Seconds, scope);
        let (low, high) = estimate.unwrap().interval.unwrap();
        (low..=high).contains(&1.0)
    };
    (0..TRIALS).filter(holds).count() as f64 / f64::from(TRIALS)
}

const USUAL: Machine =
    Machine { positions: 24, repeats: 5, search_noise: 0.03, process_noise: 0.0, hiccups: 0.0 };

#[test]
fn coverage_is_near_95_percent_with_the_same_search_on_both_sides() {
    let drifting = Machine { process_noise: 0.03, ..USUAL };
    let cases = [
        (USUAL, Scope::Positions),
        (Machine { repeats: 3, ..USUAL }, Scope::Positions),
        (Machine { repeats: 1, ..USUAL }, Scope::Positions),
        (Machine { positions: 8, ..USUAL }, Scope::Positions),
        (Machine { hiccups: 0.05, ..USUAL }, Scope::Positions),
        (drifting, Scope::Positions),
        (Machine { repeats: 3, ..drifting }, Scope::Positions),
        (Machine { repeats: 2, ..drifting }, Scope::Positions),
        (Machine { positions: 3, ..drifting }, Scope::Positions),
        (USUAL, Scope::Noise),
        (drifting, Scope::Noise),
        (Machine { repeats: 3, ..drifting }, Scope::Noise),
    ];
    let coverage = cases.map(|(machine, scope)| {
        let share = share_holding_one(machine, scope, 1.0);
        println!("{:.1}% {scope:?} {machine:?}", 100.0 * share);
        share
    });
    assert!(coverage.iter().all(|share| (0.91..=0.985).contains(share)), "{coverage:?}");
}

#[test]
fn a_real_difference_of_five_percent_is_found() {
    assert!(share_holding_one(USUAL, Scope::Positions, 1.05) < 0.02);
}

#[test]
fn one_search_on_each_side_gives_no_interval() {
    let mut rng = Rng::with_seed(1);
    let mut once = |length| timings(Machine { repeats: 1, ..USUAL }, &[length], &mut rng);
    let (top, bottom) = (once(2.0), once(1.0));
    let estimate = Estimate::ratio(&top.all(), &bottom.all(), Measure::Seconds, Scope::Positions);
    assert_eq!(estimate.unwrap().interval, None);
}

#[test]
fn student_quantiles_match_the_tables() {
    for (freedom, table) in [(1.0, 12.706), (2.0, 4.303), (4.0, 2.776), (30.0, 2.042)] {
        assert!((student_quantile(freedom) / table - 1.0).abs() < 0.005);
    }
}
