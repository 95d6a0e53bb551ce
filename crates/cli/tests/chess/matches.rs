use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use plyscale_notation::read_pgn;
use serde_json::Value;
use tempfile::TempDir;

use crate::outside::scripted;
use crate::support::{plyscale, program, stderr_of_failing, stdout_of};

/// White has a mate in one.
const MATE: &str = "k7/8/1K6/8/8/8/8/7R w - -\n";

fn command(dir: &Path, line: &str) -> Command {
    let mut command = plyscale();
    command.current_dir(dir).args(shlex::split(line).unwrap());
    command
}

fn play(dir: &Path, line: &str) -> Vec<Value> {
    serde_json::from_str(&stdout_of(&mut command(dir, &format!("match --json {line}")))).unwrap()
}

fn read(dir: &Path, name: &str) -> String {
    fs::read_to_string(dir.join(name)).unwrap_or_default()
}

/// The moves of each game in a results folder, after checking that they are legal.
fn games(dir: &Path, out: &str) -> Vec<Vec<String>> {
    let text = read(&dir.join(out), "games.pgn");
    let games = read_pgn("games", text.as_bytes(), usize::MAX).unwrap().0;
    games.iter().map(|read| read.game.uci_moves()).collect()
}

fn numbers<const N: usize>(summary: &Value, keys: [&str; N]) -> [u64; N] {
    keys.map(|key| summary[key].as_u64().unwrap_or_else(|| panic!("{key} in {summary}")))
}

#[test]
fn equal_sides_play_each_opening_with_both_colours_and_come_out_level() {
    let scratch = TempDir::new().unwrap();
    let level = &play(scratch.path(), "alphabeta alphabeta --depth 2 --games 6 --out a")[0];
    assert_eq!(numbers(level, ["games", "pairs_2"]), [6, 3]);
    assert!(level["elo"] == 0.0 && level["elo_high"].as_f64().unwrap() > 200.0, "{level}");
    let games = games(scratch.path(), "a");
    assert!(games[0] == games[1] && games[0][..8] != games[2][..8] && games.len() == 6);
}

#[test]
fn a_test_stops_a_lopsided_match_for_good_and_names_its_model() {
    let scratch = TempDir::new().unwrap();
    let line = "'selective depth=4 hash=1' 'minimax nodes=1' --sprt 0,100 --games 200 --out a";
    let first = play(scratch.path(), line);
    assert!(first[0]["sprt_accepted"] == "H1" && numbers(&first[0], ["games"]) < [60], "{first:?}");
    assert_eq!(first[0]["sprt_model"], "logistic Elo, pentanomial");
    assert!(first[0]["elo_high"].is_null() && first[0]["elo_low"].as_f64().unwrap() > 0.0);
    assert_eq!(play(scratch.path(), line), first);
}

#[test]
fn faults_lose_the_game_and_are_counted_apart() {
    let kinds = ["opponent_crashes", "opponent_illegal_moves", "opponent_time_forfeits"];
    for (on_go, flags, expected, words) in [
        ("echo oh dear >&2; exit 3", "--depth 1", [1, 0, 0], "[Termination \"abandoned\"]"),
        ("echo bestmove h1a8", "--depth 1", [0, 1, 0], "illegal move h1a8"),
        ("echo bestmove 0000", "--depth 1", [0, 1, 0], "illegal move 0000"),
        (
            "sleep 0.103; echo bestmove h1h8",
            "--movetime 100 --margin 5000",
            [0, 0, 0],
            "White mates",
        ),
        ("sleep 0.103; echo bestmove h1h8", "--movetime 100 --margin 2", [0, 0, 1], "lost on time"),
        (":", "--clock 0.05", [0, 0, 1], "without an answer"),
    ] {
        let (scratch, _) = scripted(on_go);
        fs::write(scratch.path().join("mate.epd"), MATE).unwrap();
        let line = format!("'pvs depth=2' \"'./an engine'\" --openings mate.epd --out a {flags}");
        let summary = &play(scratch.path(), &line)[0];
        assert_eq!(numbers(summary, kinds), expected, "{on_go}");
        let wins = 1 + expected.iter().sum::<u64>();
        assert_eq!(
            numbers(summary, ["games", "wins", "crashes", "illegal_moves", "time_forfeits"]),
            [2, wins, 0, 0, 0]
        );
        assert!(read(scratch.path(), "a/games.pgn").contains(words), "{on_go}");
    }
}

