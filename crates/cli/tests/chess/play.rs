use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::client::Client;
use crate::scratch_file;
use crate::support::{plyscale, stderr_of_failing, stdout_of};

fn play(flags: &[&str], script: &str) -> String {
    Client::of(plyscale().args(["play", "--depth", "3"]).args(flags)).finish(script)
}

#[test]
fn draws_the_board_from_the_players_side_without_colour_in_a_pipe() {
    let heard = play(&[], "");
    assert!(
        heard.contains(" 1  R  N  B  Q  K  B  N  R\n    a  b  c") && !heard.contains('\x1b'),
        "{heard}"
    );
    let heard = play(&["--colour", "black"], "undo\n");
    assert!(heard.contains(" 8  r  n  b  k  q  b  n  r\n    h  g  f"), "{heard}");
    assert!(
        heard.contains("The engine plays 1. ") && heard.contains("no move to take back"),
        "{heard}"
    );
}

#[test]
fn explains_illegal_moves_gives_hints_and_takes_back_both_moves() {
    let heard =
        play(&["--fen", "k7/8/1K6/8/8/8/8/7R w - - 0 1"], "Ka7\nRh2\nundo\nfen\nhint\nquit\nRh8\n");
    for expected in [
        "Ka7 is illegal: it would leave",
        "1... Kb8",
        "> k7/8/1K6/8/8/8/8/7R w - - 0 1\n",
        "Hint: 1. Rh8#",
    ] {
        assert!(heard.contains(expected), "{expected}: {heard}");
    }
    assert!(!heard.contains("White mates"), "{heard}");
}

#[test]
fn every_way_of_ending_is_announced() {
    for (fen, moves, ending) in [
        ("k7/8/1K6/8/8/8/8/7R w - -", "Rh8", "White mates: 1-0"),
        ("k7/8/1K6/8/8/8/8/7R b - -", "Kb8", "White mates: 1-0"),
        ("k7/8/1K6/8/8/8/8/7R w - -", "resign", "White resigns: 0-1"),
        ("k7/8/1K6/8/8/8/8/7R w - - 99 70", "Rh2", "fifty-move rule: 1/2-1/2"),
        ("k7/8/1K6/8/8/8/8/2Q5 w - -", "Qc7", "stalemate"),
        ("k7/8/8/8/8/8/r7/K7 w - -", "Kxa2", "insufficient material"),
    ] {
        let heard = play(&["--fen", fen], &format!("{moves}\nhint\n"));
        assert!(heard.contains(ending) && heard.contains("The game is over"), "{heard}");
    }
    let repeated = play(&["--moves", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"], "Ng8\n");
    assert!(repeated.contains("threefold repetition"), "{repeated}");
}

#[test]
fn saving_adds_to_the_file_and_a_bad_path_loses_nothing() {
    let (_folder, path) = scratch_file("my games.pgn", "1. d4 *\n\n");
    let name = path.to_str().unwrap();
    let script = format!("save no/such/folder.pgn\nsave {name}\nRh8\n");
    let heard = play(&["--fen", "k7/8/1K6/8/8/8/8/7R w - -", "--pgn", name], &script);
    assert!(heard.contains("Not saved: cannot write no/such/folder.pgn"), "{heard}");
    let saved = std::fs::read_to_string(&path).unwrap();
    assert!(
        saved.starts_with("1. d4 *\n\n[Event ") && saved.ends_with("1. Rh8# {White mates} 1-0\n\n"),
        "{saved}"
    );
    assert_eq!(saved.matches("[White \"Human\"]").count(), 2);
    assert!(
        stderr_of_failing(plyscale().args(["play", "--pgn", "no/such/folder.pgn"]), 2)
            .contains("cannot write")
    );
}

#[test]
fn ctrl_c_saves_the_game() {
    let (_folder, path) = scratch_file("game.pgn", "");
    let mut command = plyscale();
    command.args(["play", "--moves", "e4 e5", "--pgn"]).arg(&path);
    let mut sitting = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let _open_input = sitting.stdin.take();
    let mut shown = BufReader::new(sitting.stdout.take().unwrap());
    let mut heard = Vec::new();
    while !heard.ends_with(b"\n>") {
        assert!(shown.read_until(b'>', &mut heard).unwrap() > 0);
    }
    stdout_of(Command::new("sh").args(["-c", &format!("kill -INT {}", sitting.id())]));
    assert_eq!(sitting.wait().unwrap().code(), Some(1));
    assert!(std::fs::read_to_string(&path).unwrap().ends_with("1. e4 e5 *\n\n"));
}
