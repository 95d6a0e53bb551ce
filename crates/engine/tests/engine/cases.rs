//! Seeded positions with known answers.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fastrand::Rng;
use plyscale_engine::{Algorithm, Config, Eval, Game, Limits, Outcome, Session};
use plyscale_search::perft;

use crate::reference::Reference;
use crate::support::{ask, game, open, serial, to_depth};

pub const MATED: &str = "7k/6Q1/6K1/8/8/8/8/8 b - - 0 1";
pub const STALEMATED: &str = "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1";
pub const ONE_MOVE: &str = "7k/8/8/8/8/8/8/K5R1 b - - 0 1";

/// In each, a rule or a special move decides the score.
const CHOSEN: [&str; 21] = [
    ONE_MOVE,
    MATED,
    STALEMATED,
    "7k/8/6K1/8/8/8/8/R7 w - - 99 80",
    "7k/8/5K2/8/8/8/8/R7 w - - 97 80",
    "7k/8/5K2/8/8/8/8/R7 w - - 98 80",
    "7k/8/5K2/8/8/8/P7/R7 w - - 100 80",
    "8/8/8/8/8/2k5/1p6/K7 w - - 120 90",
    "8/5P1k/8/6K1/8/8/8/8 w - - 0 1",
    "8/k1P5/8/K7/8/8/8/8 w - - 0 1",
    "8/8/8/3k4/3R4/8/8/K7 b - - 0 1",
    "8/8/8/3k4/3R4/8/8/K6N b - - 0 1",
    "8/8/8/4k3/8/8/8/K6B w - - 0 1",
    "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1",
    "5k2/8/8/8/8/8/8/4K2R w K - 0 1",
    "4k3/3p4/8/4P3/8/8/8/4K3 b - - 0 1 | d5",
    "8/2p5/8/KP5r/8/8/8/7k b - - 0 1 | c5",
    // The losing side can step back into the game before the root.
    "7k/8/8/8/8/8/8/KR6 w - - 0 1 | Rb2 Kg8 Rb1",
    // The earlier position came by a double step that no pawn could capture.
    "7k/8/8/8/8/8/P7/KR6 w - - 0 1 | a4 Kg8 Rb2 Kh8 Rb3 Kg8 Rb1",
    // The earlier position is not the same, since it had a castling right.
    "7k/8/8/8/8/8/8/R3K3 w Q - 0 1 | Rb1 Kg8 Ra1",
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
];

pub struct Case {
    pub game: Game,
    pub depth: u8,
    pub score: i32,
    /// Those that reach the score.
    pub best_moves: BTreeSet<String>,
}

/// Answered by the reference minimax.
pub static SHALLOW: LazyLock<Vec<(Case, Reference)>> = LazyLock::new(|| {
    let random = &mut Rng::with_seed(1);
    let mut games: Vec<_> = CHOSEN.iter().map(|text| game(text)).collect();
    games.extend((0..60).map(|_| ending(random)));
    games.extend((0..20).map(|_| wander(Game::start(), random.usize(..160), random)));
    games.into_iter().map(|game| by_reference(game, 12_000, Eval::Heatmap)).collect()
});

/// Deep enough for tables to be used and nodes to be split, and answered by the serial minimax.
pub static DEEP: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let (random, minimax) = (&mut Rng::with_seed(2), &mut open(&serial(Algorithm::Minimax)));
    let games = std::iter::repeat_with(|| ending(random));
    let sized = games.map(|game| (deepest(&game, 1_500_000), game));
    let light =
        sized.filter(|(depth, game)| (5..=8).contains(depth) && !game.legal_moves().is_empty());
    light.take(40).map(|(depth, game)| by_search(minimax, game, depth)).collect()
});

