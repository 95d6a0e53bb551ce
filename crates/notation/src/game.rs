//! A start position and the moves played since.

use serde::{Deserialize, Serialize};
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position};

use crate::board::to_board;
use crate::fen::{read_position, write_position};
use crate::{Ending, FenError, MoveError, Repair, read_move, uci_text};

/// A legal start position and the legal moves played since.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(into = "Transcript", try_from = "Transcript")]
pub struct Game {
    start: Chess,
    moves: Vec<Move>,
    current: Chess,
}

impl Game {
    /// The usual start position.
    pub fn start() -> Self {
        Self::default()
    }

    /// Reads a FEN, with or without its counters, dropping what [`Repair`] describes.
    pub fn from_fen(fen: &str) -> Result<Self, FenError> {
        Self::from_fen_with_repairs(fen).map(|(game, _)| game)
    }

    /// As [`Game::from_fen`], and says what was dropped so that the user can be warned.
    pub fn from_fen_with_repairs(fen: &str) -> Result<(Self, Vec<Repair>), FenError> {
        let (start, repairs) = read_position(fen)?;
        Ok((Self { current: start.clone(), start, moves: Vec::new() }, repairs))
    }

    /// Plays a move written in SAN, long algebraic or UCI. After an error the game is unchanged.
    pub fn play(&mut self, text: &str) -> Result<(), MoveError> {
        let chosen = read_move(&self.current, text)?;
        self.current.play_unchecked(chosen);
        self.moves.push(chosen);
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        self.current = self.positions().last()?;
        Some(undone)
    }

    /// The position now.
    pub fn position(&self) -> &Chess {
        &self.current
    }

    /// The position now, as FEN.
    pub fn fen(&self) -> String {
        write_position(&self.current)
    }

    /// The position before the first move, as FEN.
    pub fn start_fen(&self) -> String {
        write_position(&self.start)
    }

    /// The moves played, as UCI text.
    pub fn uci_moves(&self) -> Vec<String> {
        self.moves.iter().copied().map(uci_text).collect()
    }

    /// The moves that can be played now, as UCI text.
    pub fn legal_moves(&self) -> Vec<String> {
        self.current.legal_moves().into_iter().map(uci_text).collect()
    }

    /// Every position from the start to the current one, as the search's boards.
    pub fn boards(&self) -> Vec<cozy_chess::Board> {
        let build = |position| to_board(&position).expect("a checked position has a board");
        self.positions().map(build).collect()
    }

    /// A line of play from the current position in SAN, as far as its moves are legal.
    pub fn san_line(&self, line: &[impl AsRef<str>]) -> Vec<String> {
        let mut position = self.current.clone();
        line.iter()
            .map_while(|text| {
                let next = read_move(&position, text.as_ref()).ok()?;
                Some(SanPlus::from_move_and_play_unchecked(&mut position, next).to_string())
            })
            .collect()
    }

    /// How the rules end the game here, if they do.
    pub fn ending(&self) -> Option<Ending> {
        let now = &self.current;
        if now.is_checkmate() {
            Some(Ending::Checkmate { winner: !now.turn() })
        } else if now.is_stalemate() {
            Some(Ending::Stalemate)
        } else if now.is_insufficient_material() {
            Some(Ending::InsufficientMaterial)
        } else if now.halfmoves() >= 100 {
            Some(Ending::FiftyMoves)
        } else {
            (self.occurrences(now) >= 3).then_some(Ending::Repetition)
        }
    }

    /// How often `position` has stood on the board, counting the current one.
    pub(crate) fn occurrences(&self, position: &Chess) -> usize {
        self.positions().filter(|earlier| earlier == position).count()
    }

    /// The game before its first move.
    pub(crate) fn rewound(&self) -> Self {
        Self { start: self.start.clone(), moves: Vec::new(), current: self.start.clone() }
    }

    fn positions(&self) -> impl Iterator<Item = Chess> {
        let mut moves = self.moves.iter();
        std::iter::successors(Some(self.start.clone()), move |position| {
            let mut next = position.clone();
            next.play_unchecked(*moves.next()?);
            Some(next)
        })
    }
}

/// A game as it is serialised, checked again when it is read back.
#[derive(Serialize, Deserialize)]
struct Transcript {
    fen: String,
    moves: Vec<String>,
}

impl From<Game> for Transcript {
    fn from(game: Game) -> Self {
        Self { fen: game.start_fen(), moves: game.uci_moves() }
    }
}

impl TryFrom<Transcript> for Game {
    type Error = Box<dyn std::error::Error>;

    fn try_from(transcript: Transcript) -> Result<Self, Self::Error> {
        let mut game = Self::from_fen(&transcript.fen)?;
        transcript.moves.iter().try_for_each(|text| game.play(text))?;
        Ok(game)
    }
}
