//! Reading a position from FEN.

use std::fmt;

use shakmaty::fen::{Fen, ParseFenError};
use shakmaty::{
    Bitboard, Castles, CastlingMode, Chess, Color, EnPassantMode, PositionError,
    PositionErrorKinds, Setup, Square,
};

use crate::board::to_board;

/// Why some text is not a position.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FenError {
    #[error("a FEN needs at least the board and the side to move")]
    TooShort,
    #[error("the board is not eight ranks of eight squares, written with PNBRQK, pnbrqk and 1-8")]
    Board,
    #[error("{0}")]
    Syntax(ParseFenError),
    #[error("{0}")]
    Illegal(String),
    #[error("the castling rights are those of Chess960, which plyscale does not play")]
    Chess960,
}

/// Something in a FEN that its own board rules out, and that was therefore dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    CastlingRight,
    EnPassant(Square),
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CastlingRight => {
                write!(f, "dropped a castling right: the king or the rook is not on its square")
            }
            Self::EnPassant(square) => {
                write!(f, "dropped the en passant square {square}: no pawn can just have passed it")
            }
        }
    }
}

pub(crate) fn read_position(fen: &str) -> Result<(Chess, Vec<Repair>), FenError> {
    let mut fields = fen.split_whitespace();
    let (Some(_board), Some(_turn)) = (fields.next(), fields.next()) else {
        return Err(FenError::TooShort);
    };
    let names_rook_files =
        fields.next().is_some_and(|rights| rights.chars().any(|c| !"KQkq-".contains(c)));
    let setup = match fen.trim().replace('\t', " ").parse::<Fen>() {
        Ok(fen) => fen.into_setup(),
        Err(ParseFenError::InvalidBoard | ParseFenError::InvalidPocket) => Err(FenError::Board)?,
        Err(error) => Err(FenError::Syntax(error))?,
    };
    if setup.pockets.is_some() {
        return Err(FenError::Board);
    }

    let checked = setup.clone().position::<Chess>(CastlingMode::Standard);
    let faults = checked.as_ref().map_or_else(PositionError::kinds, |_| Default::default());
    let mut repairs = Vec::new();
    if faults.contains(PositionErrorKinds::INVALID_CASTLING_RIGHTS) {
        if is_chess960(&setup, names_rook_files) {
            return Err(FenError::Chess960);
        }
        repairs.push(Repair::CastlingRight);
    }
    if faults.contains(PositionErrorKinds::INVALID_EP_SQUARE) {
        repairs.extend(setup.ep_square.map(Repair::EnPassant));
    }
    let position = checked
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|error| FenError::Illegal(explain(&error)))?;
    if faults.contains(PositionErrorKinds::IMPOSSIBLE_CHECK) && to_board(&position).is_err() {
        let cause = "illegal position: the check and the en passant square contradict each other";
        return Err(FenError::Illegal(cause.into()));
    }
    Ok((position, repairs))
}

pub(crate) fn write_position(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}

/// Tells Chess960 rights from stale ones. Plain `KQkq` can mean either, but only in Chess960 do
/// both sides keep rights with their kings and rooks on the same unusual files.
fn is_chess960(setup: &Setup, names_rook_files: bool) -> bool {
    if names_rook_files {
        return true;
    }
    let files_of = |color: Color| {
        let squares = (setup.castling_rights | setup.board.kings()) & color.backrank();
        color.fold_wb(squares, squares.flip_vertical())
    };
    let (white, black): (Bitboard, Bitboard) = (files_of(Color::White), files_of(Color::Black));
    Castles::from_setup(setup, CastlingMode::Chess960).is_ok()
        && white.count().min(black.count()) >= 2
        && (white.is_subset(black) || black.is_subset(white))
}

fn explain(error: &PositionError<Chess>) -> String {
    error.to_string().replace("opposite check", "the side that has just moved is in check")
}
