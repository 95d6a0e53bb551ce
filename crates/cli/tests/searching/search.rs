use serde_json::Value;

use crate::support::stdout_of;
use crate::{assert_refused, command};

fn json(flags: &str) -> Value {
    serde_json::from_str(&stdout_of(&mut command(&format!("search --json {flags}")))).unwrap()
}

#[test]
fn json_has_the_documented_fields() {
    let outcome = json("--algorithm minimax --depth 5");
    assert_eq!((&outcome["depth"], &outcome["source"]), (&5.into(), &"measured".into()));
    assert_eq!(outcome["best_move"], outcome["pv"][0]);
    let iterations = outcome["iterations"].as_array().unwrap();
    let each = |key: &'static str| {
        iterations.iter().map(move |iteration| iteration[key].as_u64().unwrap())
    };
    assert!(each("leaves").eq([20, 400, 8_902, 197_281, 4_865_617]) && each("depth").eq(1..=5));
    assert_eq!(outcome["nodes"], each("nodes").sum::<u64>());
    assert_eq!(outcome["leaves"], each("leaves").sum::<u64>());
    assert_eq!(outcome["score"], iterations[4]["score"]);
    assert!(outcome["seconds"].as_f64() >= iterations[4]["seconds"].as_f64());
}

#[test]
fn a_finished_game_has_no_best_move() {
    for (queen, score) in [("6Q1", -31_000), ("5Q2", 0)] {
        let outcome = json(&format!("--fen '7k/{queen}/6K1/8/8/8/8/8 b - - 0 1'"));
        assert_eq!((&outcome["best_move"], &outcome["score"]), (&Value::Null, &score.into()));
    }
}

#[test]
fn a_simulation_says_so_and_prints_the_same_bytes_twice() {
    let line = "search --variant mpi-split --workers 128 --simulate bridges2 --depth 4";
    let text = stdout_of(&mut command(line));
    assert_eq!(text.lines().count(), 6);
    assert!(text.contains("simulated s") && text.ends_with("simulated\n"), "{text}");
    assert_eq!(stdout_of(&mut command(line)), text);
}

#[test]
fn bad_input_gets_one_line_and_status_two() {
    let scratch = tempfile::tempdir().unwrap();
    let profile = scratch.path().join("mine.toml");
    std::fs::write(&profile, "[topology]\nsockets = many\n").unwrap();
    for (flags, cause) in [
        ("--fen nonsense", "--fen"),
        ("--fen '8/8/8/3kK3/8/8/8/8 w - - 0 1'", "--fen"),
        ("--fen '8/8/8/8/8/8/8/K7 w - - 0 1'", "king"),
        ("--moves e4 e4", "e4"),
        ("--algorithm alphabet", "`alphabeta`"),
        ("--eval heat_map", "`heatmap`"),
        ("--variant mpi_split", "`mpi-split`"),
        ("--variant loop --set shedule=static", "`schedule`"),
        ("--variant loop --set sync=course", "`coarse`"),
        ("--set hash", "KEY=VALUE"),
        ("--set hash=lots", "whole number"),
        ("--set order=random", "order"),
        ("--workers 2", "one worker"),
        ("--variant loop --workers 0", "from 1 to 4096"),
        ("--variant loop --workers 4097 --simulate bridges2", "from 1 to 4096"),
        ("--variant fork-join --simulate bridges2", "not simulated"),
        ("--simulate bridges", "bridges2"),
        (&format!("--simulate {}", profile.display()), "mine.toml:2"),
    ] {
        assert_refused(&format!("search --depth 2 {flags}"), cause);
    }
}

#[test]
#[cfg(not(feature = "mpi"))]
fn a_build_without_mpi_says_how_to_get_one() {
    use plyscale_engine::{Family, Registry};
    for variant in Registry::standard().variants().iter().filter(|v| v.family == Family::Ranks) {
        assert_refused(&format!("search --variant {} --workers 2", variant.name), "--features mpi");
    }
}

#[test]
#[cfg(feature = "mpi")]
fn it_starts_its_own_ranks_or_says_why_it_cannot() {
    let Some(_) = crate::support::program("mpirun") else { return };
    let flags = "--variant mpi-split --workers 3 --depth 5";
    let outcome = json(flags);
    assert_eq!(outcome["score"], json("--depth 5")["score"]);
    assert_eq!(outcome["workers"].as_array().unwrap().len(), 3);

    let mut search = command(&format!("search {flags}"));
    let stderr =
        crate::support::stderr_of_failing(search.env("PLYSCALE_LAUNCHER", "./no-such-launcher"), 1);
    assert!(stderr.contains("cannot start the launcher"), "{stderr}");
}