#[test]
fn an_engine_is_started_once_for_all_games_and_again_after_a_crash() {
    for (ending, processes) in [("echo bestmove 0000", 1), ("exit", 4)] {
        let (scratch, _) = scripted(&format!("echo $$ >> asked; {ending}"));
        play(scratch.path(), "alphabeta \"'./an engine'\" --depth 1 --games 4 --jobs 1");
        let asked = read(scratch.path(), "asked");
        let mut ids: Vec<_> = asked.lines().collect();
        ids.dedup();
        assert_eq!((asked.lines().count(), ids.len()), (4, processes));
    }
}

#[test]
fn real_engines_and_another_plyscale_play_as_a_field() {
    let scratch = TempDir::new().unwrap();
    let engines = [
        ("toga2", ""),
        ("gnuchess", "--uci"),
        ("stockfish", ""),
        ("ethereal-chess", ""),
        ("glaurung", ""),
    ];
    let installed =
        engines.into_iter().filter_map(|(name, arguments)| Some((program(name)?, arguments)));
    let field: Vec<_> = installed
        .chain([(env!("CARGO_BIN_EXE_plyscale").into(), "uci")])
        .map(|(path, arguments)| format!("\"'{}' {arguments} hash=8\"", path.display()))
        .collect();
    let line = format!("'alphabeta depth=1' {} --depth 3 --games 2 --out a", field.join(" "));
    let summaries = play(scratch.path(), &line);
    assert_eq!(summaries.len(), field.len());
    for summary in &summaries {
        assert_eq!(
            numbers(summary, ["games", "opponent_crashes", "opponent_illegal_moves"]),
            [2, 0, 0]
        );
    }
    assert_eq!(games(scratch.path(), "a").len(), 2 * field.len());
}

#[test]
fn books_and_pondering_are_off_unless_asked_for() {
    let (scratch, path) = scripted("echo bestmove 0000");
    let options = "uci) echo option name OwnBook type check default true; \
        echo option name Ponder type check default true; echo uciok;;\nsetoption) echo \"$rest\" > \"set ${rest% value*}\";;";
    fs::write(&path, read(scratch.path(), "an engine").replace("uci) echo uciok;;", options))
        .unwrap();
    play(scratch.path(), "alphabeta \"'./an engine' ownbook=true\" --depth 1 --games 2 --jobs 1");
    assert_eq!(read(scratch.path(), "set name Ponder"), "name Ponder value false\n");
    assert_eq!(read(scratch.path(), "set name OwnBook"), "name OwnBook value true\n");
    play(scratch.path(), "alphabeta \"'./an engine'\" --depth 1 --games 2 --jobs 1");
    assert_eq!(read(scratch.path(), "set name OwnBook"), "name OwnBook value false\n");
}

#[test]
fn a_killed_match_resumes_to_the_games_of_an_unbroken_one() {
    let scratch = TempDir::new().unwrap();
    let (dir, line) = (scratch.path(), "'alphabeta depth=3' 'alphabeta depth=2' --games 30 --out");
    let mut running =
        command(dir, &format!("match {line} broken")).stderr(Stdio::null()).spawn().unwrap();
    while read(dir, "broken/runs.csv").lines().count() < 3 && running.try_wait().unwrap().is_none()
    {
        thread::sleep(Duration::from_millis(1));
    }
    running.kill().and_then(|()| running.wait()).unwrap();
    let kept = read(dir, "broken/runs.csv");
    assert!((3..31).contains(&kept.lines().count()));

    stdout_of(&mut command(dir, "run broken"));
    assert!(read(dir, "broken/runs.csv").starts_with(&kept));
    play(dir, &format!("{line} whole"));
    assert_eq!(games(dir, "broken"), games(dir, "whole"));
    assert_eq!(games(dir, "whole").len(), 30);
}

