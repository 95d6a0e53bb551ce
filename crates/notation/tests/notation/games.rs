use plyscale_notation::{Ending, FenError, Game, Repair, read_move};
use shakmaty::san::SanPlus;
use shakmaty::{Color, Position, Square};

use crate::mangle;

fn played(fen: &str, moves: &str) -> Game {
    let mut game = if fen.is_empty() { Game::start() } else { Game::from_fen(fen).unwrap() };
    moves.split_whitespace().for_each(|text| game.play(text).unwrap());
    game
}

/// The search's board must offer exactly the moves that the referee does.
fn assert_board_agrees(game: &Game) {
    let board = game.boards().pop().unwrap();
    let mut offered = Vec::new();
    board.generate_moves(|moves| {
        offered.extend(
            moves.into_iter().map(|m| cozy_chess::util::display_uci_move(&board, m).to_string()),
        );
        false
    });
    let mut legal = game.legal_moves();
    offered.sort();
    legal.sort();
    assert_eq!(offered, legal, "{}", game.fen());
}

#[test]
fn every_way_of_writing_a_move_names_the_same_one() {
    let fen = "r3k3/1P6/8/3pP3/8/5N2/8/1N2K2R w Kq d6 0 1";
    for (forms, uci) in [
        ("O-O 0-0 o-o OO e1g1 e1h1 O-O+", "e1g1"),
        ("b8=N b8N b7b8n b7-b8=N b8n", "b7b8n"),
        ("bxa8=Q+ ba8Q b7xa8Q!! b7a8q", "b7a8q"),
        ("exd6 exd6e.p. e5d6 ed6", "e5d6"),
        ("Nbd2 N1d2 Nb1-d2 b1d2 nbd2?!", "b1d2"),
    ] {
        for form in forms.split(' ') {
            assert_eq!(played(fen, form).uci_moves(), [uci], "{form}");
        }
    }
}

#[test]
fn a_refused_move_explains_itself() {
    let game = played("4k3/1P2r3/8/8/8/5N2/4B2P/RN2K2R w Q - 0 1", "");
    for (text, reason) in [
        ("Nd2", "it could be Nbd2 or Nfd2"),
        ("b8", "b8=Q"),
        ("b8=K", "promotes"),
        ("Bd3", "leave the white king in check"),
        ("Qd4", "no white queen"),
        ("d2d4", "no white piece to move on d2"),
        ("h5", "no white pawn can reach h5"),
        ("Nh2", "already stands on h2"),
        ("O-O", "already moved"),
        ("O-O-O", "between the king and the rook"),
        ("hello", "is not a move"),
    ] {
        let error = game.clone().play(text).unwrap_err().to_string();
        assert!(error.contains(reason), "{text}: {error}");
    }
}

#[test]
fn positions_that_would_upset_the_search_are_refused_or_tamed() {
    for fen in [
        "8/8/8/3kK3/8/8/8/8 w - - 0 1",
        "8/8/8/8/8/8/8/K7 w - -",
        "k7/8/8/8/8/8/8/K6P w - -",
        "",
        "k7/8 w",
    ] {
        assert!(Game::from_fen(fen).is_err(), "{fen}");
    }
    let game = Game::from_fen("k7/8/8/8/8/8/8/K6R w - - 300 0").unwrap();
    assert_eq!(game.boards()[0].halfmove_clock(), 100);
    assert_board_agrees(&game);
}

#[test]
fn an_unusable_en_passant_square_does_not_hide_a_repetition() {
    let boards = played("", "e4 Nf6 Nf3 Ng8 Ng1").boards();
    assert_eq!(boards[1].hash(), boards[5].hash());
}

