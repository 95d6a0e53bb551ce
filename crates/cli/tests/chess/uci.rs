use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use plyscale_engine::{Family, Game, Registry};

use crate::client::Client;
use crate::support::{plyscale, program, stderr_of_failing};

const MATE_IN_ONE: &str = "position fen k7/8/1K6/8/8/8/8/7R w - -";

fn is_opening_move(uci: &str) -> bool {
    Game::start().legal_moves().iter().any(|legal| legal == uci)
}

/// An engine for each variant that can run here, on two workers if it is parallel.
fn every_variant() -> impl Iterator<Item = (&'static str, Client)> {
    let variants = Registry::standard().variants().to_vec();
    variants.into_iter().filter_map(|variant| {
        let workers = match variant.family {
            Family::Outside => return None,
            Family::Serial => "1",
            Family::Threads => "2",
            Family::Ranks => cfg!(feature = "mpi").then(|| program("mpirun"))?.map(|_| "2")?,
        };
        Some((variant.name, Client::uci(&["--variant", variant.name, "--workers", workers])))
    })
}

#[test]
fn every_variant_searches_until_stopped_and_answers_isready_meanwhile() {
    for (variant, mut client) in every_variant() {
        let heard = client.ask("position startpos\ngo infinite", "info depth 3")
            + &client.ask("isready", "readyok");
        assert!(!heard.contains("bestmove"), "{variant}: {heard}");
        assert!(is_opening_move(&client.best_move("stop")), "{variant}");
        assert!(
            is_opening_move(&client.best_move("ucinewgame\ngo wtime 300 btime 300")),
            "{variant}"
        );
        assert_eq!(client.best_move(&format!("{MATE_IN_ONE}\ngo mate 1")), "h1h8", "{variant}");
        client.finish("go infinite\nquit\n");
    }
}

#[test]
#[ignore = "a measurement, for an idle machine"]
fn time_from_stop_to_bestmove() {
    for (variant, mut client) in every_variant() {
        let mut times = [20; 41].map(|milliseconds| {
            client.ask("go infinite", "info depth");
            thread::sleep(Duration::from_millis(milliseconds));
            let started = Instant::now();
            assert!(is_opening_move(&client.best_move("stop")));
            started.elapsed()
        });
        times.sort();
        eprintln!("{variant}: median {:.2?}, longest {:.2?}", times[20], times[40]);
    }
}

#[test]
fn a_finished_search_keeps_its_move_until_released() {
    let mut client = Client::uci(&[]);
    for (go, release) in
        [("infinite depth 2", "stop"), ("ponder depth 2", "stop"), ("ponder depth 2", "ponderhit")]
    {
        client.ask(&format!("{MATE_IN_ONE}\ngo {go}"), "info nodes");
        thread::sleep(Duration::from_millis(30));
        assert_eq!(client.ask("isready", "readyok"), "readyok\n");
        assert_eq!(client.best_move(release), "h1h8");
    }
}

#[test]
fn the_clock_starts_at_ponderhit() {
    let mut client = Client::uci(&[]);
    let heard = client.ask("go ponder wtime 1 btime 1", "info depth 8");
    assert!(!heard.contains("bestmove"), "{heard}");
    assert!(client.ask("ponderhit", "bestmove").contains(" ponder "));
}

#[test]
fn with_no_time_there_is_still_a_move() {
    let mut client = Client::uci(&[]);
    for go in [
        "go movetime 0",
        "go wtime 0 btime -5",
        "go btime 0",
        "go nodes 0",
        "go depth 0",
        "go\nstop",
    ] {
        assert!(is_opening_move(&client.best_move(go)), "{go}");
    }
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    let mut client = Client::uci(&[]);
    for (queen_rank, score) in [("1Q6", "score mate 0"), ("2Q5", "score cp 0")] {
        for go in ["depth 3", "wtime 9000 btime 9000"] {
            let heard = client.ask(
                &format!("position fen k7/{queen_rank}/1K6/8/8/8/8/8 b - -\ngo {go}"),
                "bestmove",
            );
            assert!(heard.contains(score) && heard.ends_with("bestmove 0000\n"), "{heard}");
        }
    }
}