#[cfg(target_os = "linux")]
#[test]
fn an_engine_that_ignores_its_input_ends_with_a_killed_match() {
    let (scratch, _) = scripted("echo $$ > id; exec sleep 20");
    let mut line = command(scratch.path(), "match alphabeta \"'./an engine'\" --depth 1 --jobs 1");
    let mut running = line.stderr(Stdio::null()).spawn().unwrap();
    while read(scratch.path(), "id").is_empty() && running.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(1));
    }
    let id: u32 = read(scratch.path(), "id").trim().parse().unwrap();
    running.kill().and_then(|()| running.wait()).unwrap();
    let has_ended = |_| {
        thread::sleep(Duration::from_millis(10));
        // A dead process has no command line, even before it is reaped.
        read(Path::new("/proc"), &format!("{id}/cmdline")).is_empty()
    };
    assert!((0..500).any(has_ended));
}

#[test]
fn openings_mean_the_same_however_they_were_saved() {
    let scratch = TempDir::new().unwrap();
    let (dir, pgn) =
        (scratch.path(), "[Event \"a\"]\n\n1. e4 e5 2. f4 *\n\n1. d4 d5 *\n1. d4 d5 2. c4 *\n");
    fs::write(dir.join("clean.pgn"), pgn).unwrap();
    fs::write(dir.join("marked.PGN"), format!("\u{feff}{}", pgn.replace('\n', "\r\n"))).unwrap();
    for (file, out) in [("clean.pgn", "a"), ("marked.PGN", "b")] {
        play(
            dir,
            &format!("alphabeta minimax --depth 1 --openings {file} --opening-plies 2 --out {out}"),
        );
        assert_eq!(read(&dir.join(out), "openings.pgn"), "1. e4 e5 *\n1. d4 d5 *\n");
    }
    assert!(games(dir, "a") == games(dir, "b") && games(dir, "a").len() == 4);
}

#[test]
fn simulated_sides_play_on_a_virtual_clock_and_are_labelled() {
    let scratch = TempDir::new().unwrap();
    let experiment = "games = 2\n[[match]]\nclock = '0.002+0.00002'\nadjudicate = true\n\
        player = 'ybwc workers=2,4 simulate=bridges2 hash=1'\nopponent = 'simulate=bridges2 hash=1 name=<i>'";
    let dir = scratch.path();
    fs::write(dir.join("e.toml"), experiment).unwrap();
    let table = stdout_of(&mut command(dir, "run e.toml --out a"));
    assert!(table.contains("(4 workers, 0.002+0.00002 s, simulated on bridges2)"), "{table}");
    stdout_of(&mut command(dir, "run a --out b --jobs 1"));
    let simulated = |out: &str| -> Vec<_> {
        let summary = read(&dir.join(out), "summary.csv");
        summary.lines().filter(|line| line.contains(",simulated,")).map(String::from).collect()
    };
    assert!(games(dir, "a") == games(dir, "b") && simulated("a").len() == 2);
    assert_eq!(simulated("a"), simulated("b"));
    assert!(!read(dir, "a/report.html").contains("<i>"));
}

