//! Generates the built-in suites by self-play.
//!
//! `cargo run --release -p plyscale-engine --example positions -- middlegame [SEED [COUNT]]`

use plyscale_engine::{Algorithm, Config, Game, Limits, Registry, Session, Stop};
use shakmaty::Position;

/// The first plies are drawn from the moves this close to the best, so that games differ.
const RANDOM_PLIES: usize = 8;
const TOLERANCE: i32 = 25;
/// A position that one side has already won is too easy to search.
const MOST_UNEVEN: i32 = 120;

struct Phase {
    name: &'static str,
    plies: std::ops::Range<usize>,
    /// Knights, bishops, rooks and queens on the board.
    pieces: std::ops::RangeInclusive<usize>,
}

const PHASES: [Phase; 3] = [
    Phase { name: "opening", plies: 6..16, pieces: 12..=14 },
    Phase { name: "middlegame", plies: 22..56, pieces: 8..=14 },
    Phase { name: "endgame", plies: 70..130, pieces: 2..=5 },
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().unwrap_or_default();
    let phase = PHASES
        .iter()
        .find(|phase| phase.name == name)
        .ok_or("give opening, middlegame or endgame")?;
    let mut random = fastrand::Rng::with_seed(arguments.next().map_or(Ok(1), |seed| seed.parse())?);
    let count = arguments.next().map_or(Ok(24), |count| count.parse())?;
    let config = Config { algorithm: Algorithm::Selective, ..Config::default() };
    let mut session = Session::open(&Registry::standard(), &config)?;

    let mut move_counts = Vec::new();
    while move_counts.len() < count {
        let Some(game) = play(&mut session, random.usize(phase.plies.clone()), &mut random)? else {
            continue;
        };
        let (position, board) = (game.position(), game.position().board());
        let (moves, pieces) =
            (game.legal_moves().len(), (board.occupied() ^ board.pawns() ^ board.kings()).count());
        let is_new_count = move_counts.iter().filter(|&&seen| seen == moves).count() <= count / 16;
        if is_new_count && phase.pieces.contains(&pieces) && !position.is_check() {
            move_counts.push(moves);
            println!(
                "{} id \"{name}.{:02}\"; c0 \"{moves} legal moves\";",
                game.fen(),
                move_counts.len()
            );
        }
    }
    Ok(())
}

/// A game of this many plies, unless it ends or becomes uneven first.
fn play(
    session: &mut Session,
    plies: usize,
    random: &mut fastrand::Rng,
) -> Result<Option<Game>, Box<dyn std::error::Error>> {
    let mut game = Game::start();
    session.clear()?;
    for ply in 0..=plies {
        let mut search = |root_moves, depth| {
            let limits = Limits { depth: Some(depth), root_moves, ..Limits::default() };
            session.search(&game, &limits, &Stop::new(), &mut |_| {})
        };
        let best = search(Vec::new(), 8)?;
        let Some(mut choice) =
            best.best_move.filter(|_| best.score.0.abs() <= MOST_UNEVEN && game.ending().is_none())
        else {
            return Ok(None);
        };
        if ply < RANDOM_PLIES {
            let mut others = game.legal_moves();
            random.shuffle(&mut others);
            for other in others {
                if search(vec![other.clone()], 8)?.score + TOLERANCE >= best.score {
                    choice = other;
                    break;
                }
            }
        }
        if ply < plies {
            game.play(&choice)?;
        }
    }
    Ok(Some(game))
}
