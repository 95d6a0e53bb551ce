//! What sharing work costs: each thread variant beside the serial search, on the search's own clock.

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};
use plyscale_engine::{Config, Family, Game, Limits, Registry, Session, Stop, granted_cores};

const MIDDLEGAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/2N1PN2/PP2BPPP/R1BQ1RK1 w - - 0 8";

fn sharing(criterion: &mut Criterion) {
    let (registry, game) = (Registry::standard(), Game::from_fen(MIDDLEGAME).unwrap());
    // At depth 1 there is little but the cost of starting and joining the workers.
    for depth in [1, 6] {
        let limits = Limits { depth: Some(depth), ..Limits::default() };
        let mut group = criterion.benchmark_group(format!("pvs-depth-{depth}"));
        group.sample_size(10).warm_up_time(Duration::from_millis(200));
        group.measurement_time(Duration::from_millis(if depth == 1 { 10 } else { 2000 }));
        for variant in registry.variants() {
            let most_workers = match variant.family {
                Family::Serial => 1,
                Family::Threads => granted_cores().min(2),
                Family::Ranks | Family::Outside => 0,
            };
            for workers in 1..=most_workers {
                let options = [("hash".to_owned(), "1".to_owned())].into();
                let config =
                    Config { variant: variant.name.into(), workers, options, ..Config::default() };
                let mut session = Session::open(&registry, &config).unwrap();
                let mut time_one = || {
                    session.clear().unwrap();
                    let outcome = session.search(&game, &limits, &Stop::new(), &mut |_| {});
                    Duration::from_secs_f64(outcome.unwrap().seconds)
                };
                group.bench_function(format!("{}/{workers}", variant.name), |b| {
                    b.iter_custom(|searches| (0..searches).map(|_| time_one()).sum())
                });
            }
        }
    }
}

criterion_group!(benches, sharing);
criterion_main!(benches);
