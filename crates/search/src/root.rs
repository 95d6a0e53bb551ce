//! The position to search, with as much of its past as the rules need.

use cozy_chess::Board;
use cozy_chess::util::{display_uci_move, parse_uci_move};

use crate::{Move, Position};

#[derive(Clone, Debug)]
pub struct Root {
    pub(crate) position: Position,
    /// Repetition keys since the last capture or pawn move, the latest first, without the root.
    pub(crate) earlier: Vec<u64>,
    /// The only moves to consider. Empty allows all.
    allowed: Vec<Move>,
}

impl Root {
    /// `game` holds each position from the first known one to the root, and is not empty.
    pub fn new(game: &[Board]) -> Root {
        let (root, before) = game.split_last().expect("a game has a position");
        let reversible = before.iter().rev().take(root.halfmove_clock().into());
        Root {
            position: Position::new(root.clone()),
            earlier: reversible
                .map(|board| Position::new(board.clone()).repetition_key())
                .collect(),
            allowed: Vec::new(),
        }
    }

    /// Considers only these moves, given in UCI text. Illegal ones are ignored.
    pub fn restricted_to(mut self, moves: &[String]) -> Root {
        let board = self.position.board();
        let parsed = moves.iter().filter_map(|text| parse_uci_move(board, text).ok());
        self.allowed = parsed.filter(|&mv| board.is_legal(mv)).map(Into::into).collect();
        self
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn allows(&self, mv: Move) -> bool {
        self.allowed.is_empty() || self.allowed.contains(&mv)
    }

    /// A line of play from the root in UCI text, where a pass is `0000`.
    pub fn spell(&self, line: impl IntoIterator<Item = impl Into<Option<Move>>>) -> Vec<String> {
        let mut position = self.position.clone();
        let spell_and_play = |step: Option<Move>| match step {
            Some(mv) => {
                let text = display_uci_move(position.board(), mv.into()).to_string();
                position.play(mv);
                text
            }
            None => {
                position.pass();
                "0000".to_owned()
            }
        };
        line.into_iter().map(Into::into).map(spell_and_play).collect()
    }
}
