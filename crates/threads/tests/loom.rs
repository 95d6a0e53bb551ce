//! Runs the real split-point protocol under loom, which tries each order of its locks and atomics.
//!
//! `scripts/test loom` runs it.
#![cfg(loom)]

use std::time::Duration;

use loom::sync::{Condvar, Mutex};
use loom::thread::{Builder, JoinHandle};
use plyscale_runtime::{
    Limits, Member, Options, Process, Report, SERIAL, Solo, Stop, Team, Variant,
};
use plyscale_search::{Algorithm, Root, Setup, Table};
use plyscale_threads::YBWC;

const STACK_BYTES: usize = 1 << 20;

struct LoomTeam {
    bells: Vec<(Mutex<bool>, Condvar)>,
}

struct LoomThread<'a>(&'a LoomTeam, usize);

fn spawn(job: impl FnOnce() + Send + 'static) -> JoinHandle<()> {
    Builder::new().stack_size(STACK_BYTES).spawn(job).unwrap()
}

impl Team for LoomTeam {
    fn size(&self) -> usize {
        self.bells.len()
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn on_each(&self, job: &(dyn Fn(&dyn Member) + Sync)) {
        let run: &(dyn Fn(usize) + Sync) = &|index| job(&LoomThread(self, index));
        // SAFETY: every thread is joined before this function returns.
        let run: &'static (dyn Fn(usize) + Sync) = unsafe { std::mem::transmute(run) };
        let helpers: Vec<_> = (1..self.size()).map(|index| spawn(move || run(index))).collect();
        run(0);
        helpers.into_iter().for_each(|helper| helper.join().unwrap());
    }

    fn on_caller(&self, job: &mut dyn FnMut(&dyn Member)) {
        job(&LoomThread(self, 0));
    }
}

impl Member for LoomThread<'_> {
    fn index(&self) -> usize {
        self.1
    }

    fn park(&self) {
        let (rung, changed) = &self.0.bells[self.1];
        let mut rung = rung.lock().unwrap();
        while !std::mem::take(&mut *rung) {
            rung = changed.wait(rung).unwrap();
        }
    }

    fn unpark(&self, index: usize) {
        let (rung, changed) = &self.0.bells[index];
        *rung.lock().unwrap() = true;
        changed.notify_one();
    }
}

/// Only the last iteration is shared, which keeps the number of orders within reach.
const LAST_SHARED: Variant = Variant {
    search: |pass| {
        let is_last = pass.depth.0 as u32 == pass.options().number("last");
        (if is_last { YBWC.search } else { SERIAL.search })(pass)
    },
    ..YBWC
};

fn search(variant: Variant, team: &dyn Team, algorithm: Algorithm, fen: &str, depth: u8) -> Report {
    let options =
        [("split_depth", 2), ("last", depth)].map(|(key, value)| (key.into(), value.to_string()));
    let process = Process::new(
        Setup::new(algorithm),
        Table::new(4096),
        team.size(),
        variant,
        Options(options.into()),
    );
    let limits = Limits { depth: Some(depth), ..Limits::default() };
    process.search(
        team,
        &Solo::new(),
        &Root::new(&[fen.parse().unwrap()]),
        &limits,
        &Stop::new(),
        &mut |_| {},
    )
}

/// loom itself fails the test if a wake-up is lost.
fn model(threads: usize, preemptions: usize, algorithm: Algorithm, fen: &'static str, depth: u8) {
    let mut model = loom::model::Builder::new();
    (model.preemption_bound, model.max_branches) = (Some(preemptions), 100_000);
    let helped = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    let seen = helped.clone();
    model.check(move || {
        let seen = seen.clone();
        let leader = spawn(move || {
            let team = LoomTeam { bells: (0..threads).map(|_| Default::default()).collect() };
            let serial =
                search(SERIAL, &Solo::new(), algorithm, fen, depth).iterations.pop().unwrap();
            let mut report = search(LAST_SHARED, &team, algorithm, fen, depth);
            let shared = report.iterations.pop().unwrap();
            assert_eq!((shared.depth, shared.finding.score), (serial.depth, serial.finding.score));
            assert!(
                algorithm.prunes() || shared.counts == serial.counts,
                "a move was lost or doubled"
            );
            seen.fetch_or(report.ledgers[1].counts.nodes > 0, std::sync::atomic::Ordering::Relaxed);
        });
        leader.join().unwrap();
    });
    assert!(helped.load(std::sync::atomic::Ordering::Relaxed), "no order gave a helper any work");
}

/// White has four moves, and Black three.
const FEW_MOVES: &str = "7k/8/8/8/8/p7/P6P/7K w - - 0 1";

#[test]
fn every_move_is_searched_once() {
    model(2, 3, Algorithm::Minimax, FEW_MOVES, 2);
    model(3, 1, Algorithm::Minimax, FEW_MOVES, 2);
}

#[test]
fn nested_points_cutoffs_and_restarts_keep_the_score() {
    model(2, 2, Algorithm::Alphabeta, FEW_MOVES, 3);
    model(2, 2, Algorithm::Pvs, FEW_MOVES, 3);
    model(3, 1, Algorithm::Pvs, FEW_MOVES, 3);
}
