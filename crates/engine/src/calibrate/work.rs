//! What each kind of search work costs, fitted to whole searches. Timing the pieces alone would miss
//! the mispredicted branches that make up much of their cost.

use std::cell::RefCell;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use plyscale_notation::Suite;
use plyscale_search::nnue::{Network, Nnue};
use plyscale_search::{
    Access, Algorithm, Anneal, Depth, History, Memory, Meter, Root, Searcher, Setup, Table, Window,
    Work, WorkDone,
};

use crate::Error;

/// The middlegame suite is left out, so that it can check the fit.
const SUITES: [(&str, usize); 2] = [("builtin:opening", 12), ("builtin:endgame", 6)];
/// Small enough to stay in the second-level cache.
const TABLE_BYTES: usize = 256 << 10;
/// Each search deepens until it has taken this long.
const LEAST_SECONDS: f64 = 0.01;
const ROUNDS: usize = 5;
const SWEEPS: usize = 20_000;
/// No work is free, though the fit may be unable to tell one kind from another that comes with it.
const LEAST_NANOS: f64 = 0.25;

type PerWork = [f64; Work::ALL.len()];

/// Nanoseconds for each kind of work, and the fit's mean relative error.
pub(super) fn fit() -> Result<(PerWork, f64), Error> {
    let mut setups = Algorithm::ALL.map(Setup::new).to_vec();
    let anneal = Arc::new(Anneal { playouts: 2, length: 2, temperature: 16 });
    setups.push(Setup { evaluator: Some(anneal), ..Setup::new(Algorithm::Alphabeta) });
    let nnue = Arc::new(Nnue::new(Network::built_in()));
    setups.push(Setup { evaluator: Some(nnue), ..Setup::new(Algorithm::Selective) });
    let (mut samples, mut move_times) = (Vec::new(), Vec::new());
    for (name, count) in SUITES {
        for entry in Suite::read(name, false).map_err(Error::failed)?.entries.iter().take(count) {
            let root = Root::new(&entry.game.boards());
            move_times.push(nanos_to_make_a_move(&root));
            samples.extend(setups.iter().map(|setup| work_per_nanosecond(setup, &root)));
        }
    }
    // Moves are made and generated in nearly fixed proportion, so the fit needs help to part them.
    let mut floors = [LEAST_NANOS; _];
    floors[Work::MakeMove as usize] = median(move_times);
    let costs = least_squares(&samples, floors);
    let error = samples.iter().map(|sample| (dot(sample, &costs) - 1.0).abs()).sum::<f64>()
        / samples.len() as f64;
    Ok((costs, error))
}

fn nanos_to_make_a_move(root: &Root) -> f64 {
    const TIMES: usize = 100_000;
    let setup = Setup::new(Algorithm::Minimax);
    let (table, history) = (Table::new(0), History::new(setup.algorithm));
    let mut searcher = Searcher::new(&setup, root, &table, &history);
    let node = searcher.root_node(Depth(1), Window::FULL);
    let moves = searcher.moves(&node);
    let began = Instant::now();
    for candidate in moves.iter().cycle().take(TIMES) {
        let mut position = black_box(&node.position).clone();
        position.play(candidate.mv);
        black_box(&position);
    }
    began.elapsed().as_secs_f64() * 1e9 / TIMES as f64
}

fn work_per_nanosecond(setup: &Setup, root: &Root) -> PerWork {
    let seconds = |depth| search(setup, root, depth, None);
    let depth =
        (1..Depth::MAX.0).find(|&depth| seconds(depth) >= LEAST_SECONDS).unwrap_or(Depth::MAX.0);
    let nanos = median((0..ROUNDS).map(|_| seconds(depth)).collect()) * 1e9;
    let tally = Tally::default();
    search(setup, root, depth, Some(&tally));
    tally.0.into_inner().map(|count| count / nanos)
}

/// Deepens to `depth` from a cleared state, and returns the seconds it took.
fn search(setup: &Setup, root: &Root, depth: i32, meter: Option<&dyn Meter>) -> f64 {
    let (table, history) = (Table::new(TABLE_BYTES), History::new(setup.algorithm));
    table.clear_part(0, 1);
    let mut searcher = Searcher::new(setup, root, &table, &history);
    searcher.set_meter(meter);
    let began = Instant::now();
    for depth in (1..=depth).map(Depth) {
        let finding = searcher.search(&searcher.root_node(depth, Window::FULL));
        searcher.set_root_hint(finding.ok().and_then(|finding| finding.line.first().copied()));
    }
    began.elapsed().as_secs_f64()
}

#[derive(Default)]
struct Tally(RefCell<PerWork>);

impl Meter for Tally {
    fn work(&self, done: &WorkDone) {
        self.0
            .borrow_mut()
            .iter_mut()
            .zip(done.0)
            .for_each(|(total, count)| *total += f64::from(count));
    }

    fn touch(&self, _start: Memory, _bytes: usize, _access: Access) {}
}

/// The costs that bring each sample's predicted time nearest to 1, by coordinate descent.
fn least_squares(samples: &[PerWork], floors: PerWork) -> PerWork {
    let mut costs = [1.0; _];
    for kind in (0..costs.len()).cycle().take(SWEEPS) {
        let slope: f64 =
            samples.iter().map(|sample| sample[kind] * (1.0 - dot(sample, &costs))).sum();
        let curvature: f64 = samples.iter().map(|sample| sample[kind] * sample[kind]).sum();
        costs[kind] = (costs[kind] + slope / curvature).max(floors[kind]);
    }
    costs
}

fn dot(a: &PerWork, b: &PerWork) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(super) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_known_costs() {
        let (truth, mut random): (PerWork, _) =
            (std::array::from_fn(|kind| 1.0 + kind as f64), fastrand::Rng::with_seed(5));
        let sample = |_| {
            let counts: PerWork = std::array::from_fn(|_| random.f64());
            counts.map(|count| count / dot(&counts, &truth))
        };
        let costs = least_squares(&(0..40).map(sample).collect::<Vec<_>>(), [0.0; _]);
        assert!(
            costs.iter().zip(truth).all(|(cost, truth)| (cost - truth).abs() < 1e-3),
            "{costs:?}"
        );
    }
}
