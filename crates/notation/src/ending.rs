//! The ways in which the rules end a game.

use std::fmt;

use shakmaty::Color;

/// Why a game is over. Draws that a player could claim are taken as claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Checkmate { winner: Color },
    Resignation { winner: Color },
    Stalemate,
    InsufficientMaterial,
    FiftyMoves,
    Repetition,
}

impl Ending {
    /// The result as PGN writes it.
    pub fn result(self) -> &'static str {
        match self {
            Self::Checkmate { winner } | Self::Resignation { winner } => {
                winner.fold_wb("1-0", "0-1")
            }
            _ => "1/2-1/2",
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Checkmate { winner } => winner.fold_wb("White mates", "Black mates"),
            Self::Resignation { winner } => winner.fold_wb("Black resigns", "White resigns"),
            Self::Stalemate => "Draw by stalemate",
            Self::InsufficientMaterial => "Draw by insufficient material",
            Self::FiftyMoves => "Draw by the fifty-move rule",
            Self::Repetition => "Draw by threefold repetition",
        })
    }
}