pub fn by_reference(game: Game, leaves: u64, eval: Eval) -> (Case, Reference) {
    let depth = deepest(&game, leaves);
    let reference = Reference::search(&game, depth, eval);
    let best = reference.moves.iter().filter(|(_, worth)| **worth == reference.score);
    let best_moves = best.map(|(text, _)| text.clone()).collect();
    (Case { game, depth, score: reference.score, best_moves }, reference)
}

pub fn by_search(session: &mut Session, game: Game, depth: u8) -> Case {
    let worth = |text: String| {
        let limits = Limits { root_moves: vec![text.clone()], ..to_depth(depth) };
        (ask(session, &game, &limits).score.0, text)
    };
    let moves: Vec<_> = game.legal_moves().into_iter().map(worth).collect();
    let score = moves.iter().map(|(worth, _)| *worth).max().unwrap();
    let best_moves = moves.into_iter().filter(|(worth, _)| *worth == score).map(|(_, text)| text);
    Case { depth, score, best_moves: best_moves.collect(), game }
}

/// The greatest depth with no more than this many leaves.
fn deepest(game: &Game, leaves: u64) -> u8 {
    let board = game.boards().pop().unwrap();
    (2..=9).take_while(|&depth| perft(&board, depth) <= leaves).last().unwrap_or(1)
}

/// A few men on random squares, often with a clock near 100, and then some moves.
fn ending(random: &mut Rng) -> Game {
    loop {
        let mut squares = ['1'; 64];
        let men: Vec<_> = (0..random.usize(1..=5))
            .map(|_| b"PPPpppNnBbRrQq"[random.usize(..14)].into())
            .collect();
        // Pawns that start together can be taken en passant, and kings near an edge can be mated.
        let width = random.usize(3..=8);
        for man in men.into_iter().chain(['K', 'k']) {
            squares[8 * random.usize(..8) + random.usize(..width)] = man;
        }
        let ranks: Vec<_> = squares.chunks(8).map(String::from_iter).collect();
        let mut placement = ranks.join("/");
        for empty in (2..=8).rev() {
            placement = placement.replace(&"1".repeat(empty), &empty.to_string());
        }
        let clock = if random.u8(..3) == 0 { random.u8(88..=99) } else { 0 };
        let mover = if random.bool() { 'w' } else { 'b' };
        let fen = format!("{placement} {mover} - - {clock} 70");
        // The reference builds its leaves without the leniency that reading a FEN has.
        if let Ok(game) = Game::from_fen(&fen)
            && fen.parse::<plyscale_search::cozy_chess::Board>().is_ok()
        {
            return wander(game, random.usize(..7), random);
        }
    }
}

fn wander(mut game: Game, plies: usize, random: &mut Rng) -> Game {
    for _ in 0..plies {
        let Some(text) = random.choice(game.legal_moves()) else { break };
        game.play(&text).unwrap();
    }
    game
}

impl Case {
    /// Searches it, and asserts the score, a move that reaches it, and a legal line of play.
    pub fn verify(&self, session: &mut Session, config: &Config) -> Outcome {
        let (game, depth) = (&self.game, self.depth);
        let outcome = ask(session, game, &to_depth(depth));
        let what = || {
            format!(
                "depth {depth} of {} | {}\n{config:?}",
                game.start_fen(),
                game.uci_moves().join(" ")
            )
        };
        assert_eq!((outcome.score.0, outcome.depth), (self.score, depth), "{}", what());
        let reaches = outcome
            .best_move
            .as_ref()
            .map_or(self.best_moves.is_empty(), |text| self.best_moves.contains(text));
        assert!(reaches, "{:?} is not in {:?}: {}", outcome.best_move, self.best_moves, what());
        assert_eq!(game.san_line(&outcome.pv).len(), outcome.pv.len(), "{}", what());
        outcome
    }
}

/// Every `step`th shallow and deep case, starting further on with each `turn`.
pub fn sample(turn: usize, step: usize) -> impl Iterator<Item = &'static Case> {
    SHALLOW.iter().map(|(case, _)| case).chain(DEEP.iter()).skip(turn % step).step_by(step)
}