#[test]
fn stale_rights_are_dropped_and_chess960_is_refused() {
    let (game, repairs) =
        Game::from_fen_with_repairs("1r2k2r/8/8/8/8/8/8/R4RK1 w KQkq c6").unwrap();
    assert_eq!(game.fen(), "1r2k2r/8/8/8/8/8/8/R4RK1 w k - 0 1");
    assert_eq!(repairs, [Repair::CastlingRight, Repair::EnPassant(Square::C6)]);
    for rights in ["KQkq", "GBgb"] {
        let fen = format!("nrbkqbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBKQBRN w {rights} - 0 1");
        assert!(matches!(Game::from_fen(&fen), Err(FenError::Chess960)), "{rights}");
    }
}

#[test]
fn games_end_by_every_rule() {
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ";
    for (fen, moves, ending) in [
        ("", "f3 e5 g4 Qh4", Some(Ending::Checkmate { winner: Color::Black })),
        (
            "k7/8/1K6/8/8/8/8/7R w - - 99 80",
            "Rh8",
            Some(Ending::Checkmate { winner: Color::White }),
        ),
        ("k7/8/1K6/8/8/8/8/7R w - - 99 80", "Rh2", Some(Ending::FiftyMoves)),
        ("k7/8/1K6/8/8/8/8/2Q5 w - -", "Qc7", Some(Ending::Stalemate)),
        ("k7/8/8/8/8/8/r7/KN6 w - -", "Kxa2", Some(Ending::InsufficientMaterial)),
        ("", shuffle, None),
        ("", &shuffle.repeat(2), Some(Ending::Repetition)),
    ] {
        assert_eq!(played(fen, moves).ending(), ending, "{moves}");
    }
}

#[test]
fn pgn_holds_the_start_position_and_escapes_tags() {
    let game = played("k7/8/1K6/8/8/8/8/7R b - - 0 9", "Kb8 Rh8");
    let pgn = game.pgn(&[("White", "A \"B\"\n"), ("Annotator", "C")], game.ending());
    assert!(
        pgn.starts_with("[Event \"?\"]\n") && pgn.contains("[White \"A \\\"B\\\" \"]\n"),
        "{pgn}"
    );
    let tail = "[Result \"1-0\"]\n[SetUp \"1\"]\n[FEN \"k7/8/1K6/8/8/8/8/7R b - - 0 9\"]\n\
                [Annotator \"C\"]\n\n9... Kb8 10. Rh8# {White mates} 1-0\n\n";
    assert!(pgn.ends_with(tail), "{pgn}");
}

#[test]
fn random_games_survive_san_serde_and_undo() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10 {
        let mut game = Game::start();
        while game.uci_moves().len() < 120 {
            let Some(chosen) = random.choice(game.position().legal_moves()) else { break };
            let san = SanPlus::from_move(game.position().clone(), chosen).to_string();
            assert_eq!(read_move(game.position(), &san), Ok(chosen));
            game.play(&san).unwrap();
            assert_board_agrees(&game);
        }
        let mut copy: Game = serde_json::from_str(&serde_json::to_string(&game).unwrap()).unwrap();
        assert_eq!(copy.boards(), game.boards());
        assert!(game.pgn(&[], None).lines().all(|line| line.len() < 80));
        while copy.undo().is_some() {}
        assert_eq!(copy.fen(), Game::start().fen());
    }
}

#[test]
fn mangled_positions_and_moves_are_refused_or_legal() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let fen =
            mangle("r3k2r/1P1n1pb1/8/2pPp3/1q6/2N2N2/3B1PPP/R3K2R w KQkq c6 0 12", &mut random);
        let Ok(mut game) = Game::from_fen(&String::from_utf8_lossy(&fen)) else { continue };
        assert_board_agrees(&game);
        let text =
            mangle(random.choice(["bxa8=Q+", "Nf3-e5", "O-O", "d5c6"]).unwrap(), &mut random);
        if game.play(&String::from_utf8_lossy(&text)).is_ok() {
            assert_board_agrees(&game);
            accepted += 1;
        }
    }
    assert!(accepted > 50, "{accepted}");
}
