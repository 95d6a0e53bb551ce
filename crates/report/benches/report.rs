//! Times a small report and three of a million rows: `cargo bench --bench report`.
//! The folders stay under `target/tmp/report-bench`, for timing `plyscale report` itself.

#[path = "../tests/report/synthetic.rs"]
mod synthetic;

use std::path::Path;
use std::time::Instant;

use plyscale_results::Source;
use synthetic::Trial;

fn main() {
    let powers = [1, 2, 4, 8, 16, 32, 64, 128];
    time("small", 24, 2, &[1, 2], 5);
    time("usual", 2062, 12, &powers, 5);
    time("many-positions", 100_000, 3, &[2, 4, 8], 1);
    time("many-points", 24, 130, &(1..=64).collect::<Vec<_>>(), 5);
}

fn time(name: &str, positions: usize, series: usize, workers: &[usize], repeats: u32) {
    // `cargo test --all-targets` runs benchmarks too, without this flag.
    let words: Vec<String> = std::env::args().skip(1).collect();
    let wanted = words.len() == 1 || words.iter().any(|word| word == name);
    if !wanted || !words.iter().any(|word| word == "--bench") {
        return;
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("report-bench").join(name);
    let _ = std::fs::remove_dir_all(&folder);
    let mut trial = Trial::new(positions);
    trial.noise = 0.05;
    for index in 0..series {
        let losses = move |p: f64, moves: f64| {
            [p.powf(0.1), 1.0 + (p - 1.0) * (index + 1) as f64 / (9.0 * moves), 1.1]
        };
        trial.add(&format!("variant-{index}"), Source::Simulated, workers, losses);
    }
    trial.manifest.series.iter_mut().for_each(|series| series.repeats = repeats);
    trial.save(&folder);

    let mut seconds = [(); 3].map(|()| {
        let start = Instant::now();
        plyscale_report::write(&[&folder], &Default::default()).unwrap();
        start.elapsed().as_secs_f64()
    });
    seconds.sort_by(f64::total_cmp);
    let rows = positions * repeats as usize * (1 + series * workers.len());
    let page = folder.join("report.html").metadata().unwrap().len();
    println!("{name}: {rows} rows, {:.2} s (median of 3), page of {page} bytes", seconds[1]);
}
