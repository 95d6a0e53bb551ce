//! Generates the built-in openings of matches: distinct, short and about even.
//!
//! `cargo run --release -p plyscale-engine --example openings > crates/lab/src/matches/openings.pgn`

use std::collections::HashSet;

use plyscale_engine::{Algorithm, Config, Error, Game, Limits, Registry, Session, Stop};
use plyscale_notation::read_move;
use shakmaty::{File, Role};

const COUNT: usize = 2000;
const PLIES: usize = 8;
/// Each ply is drawn from the moves that a shallow search puts this close to the best.
const TOLERANCE: i32 = 40;
const CHOOSING_DEPTH: u8 = 3;
/// A deeper search must then find the position this close to even.
const MOST_UNEVEN: i32 = 50;
const JUDGING_DEPTH: u8 = 8;

/// A shallow search sees little wrong with an early rook move or a knight on the rim.
fn is_natural(game: &Game, choice: &str) -> bool {
    read_move(game.position(), choice).is_ok_and(|it| match it.role() {
        Role::King | Role::Rook | Role::Queen => it.is_castle() || it.is_capture(),
        Role::Knight => ![File::A, File::H].contains(&it.to().file()),
        Role::Pawn | Role::Bishop => true,
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let config = Config { algorithm: Algorithm::Selective, ..Config::default() };
    let mut session = Session::open(&Registry::standard(), &config)?;
    let mut score = |game: &Game, root_moves, depth| {
        let limits = Limits { depth: Some(depth), root_moves, ..Limits::default() };
        Ok::<_, Error>(session.search(game, &limits, &Stop::new(), &mut |_| {})?.score.0)
    };
    let (mut random, mut seen) = (fastrand::Rng::with_seed(1), HashSet::new());
    while seen.len() < COUNT {
        let mut game = Game::start();
        for _ in 0..PLIES {
            let (best, mut moves) = (score(&game, Vec::new(), CHOOSING_DEPTH)?, game.legal_moves());
            moves.retain(|choice| is_natural(&game, choice));
            random.shuffle(&mut moves);
            for choice in moves {
                if score(&game, vec![choice.clone()], CHOOSING_DEPTH)? + TOLERANCE >= best {
                    game.play(&choice)?;
                    break;
                }
            }
        }
        if game.uci_moves().len() == PLIES
            && score(&game, Vec::new(), JUDGING_DEPTH)?.abs() <= MOST_UNEVEN
            && seen.insert(game.position().clone())
        {
            print!("{}", game.bare_pgn());
        }
    }
    Ok(())
}
