//! `selective` must mate a bare king without tables, against its own best defence.

use std::time::Duration;

use plyscale_engine::{Algorithm, Config, Game, Limits, Registry, Session, Stop};
use plyscale_notation::Ending;
use shakmaty::{Board, Color, Piece, Square};

fn random_start(piece: char, random: &mut fastrand::Rng) -> Game {
    loop {
        let mut board = Board::empty();
        for letter in [piece, 'K', 'k'] {
            board.set_piece_at(Square::new(random.u32(..64)), Piece::from_char(letter).unwrap());
        }
        match Game::from_fen(&format!("{board} w - -")) {
            Ok(game) if board.occupied().count() == 3 => return game,
            _ => {}
        }
    }
}

fn assert_mates(piece: char, starts: usize, limits: &Limits) {
    let config = Config { algorithm: Algorithm::Selective, ..Config::default() };
    let mut session = Session::open(&Registry::standard(), &config).unwrap();
    let mut random = fastrand::Rng::with_seed(piece.into());
    let mut longest = 0;
    for _ in 0..starts {
        let mut game = random_start(piece, &mut random);
        session.clear().unwrap();
        while game.ending().is_none() {
            let outcome = session.search(&game, limits, &Stop::new(), &mut |_| {}).unwrap();
            game.play(&outcome.best_move.unwrap()).unwrap();
        }
        assert_eq!(
            game.ending(),
            Some(Ending::Checkmate { winner: Color::White }),
            "{}",
            game.pgn(&[], None)
        );
        longest = longest.max(game.uci_moves().len().div_ceil(2));
    }
    eprintln!("K{piece} against K: {starts} mates, the longest in {longest} moves");
}

#[test]
fn mates_with_a_queen_and_with_a_rook() {
    for piece in ['Q', 'R'] {
        assert_mates(piece, 6, &Limits { nodes: Some(100_000), ..Limits::default() });
    }
}

#[test]
#[ignore = "takes minutes, and depends on the machine's speed"]
fn mates_at_100_milliseconds_a_move() {
    for piece in ['Q', 'R'] {
        assert_mates(
            piece,
            20,
            &Limits { movetime: Some(Duration::from_millis(100)), ..Limits::default() },
        );
    }
}
