//! What 128 real threads cost once their search is over, as Linux accounts for it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use plyscale_engine::{Family, Registry};

use crate::command;

fn status(process: &str, key: &str) -> String {
    let status = fs::read_to_string(format!("{process}/status")).unwrap();
    status.split_once(key).unwrap().1.split_whitespace().next().unwrap().to_owned()
}

#[test]
fn idle_threads_sleep_and_their_memory_is_bounded() {
    for variant in Registry::standard().variants().iter().filter(|v| v.family == Family::Threads) {
        let line =
            format!("uci --algorithm pvs --variant {} --workers 128 --set hash=1", variant.name);
        let mut uci = command(&line);
        let mut engine =
            uci.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        writeln!(engine.stdin.as_ref().unwrap(), "position startpos\ngo depth 6").unwrap();
        let mut replies = BufReader::new(engine.stdout.take().unwrap()).lines();
        assert!(replies.any(|line| line.unwrap().starts_with("bestmove")));

        let process = format!("/proc/{}", engine.id());
        // A thread that spins is never asleep, and one that polls keeps being switched in.
        let threads = || -> Vec<_> {
            thread::sleep(Duration::from_millis(50));
            let tasks = fs::read_dir(format!("{process}/task")).unwrap();
            let paths = tasks.map(|task| task.unwrap().path().display().to_string());
            paths
                .map(|task| ["State:", "voluntary_ctxt_switches:"].map(|key| status(&task, key)))
                .collect()
        };
        let is_at_rest = |_| {
            let first = threads();
            first.len() >= 128 && first.iter().all(|[state, _]| state == "S") && first == threads()
        };
        assert!((0..100).any(is_at_rest), "{}", variant.name);
        let peak_kib: u64 = status(&process, "VmHWM:").parse().unwrap();
        println!("{}: {peak_kib} KiB", variant.name);
        assert!(peak_kib < (30 + 128 * 3) << 10, "{}: {peak_kib} KiB", variant.name);
        engine.wait().unwrap();
    }
}
