//! Generates the built-in suites by self-play.
//!
//! `cargo run --release -p plyscale-engine --example positions -- middlegame [SEED [COUNT]]`

mod tactics;

use plyscale_engine::{Algorithm, Config, Eval, Game, Limits, Registry, Session, Stop};
use shakmaty::Position;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

const PLAYING_DEPTH: u8 = 8;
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

fn main() -> Fallible<()> {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().unwrap_or_default();
    let mut random = fastrand::Rng::with_seed(arguments.next().map_or(Ok(1), |seed| seed.parse())?);
    let count = arguments.next().map(|count| count.parse()).transpose()?;
    // The tactics clear the table before every search, so it is small.
    let options = [("hash".into(), "4".into())].into();
    let config = Config {
        algorithm: Algorithm::Selective,
        eval: Some(Eval::Heatmap),
        options,
        ..Config::default()
    };
    let session = &mut Session::open(&Registry::standard(), &config)?;
    match PHASES.iter().find(|phase| phase.name == name) {
        Some(phase) => generate(phase, session, &mut random, count.unwrap_or(24)),
        None if name == "tactics" => tactics::generate(session, &mut random, count.unwrap_or(100)),
        None => Err("give opening, middlegame, endgame or tactics".into()),
    }
}

fn generate(
    phase: &Phase,
    session: &mut Session,
    random: &mut fastrand::Rng,
    count: usize,
) -> Fallible<()> {
    let name = phase.name;
    let mut move_counts = Vec::new();
    while move_counts.len() < count {
        let Some(game) = play(session, random.usize(phase.plies.clone()), PLAYING_DEPTH, random)?
        else {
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
    depth: u8,
    random: &mut fastrand::Rng,
) -> Fallible<Option<Game>> {
    let mut game = Game::start();
    session.clear()?;
    for ply in 0..=plies {
        let mut search = |root_moves| {
            let limits = Limits { depth: Some(depth), root_moves, ..Limits::default() };
            session.search(&game, &limits, &Stop::new(), &mut |_| {})
        };
        let best = search(Vec::new())?;
        let Some(mut choice) =
            best.best_move.filter(|_| best.score.0.abs() <= MOST_UNEVEN && game.ending().is_none())
        else {
            return Ok(None);
        };
        if ply < RANDOM_PLIES {
            let mut others = game.legal_moves();
            random.shuffle(&mut others);
            for other in others {
                if search(vec![other.clone()])?.score + TOLERANCE >= best.score {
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
