//! Where pinned ranks really run, as Linux reports it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use plyscale_engine::{RANK_COMMAND, granted_cores};

use crate::command;
use crate::support::skip;

/// The processors allowed to each rank that has `mark` in its environment.
fn allowed_to_ranks(mark: &str) -> Vec<String> {
    let allowed = |process: fs::DirEntry| {
        let read = |file: &str| {
            Some(String::from_utf8_lossy(&fs::read(process.path().join(file)).ok()?).into_owned())
        };
        let is_ours =
            read("cmdline")?.split('\0').nth(1)? == RANK_COMMAND && read("environ")?.contains(mark);
        let status = read("status").filter(|_| is_ours)?;
        Some(status.split_once("Cpus_allowed_list:")?.1.split_whitespace().next()?.to_owned())
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(allowed).collect()
}

#[test]
fn each_rank_gets_a_core_of_its_own() {
    if granted_cores() < 2 {
        return skip("pinning two ranks needs two cores");
    }
    let mark = format!("pinning-{}", std::process::id());
    let mut uci = command("uci --variant mpi-root --workers 2 --set placement=compact");
    let mut engine = uci
        .env("PLYSCALE_TEST", &mark)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    writeln!(engine.stdin.as_ref().unwrap(), "position startpos\ngo depth 2").unwrap();
    let mut replies = BufReader::new(engine.stdout.take().unwrap()).lines();
    assert!(replies.any(|line| line.unwrap().starts_with("bestmove")));

    let allowed = allowed_to_ranks(&mark);
    let cores: Vec<usize> = allowed.iter().filter_map(|list| list.parse().ok()).collect();
    assert!(cores.len() == 2 && cores[0] != cores[1], "{allowed:?}");
    engine.wait().unwrap();
}