#[test]
fn figures_name_the_opponent_and_the_source_and_draw_no_bound_as_an_elo() {
    let (scratch, _) = scripted("echo bestmove 0000");
    let dir = scratch.path();
    fs::write(dir.join("mate.epd"), MATE).unwrap();
    let player = "alphabeta loop workers=1,2 depth=2,3 simulate=bridges2";
    play(
        dir,
        &format!("'{player}' minimax \"'./an engine'\" --depth 2 --openings mate.epd --out a"),
    );
    for name in ["elo-by-workers", "elo-by-depth", "elo-by-nodes"] {
        let figure = read(dir, &format!("a/plots/{name}.svg"));
        assert!(figure.contains("against minimax") && figure.contains("Simulated"), "{name}");
        assert!(!dir.join(format!("a/plots/{name}-2.svg")).exists());
    }
    assert!(
        !dir.join("a/plots/elo-2.svg").exists()
            && read(dir, "a/report.html").contains("Elo above -")
    );
    assert_eq!(read(dir, "a/plots/elo.csv").matches(",simulated,").count(), 4);
}

#[test]
fn bad_requests_are_refused_before_anything_is_written() {
    let (scratch, _) = scripted(":");
    let dir = scratch.path();
    fs::write(dir.join("bad.pgn"), "1. e4 *\n1. e5 *\n").unwrap();
    fs::write(dir.join("over.pgn"), "1. f3 e5 2. g4 Qh4# 0-1\n").unwrap();
    fs::write(dir.join("e.toml"), "[[match]]\nplayer = 'pvs'\nopponent = 'pvs hsah=1'\ndepth = 1")
        .unwrap();
    for (line, expected) in [
        ("match pvs pvs", "nothing ends a move"),
        ("match pvs pvs --clock 2+", "is not a clock"),
        ("match pvs pvs --depth 1..3", "share one value"),
        ("match pvs pvs --depth 1 --games 3", "3 is odd"),
        ("match pvs pvs --depth 1 --games 4002", "allow 4000 games"),
        ("match pvs pvs --depth 1 --sprt 5,0", "the lower first"),
        ("match 'pvs ybcw' pvs --depth 1", "`ybcw` is no algorithm"),
        ("match pvs no-such-engine --depth 1", "cannot find the engine"),
        ("match pvs \"'./an engine' Skill=1\" --depth 1", "Skill"),
        ("match pvs 'ybwc workers=4000' --depth 1", "keeps 4000 cores busy"),
        ("match pvs pvs --depth 1 --openings bad.pgn", "bad.pgn:2: e5 is illegal"),
        ("match pvs pvs --depth 1 --openings over.pgn", "over.pgn:1: the game is already over"),
        ("run e.toml", "e.toml:3: unknown option"),
        ("run e.toml --depth 3", "has no place"),
    ] {
        let refusal = stderr_of_failing(&mut command(dir, line), 2);
        assert!(refusal.contains(expected), "{line}: {refusal}");
    }
    assert!(!dir.join("runs").exists());
}

#[test]
fn a_launcher_does_not_hide_that_games_lack_cores() {
    let scratch = tempfile::tempdir().unwrap();
    let (dir, workers) = (scratch.path(), plyscale_engine::granted_cores() + 1);
    fs::write(dir.join("mate.epd"), MATE).unwrap();
    let experiment = format!(
        "openings = 'mate.epd'\nlauncher = 'mpirun'\n\
         [[match]]\nplayer = 'pvs ybwc workers={workers}'\nopponent = 'pvs'\ndepth = 2"
    );
    fs::write(dir.join("e.toml"), experiment).unwrap();
    stdout_of(&mut command(dir, "run e.toml --oversubscribe --out out"));
    let mut marks = Vec::new();
    let folder = plyscale_results::Folder::open(dir.join("out")).unwrap();
    folder.for_each_row(|row| marks.push(row.oversubscribed)).unwrap();
    assert_eq!(marks, [true, true]);
}

#[test]
fn a_side_that_asks_for_the_default_placement_is_pinned_and_plays_alone() {
    let scratch = tempfile::tempdir().unwrap();
    let dir = scratch.path();
    play(dir, "'pvs placement=compact' pvs --depth 1 --games 2 --out out");
    let folder = plyscale_results::Folder::open(dir.join("out")).unwrap();
    let series = &folder.manifest().series[0];
    assert_eq!(series.chosen_options["placement"], "compact");
    assert_eq!(series.games_at_once(&series.points[0], 8), 1);
}
