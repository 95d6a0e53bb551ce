//! A user's working folder, on a login node or on a machine with no SLURM.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use plyscale_results::{Folder, Row, Status};
use tempfile::TempDir;

use crate::slurm::Slurm;
use crate::support::{plyscale, stderr_of_failing, stdout_of};

/// Every character that a shell, an `#SBATCH` line or a log's name would take for its own.
const AWKWARD: &str = "my \"runs\" it's 100%j $HOME #1 `id`";
/// Every desk has these as `suite.epd`.
const SUITE: &str = "\
rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq -
4k3/8/8/3p4/8/2N5/4P3/4K2R w K -
rnbqkbnr/ppp1pppp/8/3p4/2PP4/8/PP2PPPP/RNBQKBNR b KQkq -
rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -
rnbqkb1r/pppppppp/5n2/8/3P4/8/PPP1PPPP/RNBQKBNR w KQkq -
";
/// Nodes of two cores, so that few ranks span both.
pub const SMALL_NODES: &str = "[[partitions]]\nname = 'RM'\ncores_per_node = 2\n";
/// Two tasks for each repeat, with the baseline's.
pub const QUICK: &str =
    "--algorithm alphabeta --variant loop --workers 2 --depth 3 --positions 2 --timeout 60s";

pub struct Desk<'a> {
    slurm: Option<&'a Slurm>,
    pub dir: PathBuf,
    _scratch: TempDir,
}

impl<'a> Desk<'a> {
    pub fn without_slurm() -> Self {
        let scratch = TempDir::new().unwrap();
        let dir = scratch.path().join(AWKWARD);
        fs::create_dir(&dir).unwrap();
        fs::write(dir.join("suite.epd"), SUITE).unwrap();
        Self { slurm: None, dir, _scratch: scratch }
    }

    pub fn on(slurm: &'a Slurm) -> Self {
        Self { slurm: Some(slurm), ..Self::without_slurm() }
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.dir.join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.dir.join(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.dir.join(name).exists()
    }

    pub fn plyscale(&self, line: &str) -> Command {
        let mut command =
            self.slurm.map_or_else(plyscale, |slurm| slurm.command(env!("CARGO_BIN_EXE_plyscale")));
        if self.slurm.is_none() {
            command.env("PATH", &self.dir);
        }
        command.current_dir(&self.dir).args(shlex::split(line).unwrap());
        command
    }

    pub fn succeeds(&self, line: &str) -> String {
        stdout_of(&mut self.plyscale(line))
    }

    pub fn fails(&self, line: &str, status: i32) -> String {
        stderr_of_failing(&mut self.plyscale(line), status)
    }

    /// Waits for the jobs of `out`, and returns the status that they end in.
    pub fn wait(&self, all_should_succeed: bool) -> String {
        let watched = self.plyscale("status out --watch").output().unwrap();
        let status = self.succeeds("status out");
        assert_eq!(watched.status.success(), all_should_succeed, "{status}");
        status
    }

    pub fn rows(&self, folder: &str) -> Vec<Row> {
        let mut rows = Vec::new();
        Folder::open(self.dir.join(folder)).unwrap().for_each_row(|row| rows.push(row)).unwrap();
        rows
    }

    /// Checks that `out` has a report, and so many good rows with no search among them twice.
    pub fn assert_complete(&self, searches: usize) -> Vec<Row> {
        let rows = self.rows("out");
        let distinct: BTreeSet<_> =
            rows.iter().map(|row| (&row.series, row.workers, row.repeat, &row.position)).collect();
        assert_eq!((rows.len(), distinct.len()), (searches, searches));
        assert!(rows.iter().all(|row| row.status == Status::Ok));
        assert_eq!(self.read("out/runs.csv").lines().count(), 1 + searches);
        assert!(self.has("out/report.html"));
        rows
    }

    /// The id that a script of the first submission was given.
    pub fn id_of(&self, script: &str) -> String {
        let sent = self.read("out/slurm/1/sent.txt");
        sent.lines().find_map(|line| line.strip_prefix(script)).unwrap().trim().to_owned()
    }

    /// The text of each job script of a submission, in the order that they are sent.
    pub fn scripts(&self, submission: usize) -> Vec<String> {
        let paths = fs::read_dir(self.dir.join(format!("out/slurm/{submission}")))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let mut paths: Vec<_> =
            paths.filter(|path| path.extension().is_some_and(|end| end == "sbatch")).collect();
        paths.sort_by_key(|path| {
            (number_after(&path.file_name().unwrap().to_string_lossy(), "")) as usize
        });
        paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }
}

pub fn number_after(text: &str, mark: &str) -> f64 {
    let rest = text.split_once(mark).unwrap_or_else(|| panic!("no `{mark}` in {text}")).1;
    rest.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap().parse().unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}
