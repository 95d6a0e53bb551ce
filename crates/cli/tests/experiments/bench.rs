//! A scratch folder to run experiments in, and ways to look at what they leave.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use plyscale_results::{Folder, Manifest, Row};
use tempfile::TempDir;

use crate::support::{CORE_LOCKS, plyscale, stdout_of};

pub const SUITE: &str = r#"r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - id "open";
6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - bm Rd8#; id "back rank";
4k3/8/8/3q4/4P3/8/8/4K3 w - - bm Kf1; c0 "exd5=7, Kf1=10"; id "=queen";
"#;

/// Two series of two tasks in all, for one repeat. It runs on one core too.
pub const SMALL: &str =
    "--suite suite.epd --algorithm alphabeta --variant loop --workers 2 --depth 3 --oversubscribe";

pub struct Bench(TempDir);

impl Bench {
    pub fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.write("suite.epd", SUITE);
        bench.write("many.epd", SUITE.split_inclusive('\n').next().unwrap().repeat(24));
        bench
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), contents).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// `plyscale run`, into the folder `out` unless the arguments name another.
    pub fn run(&self, arguments: &str) -> Command {
        self.run_by(plyscale(), arguments)
    }

    pub fn run_by(&self, mut command: Command, arguments: &str) -> Command {
        command.current_dir(self.0.path()).arg("run").args(arguments.split_whitespace());
        command.env(CORE_LOCKS, "off");
        if !arguments.contains("--out") {
            command.args(["--out", "out"]);
        }
        command
    }

    pub fn finish(&self, arguments: &str) -> String {
        stdout_of(&mut self.run(arguments))
    }

    pub fn folder(&self) -> Folder {
        Folder::open(self.path("out")).unwrap()
    }

    pub fn manifest(&self) -> Manifest {
        self.folder().manifest().clone()
    }

    pub fn rows(&self) -> Vec<Row> {
        rows_in(&self.path("out"))
    }

    /// Changes the stored rows, as another machine or a faulty variant would have made them.
    pub fn edit_rows(&self, edit: impl Fn(&mut Row)) {
        let edited = |mut row| {
            edit(&mut row);
            Some(row)
        };
        self.folder().rewrite(edited, Vec::new).unwrap();
    }

    /// Asserts that the folder has `count` rows, all good and none doubled.
    pub fn assert_complete(&self, count: usize) {
        let rows = self.rows();
        let keys: BTreeSet<_> =
            rows.iter().map(|row| (&row.series, row.workers, &row.position, row.repeat)).collect();
        assert_eq!((rows.len(), keys.len()), (count, count));
        assert!(rows.iter().all(|row| row.status.to_string() == "ok"), "{rows:?}");
        assert_eq!(self.folder().failures().unwrap(), []);
    }
}

pub fn rows_in(dir: &Path) -> Vec<Row> {
    let mut rows = Vec::new();
    Folder::open(dir).unwrap().for_each_row(|row| rows.push(row)).unwrap();
    rows
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in: {text}");
    }
}
