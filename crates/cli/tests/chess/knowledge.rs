use std::path::Path;

use plyscale_engine::{Algorithm, Config, Game, Limits, Outcome, Registry, Score};

use crate::client::Client;
use crate::scratch_file;
use crate::support::{data, plyscale, stderr_of_failing};

fn search(algorithm: Algorithm, syzygy: Option<&Path>, fen: &str) -> Outcome {
    let options =
        syzygy.map(|path| ("syzygy".into(), path.display().to_string())).into_iter().collect();
    let config = Config { algorithm, options, ..Config::default() };
    let limits = Limits { depth: Some(3), ..Limits::default() };
    plyscale_engine::search(&Registry::standard(), &config, &Game::from_fen(fen).unwrap(), &limits)
        .unwrap()
}

#[test]
fn a_book_move_castles_as_uci_does_and_waits_for_stop() {
    let Some(book) = data("books/performance.bin") else { return };
    let mut client = Client::uci(&[]);
    let berlin = "position startpos moves e2e4 e7e5 g1f3 b8c6 f1b5 g8f6";
    let heard = client.ask(
        &format!("setoption name BookFile value {}\n{berlin}\ngo infinite", book.display()),
        "info string book move",
    );
    assert!(!heard.contains("depth 2"), "{heard}");
    assert_eq!(client.ask("isready", "readyok"), "readyok\n");
    assert_eq!(client.best_move("stop"), "e1g1");
    assert!(
        client
            .ask("setoption name BookFile value <empty>\ngo depth 2", "bestmove")
            .contains("depth 2")
    );
}

#[test]
fn a_book_is_followed_to_its_end() {
    let Some(book) = data("books/lasker-trap.bin") else { return };
    let script = "d4\nc4\ndxe5\ne3\nBd2\nBxb4\nKe2\nRxg1\n";
    let flags = ["play", "--depth", "2", "--set", &format!("book={}", book.display())];
    let heard = Client::of(plyscale().args(flags)).finish(script);
    assert!(heard.contains("7... fxg1=N+ (book)"), "{heard}");
    assert_eq!(
        (heard.matches("The engine plays").count(), heard.matches("\n    2 ").count()),
        (8, 1)
    );
}

#[test]
fn tables_decide_the_root_for_any_algorithm() {
    let Some(syzygy) = data("syzygy") else { return };
    for algorithm in Algorithm::ALL {
        let drawn = search(algorithm, Some(&syzygy), "k7/8/8/8/8/8/P7/K7 w - -");
        assert_eq!((drawn.score, drawn.iterations[0].score), (Score::DRAW, Score::DRAW));
        let won = search(algorithm, Some(&syzygy), "8/8/8/4k3/8/8/8/KBN5 w - -");
        assert!(
            won.score > Score::DRAW && won.score.is_decisive() && won.score.mate_in().is_none()
        );
        assert_eq!(
            search(algorithm, Some(&syzygy), "k7/8/1K6/8/8/8/8/7R w - -").score.mate_in(),
            Some(1)
        );
    }
}

#[test]
fn only_selective_probes_in_the_tree_and_never_with_castling_rights() {
    let Some(syzygy) = data("syzygy") else { return };
    let five_pieces = "7k/8/8/3n4/8/8/3R3P/K7 w - -";
    assert!(search(Algorithm::Selective, Some(&syzygy), five_pieces).score.is_decisive());
    assert!(!search(Algorithm::Selective, None, five_pieces).score.is_decisive());
    assert!(!search(Algorithm::Pvs, Some(&syzygy), five_pieces).score.is_decisive());
    assert!(
        !search(Algorithm::Selective, Some(&syzygy), "4k3/8/8/8/8/8/8/R3K3 w Q -")
            .score
            .is_decisive()
    );
}

#[test]
fn missing_and_damaged_files_are_bad_input() {
    let (folder, file) =
        scratch_file("KQvK.rtbw", [&[0x71, 0xe8, 0x23, 0x5d][..], &[0xff; 76]].concat());
    let (_other, cut_short) = scratch_file("cut.bin", [0; 40]);
    // The root has four pieces, so only a probe inside the tree meets the damaged table.
    let search = [
        "search",
        "--algorithm",
        "selective",
        "--depth",
        "3",
        "--fen",
        "k7/8/8/8/8/8/6n1/K5Q1 w - -",
    ];
    for (option, complaint) in [
        ("book=none.bin".into(), "no book file none.bin".into()),
        ("syzygy=nowhere".into(), "no Syzygy folder nowhere".into()),
        (format!("book={}", cut_short.display()), "cut.bin is damaged".into()),
        (format!("syzygy={}", folder.path().display()), format!("{} is damaged", file.display())),
    ] {
        let stderr = stderr_of_failing(plyscale().args(search).args(["--set", &option]), 2);
        assert!(stderr.contains::<&str>(&complaint), "{stderr}");
    }
}
