//! The serial search, and each of the parts that it spends its time in.

use std::cell::Cell;
use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use plyscale_search::cozy_chess::Board;
use plyscale_search::nnue::{Network, Nnue};
use plyscale_search::{
    Algorithm, Anneal, Depth, Entry, Evaluator, History, Move, Position, Root, Searcher, Setup,
    Sharing, Table, Window, WorkDone, perft,
};

const MIDDLEGAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/2N1PN2/PP2BPPP/R1BQ1RK1 w - - 0 8";
const TABLE_BYTES: usize = 64 << 20;

fn board() -> Board {
    MIDDLEGAME.parse().unwrap()
}

fn legal_moves(board: &Board) -> Vec<Move> {
    let mut moves = Vec::new();
    board.generate_moves(|set| {
        moves.extend(set.into_iter().map(|mv| Move::new(mv.from, mv.to, mv.promotion)));
        false
    });
    moves
}

fn moving(criterion: &mut Criterion) {
    let (position, moves) = (Position::new(board()), legal_moves(&board()));
    let mut group = criterion.benchmark_group("moves");
    group.throughput(Throughput::Elements(moves.len() as u64));
    group.bench_function("generate", |b| b.iter(|| perft(black_box(position.board()), 1)));
    group.bench_function("make", |b| {
        b.iter(|| {
            for &mv in &moves {
                let mut child = black_box(&position).clone();
                child.play(mv);
                black_box(&child);
            }
        })
    });
    for algorithm in [Algorithm::Alphabeta, Algorithm::Pvs] {
        let (setup, root) = (Setup::new(algorithm), Root::new(&[board()]));
        let (table, history) = (Table::new(0), History::new(algorithm));
        let mut searcher = Searcher::new(&setup, &root, &table, &history);
        let node = searcher.root_node(Depth(4), Window::FULL);
        group.bench_function(format!("order/{algorithm}"), |b| {
            b.iter(|| searcher.moves(black_box(&node)))
        });
    }
}

fn evaluating(criterion: &mut Criterion) {
    let position = Position::new(board());
    let anneal = Anneal { playouts: 2, length: 2, temperature: 16 };
    let mut group = criterion.benchmark_group("evaluate");
    group.bench_function("heatmap/from-scratch", |b| {
        b.iter(|| Position::new(black_box(position.board()).clone()).heatmap())
    });
    group.bench_function("heatmap/incremental", |b| b.iter(|| black_box(&position).heatmap()));
    let nnue = Nnue::new(Network::built_in());
    let children = position.legal_moves().into_iter().map(|mv| {
        let mut child = position.clone();
        child.play(mv);
        child
    });
    let children: Vec<_> = children.collect();
    for (name, evaluator) in [("anneal", &anneal as &dyn Evaluator), ("nnue/incremental", &nnue)] {
        let (mut evaluation, mut work) = (evaluator.start(), WorkDone::default());
        evaluation.evaluate(&position, 0, &mut work);
        let mut children = children.iter().cycle();
        group.bench_function(name, |b| {
            b.iter(|| evaluation.evaluate(children.next().unwrap(), 1, &mut WorkDone::default()))
        });
    }
}

/// Only a search makes entries.
fn an_entry() -> Entry {
    struct Catch(Cell<Option<Entry>>);
    impl Sharing for Catch {
        fn min_depth(&self) -> Depth {
            Depth(1)
        }
        fn stored(&self, _key: u64, entry: Entry) {
            self.0.set(Some(entry));
        }
    }
    let (setup, root) = (Setup::new(Algorithm::Pvs), Root::new(&[board()]));
    let (table, history, catch) =
        (Table::new(1 << 20), History::new(setup.algorithm), Catch(Cell::new(None)));
    let mut searcher = Searcher::new(&setup, &root, &table, &history);
    searcher.set_sharing(&catch);
    searcher.search(&searcher.root_node(Depth(5), Window::FULL)).unwrap();
    catch.0.get().expect("a search of five plies stores something")
}

fn remembering(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("table");
    for (size, bytes) in [("256KiB", 256 << 10), ("64MiB", TABLE_BYTES)] {
        let (table, entry) = (Table::new(bytes), an_entry());
        table.begin_search();
        // Filled first, so that no page is touched for the first time under the clock.
        let mut keys = fastrand::Rng::with_seed(1);
        (0..bytes / 16).for_each(|_| table.store(keys.u64(..), entry));
        group.bench_function(format!("store/{size}"), |b| {
            b.iter(|| table.store(keys.u64(..), entry))
        });
        group.bench_function(format!("probe/{size}"), |b| b.iter(|| table.probe(keys.u64(..))));
    }
}

fn searching(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("search");
    group.sample_size(20);
    let (root, table) = (Root::new(&[board()]), Table::new(TABLE_BYTES));
    for (algorithm, depth) in Algorithm::ALL.into_iter().zip([4, 6, 6, 10]) {
        let setup = Setup::new(algorithm);
        let cleared = || {
            table.clear_part(0, 1);
            table.begin_search();
            History::new(algorithm)
        };
        let deepen = |history: &mut History| {
            let mut searcher = Searcher::new(&setup, &root, &table, history);
            for depth in (1..=depth).map(Depth) {
                let finding = searcher.search(&searcher.root_node(depth, Window::FULL)).unwrap();
                searcher.set_root_hint(finding.line.first().copied());
            }
            searcher.counts().nodes
        };
        group.throughput(Throughput::Elements(deepen(&mut cleared())));
        group.bench_function(format!("{algorithm}/depth-{depth}"), |b| {
            b.iter_batched_ref(cleared, deepen, BatchSize::PerIteration)
        });
    }
}

criterion_group!(benches, moving, evaluating, remembering, searching);
criterion_main!(benches);
