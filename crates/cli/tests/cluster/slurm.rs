//! A test cluster, which stops when it is dropped or when this process ends, however that happens.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{fs, thread};

use tempfile::TempDir;

use crate::support::{CORE_LOCKS, program, skip, stdout_of};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/test-cluster");

pub struct Slurm {
    holder: Child,
    /// The script makes and removes this folder.
    dir: std::path::PathBuf,
}

impl Slurm {
    /// The cluster of all the tests that leave its nodes and settings alone.
    pub fn shared() -> Option<&'static Self> {
        static SHARED: OnceLock<Option<Slurm>> = OnceLock::new();
        SHARED.get_or_init(|| Self::start(&[])).as_ref()
    }

    pub fn start(arguments: &[&str]) -> Option<Self> {
        program("slurmctld").and(program("munged"))?;
        if stdout_of(Command::new("id").arg("-u")).trim() != "0" || fs::metadata(SCRIPT).is_err() {
            skip("the test cluster needs root, and scripts/test-cluster");
            return None;
        }
        let dir = TempDir::with_prefix_in("plyscale-cluster-", "/tmp").unwrap().path().to_owned();
        let mut command = Command::new(SCRIPT);
        command.env("PLYSCALE_TEST_CLUSTER", &dir).arg("hold").args(arguments);
        let mut holder = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(holder.stdout.take().unwrap()).lines().next();
        let slurm = Self { holder, dir };
        assert_eq!(first_line.transpose().unwrap().as_deref(), Some("up"));
        Some(slurm)
    }

    /// A command that can reach this cluster, and nothing else.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(SCRIPT);
        command
            .env("PLYSCALE_TEST_CLUSTER", &self.dir)
            .env(CORE_LOCKS, "off")
            .current_dir(&self.dir)
            .arg("run")
            .arg(program);
        command
    }

    /// Runs a line of words that must succeed, and returns what it prints.
    pub fn run(&self, line: &str) -> String {
        let words = shlex::split(line).unwrap();
        stdout_of(self.command(&words[0]).args(&words[1..])).trim().to_owned()
    }
}

impl Drop for Slurm {
    fn drop(&mut self) {
        // Waiting closes its standard input, which is its signal to stop the cluster.
        let _ = self.holder.wait();
    }
}

pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(100));
    }
}
