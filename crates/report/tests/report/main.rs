//! Reports of folders whose right answers are known.

mod compare;
mod figures;
mod settings;
mod summary;
mod synthetic;
mod users_text;

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use plyscale_report::{Options, Report};
use plyscale_results::Source;
use synthetic::Trial;

type Record = HashMap<String, String>;

/// Eight positions, and `loop` with a speedup of 1, then 4 / (1.25 × 1.6 × 1.1) on 4 workers.
fn simple_trial() -> Trial {
    let mut trial = Trial::new(8);
    let losses = |workers, _| if workers > 1.0 { [1.25, 1.6, 1.1] } else { [1.0; 3] };
    trial.add("loop", Source::Measured, &[1, 4], losses);
    trial
}

fn report(folder: &Path) -> Report {
    plyscale_report::write(&[folder], &Options::default()).unwrap()
}

/// Drawing is most of a debug build's time, so tests that need no figure ask for none.
fn without_figures(folder: &Path) -> Options {
    let file = folder.join("no-figures.toml");
    fs::write(&file, "series = []").unwrap();
    Options { figures: Some(file), ..Options::default() }
}

fn quick_report(folder: &Path) -> Report {
    plyscale_report::write(&[folder], &without_figures(folder)).unwrap()
}

fn records(file: &Path) -> Vec<Record> {
    csv::Reader::from_path(file).unwrap().deserialize().map(Result::unwrap).collect()
}

fn summary_of(folder: &Path, series: &str, workers: usize) -> Record {
    let mut rows = records(&folder.join("summary.csv")).into_iter();
    rows.find(|row| row["series"] == series && row["workers"] == workers.to_string()).unwrap()
}

fn read(folder: &Path, file: &str) -> String {
    fs::read_to_string(folder.join(file)).unwrap()
}

#[track_caller]
fn assert_near(cell: &str, expected: f64) {
    let found: f64 = cell.parse().unwrap();
    assert!((found - expected).abs() <= 1e-6 * expected.abs(), "{found} is not {expected}");
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no `{words}` in:\n{text:.3000}");
}
