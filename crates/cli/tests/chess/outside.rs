use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use plyscale_engine::{Game, Outcome, Score};

use crate::client::Client;
use crate::scratch_file;
use crate::support::{plyscale, program, stderr_of_failing, stdout_of};

const MATED: &str = "k7/1Q6/1K6/8/8/8/8/8 b - -";

fn search(engine: &Path, flags: &str) -> Command {
    let mut command = plyscale();
    command.args([
        "search",
        "--json",
        "--variant",
        "uci",
        "--set",
        &format!("engine={}", engine.display()),
    ]);
    command.args(flags.split_whitespace());
    command
}

fn outcome_of(command: &mut Command) -> Outcome {
    serde_json::from_str(&stdout_of(command)).unwrap()
}

/// An engine with no options, which runs `on_go` when asked to search.
pub fn scripted(on_go: &str) -> (tempfile::TempDir, std::path::PathBuf) {
    let script = format!(
        "#!/bin/sh\nwhile read -r word rest; do case $word in\n\
         uci) echo uciok;;\nisready) echo readyok;;\ngo) {on_go};;\nquit) exit;;\nesac; done\n"
    );
    let (folder, path) = scratch_file("an engine", script);
    fs::set_permissions(&path, Permissions::from_mode(0o755)).unwrap();
    (folder, path)
}

#[test]
fn real_engines_report_iterations_that_add_up() {
    for engine in ["stockfish", "ethereal-chess"].into_iter().filter_map(program) {
        for workers in [1, 2] {
            let outcome = outcome_of(&mut search(
                &engine,
                &format!("--workers {workers} --depth 9 --moves e4"),
            ));
            let mut game = Game::start();
            ["e4".into()].iter().chain(&outcome.pv).for_each(|uci| game.play(uci).unwrap());
            assert!(
                outcome.depth >= 9 && outcome.iterations.is_sorted_by(|a, b| a.depth < b.depth),
                "{outcome:?}"
            );
            let nodes: u64 = outcome.iterations.iter().map(|iteration| iteration.nodes).sum();
            assert!(nodes > 0 && nodes <= outcome.nodes && outcome.leaves.is_none(), "{outcome:?}");
        }
        let mate =
            outcome_of(search(&engine, "--depth 5").args(["--fen", "k7/8/1K6/8/8/8/8/7R w - -"]));
        assert!(mate.score.mate_in().is_some_and(|moves| moves > 0), "{mate:?}");
        assert_eq!(outcome_of(search(&engine, "--depth 2").args(["--fen", MATED])).best_move, None);
        assert!(outcome_of(&mut search(&engine, "--movetime 0")).best_move.is_some());

        let mut client =
            Client::uci(&["--variant", "uci", "--set", &format!("engine={}", engine.display())]);
        client.ask("go infinite", "info depth");
        assert!(Game::start().legal_moves().contains(&client.best_move("stop")));
    }
}

#[test]
fn an_engines_own_options_are_checked_and_reach_it() {
    let Some(stockfish) = program("stockfish") else { return };
    let nodes = |flags| outcome_of(&mut search(&stockfish, flags)).nodes;
    assert!(nodes("--depth 8 --set MultiPV=8 --set move_overhead=0") > 2 * nodes("--depth 8"));
    for (flags, complaint) in [
        ("--set MultiVP=2", "did you mean \"MultiPV\""),
        ("--set MultiPV=0", "from 1 to"),
        ("--set Threads=2", "worker count"),
    ] {
        assert!(
            stderr_of_failing(&mut search(&stockfish, flags), 2).contains(complaint),
            "{flags}"
        );
    }
}

#[test]
fn running_totals_become_iterations() {
    let lines = [
        "info depth 1 score cp 5 nodes 20 pv d2d4",
        "info depth 2 score cp 7 nodes 50 pv d2d4",
        "info depth 2 score cp 9 nodes 90 pv e2e4 e7e5",
        "info depth 3 score cp 80 lowerbound nodes 200 hashfull 250 pv e2e4",
        "bestmove e2e4 ponder e7e5",
    ];
    let (_folder, engine) = scripted(&format!("printf '{}\\r\\n'", lines.join("\\r\\n")));
    let outcome = outcome_of(&mut search(&engine, "--depth 3"));
    let iterations: Vec<_> =
        outcome.iterations.iter().map(|it| (it.depth, it.score.0, it.nodes)).collect();
    assert_eq!(iterations, [(1, 5, 20), (2, 9, 70)]);
    assert_eq!(
        (outcome.depth, outcome.score, outcome.nodes, outcome.table_fill),
        (2, Score(9), 200, Some(0.25))
    );
}

#[test]
fn each_way_of_saying_no_move_is_understood() {
    for word in ["0000", "(none)", "a1a1"] {
        let (_folder, engine) = scripted(&format!("echo 'bestmove {word}'"));
        let outcome = outcome_of(search(&engine, "--depth 1").args(["--fen", MATED]));
        assert_eq!((outcome.best_move, outcome.score.mate_in()), (None, Some(0)));
    }
}

#[test]
fn a_misbehaving_engine_is_a_clear_failure() {
    for (on_go, flags, status, complaint) in [
        (
            "exec sleep 100",
            "--depth 1 --set silence=1",
            1,
            "did not answer `go depth 1` within 1.0 s",
        ),
        ("exec sleep 100", "--movetime 100 --set timeout=1", 1, "within 1.1 s"),
        (
            "echo out of luck >&2; exit 3",
            "",
            1,
            "(exit status: 3) before it answered `go movetime 1000`; its last words were \"out of luck\"",
        ),
        ("exec yes info string", "", 1, "flooded its output"),
        ("exec cat /dev/zero", "", 1, "flooded its output"),
        ("echo bestmove e2e5", "", 1, "\"e2e5\", which is not legal"),
        ("echo bestmove 0000", "", 1, "\"0000\", which is not legal"),
        ("echo bestmove e2e4", "", 1, "reported no score"),
        ("echo info depth 1 score cp 0; echo bestmove e2e4", "", 1, "reported no node count"),
        ("echo info nodes 9000000", "--nodes 1000", 1, "ignores node limits"),
        (":", "--workers 2", 2, "has no option \"Threads\"; it cannot run on 2 workers"),
    ] {
        let (_folder, engine) = scripted(on_go);
        let stderr = stderr_of_failing(&mut search(&engine, flags), status);
        assert!(stderr.contains(complaint) && stderr.lines().count() == 1, "{on_go}: {stderr}");
    }
}

#[test]
fn a_program_that_is_no_engine_is_a_clear_failure() {
    let complaint = |engine, status| {
        stderr_of_failing(&mut search(Path::new(engine), "--set timeout=1"), status)
    };
    assert!(complaint("cat", 1).contains("did not answer `uci`"));
    assert!(complaint("./no-such-engine", 2).contains("there is no engine at"));
    assert!(complaint("./Cargo.toml", 2).contains("could not be started"));
    assert!(
        stderr_of_failing(plyscale().args(["search", "--variant", "uci"]), 2)
            .contains("engine=PATH")
    );
}