#[test]
fn searchmoves_limits_the_root_and_a_forced_move_costs_no_time() {
    let mut client = Client::uci(&[]);
    assert_eq!(
        client.best_move(&format!("{MATE_IN_ONE}\ngo searchmoves h1h2 a1a2 depth 3")),
        "h1h2"
    );
    let forced = "position fen k7/8/1K6/8/8/8/8/7R b - -\ngo wtime 900000000 btime 900000000";
    assert_eq!(client.best_move(forced), "a8b8");
}

#[test]
fn every_declared_default_is_accepted() {
    let mut client = Client::uci(&["--set", "null_move=false", "--set", "hash=8"]);
    let heard = client.ask("uci", "uciok");
    assert!(
        heard.contains("Hash type spin default 8 ") && heard.contains("default null_move=false\n"),
        "{heard}"
    );
    for declared in heard.lines().filter_map(|line| line.strip_prefix("option name ")) {
        let name = declared.split(" type ").next().unwrap();
        let value = declared.split(" default ").nth(1).unwrap().split(' ').next().unwrap();
        assert_eq!(
            client.ask(&format!("setoption name {name} value {value}\nisready"), "readyok"),
            "readyok\n"
        );
    }
}

#[test]
fn options_change_the_search_and_bad_ones_change_nothing() {
    let mut client = Client::uci(&[]);
    let heard = client.ask(
        "setoption name Algorithm value minimax\nsetoption name threads value 2\nisready",
        "readyok",
    );
    assert!(heard.contains("workers 2") && !heard.contains("serial"), "{heard}");
    for bad in [
        "Hash value 0",
        "Variant value lop",
        "Threads value x",
        "Options value a=b",
        "BookFile value Cargo.toml",
        "Style",
    ] {
        let heard = client.ask(&format!("setoption name {bad}\nisready"), "readyok");
        assert!(heard.starts_with("info string error: "), "{bad}: {heard}");
    }
    // Both iterations of minimax: the root and 20 moves, then those again and 400 replies.
    assert!(client.ask("go depth 2", "bestmove").contains("info nodes 442 "));
}

#[test]
fn a_bad_position_is_never_searched_as_the_previous_one() {
    let mut client = Client::uci(&[]);
    for position in ["startpos moves e2e5", "fen 8/8/8/3kK3/8/8/8/8 w - -", "nowhere"] {
        let heard = client.ask(&format!("position {position}\ngo depth 1"), "bestmove");
        assert!(
            heard.contains("error: bad position") && heard.ends_with("bestmove 0000\n"),
            "{heard}"
        );
    }
    assert!(is_opening_move(&client.best_move("position startpos\ngo depth 1")));
}

#[test]
fn the_end_of_input_finishes_a_limited_search_and_stops_an_endless_one() {
    let heard = Client::uci(&[]).finish("go depth 7\r\ngo infinite\r\n");
    assert!(heard.contains("info depth 7 "), "{heard}");
    assert_eq!(heard.matches("bestmove").count(), 2);
}

#[test]
fn bad_flags_are_refused_before_the_conversation() {
    assert!(
        stderr_of_failing(plyscale().args(["uci", "--simulate", "bridges2"]), 2)
            .contains("real time")
    );
    assert!(
        stderr_of_failing(plyscale().args(["uci", "--set", "book=no.bin"]), 2).contains("no.bin")
    );
}

#[test]
fn polyglot_plays_a_clocked_game_through_it() {
    let Some(polyglot) = program("polyglot") else { return };
    let engine = format!("{} uci", env!("CARGO_BIN_EXE_plyscale"));
    let mut client = Client::of(Command::new(polyglot).args(["-noini", "-ec", &engine]));
    assert!(client.ask("xboard\nprotover 2", "feature done=1").contains("myname=\"plyscale"));
    let mut game = Game::start();
    let mut commands = "new\nhard\nlevel 40 0:02 0\ntime 200\notim 200\ngo".to_owned();
    for _ in 0..6 {
        game.play(client.ask(&commands, "move ").rsplit(' ').next().unwrap().trim()).unwrap();
        let Some(reply) = game.legal_moves().pop() else { break };
        game.play(&reply).unwrap();
        commands = format!("time 200\notim 200\nusermove {reply}");
    }
    client.finish("quit\n");
}
