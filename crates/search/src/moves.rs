//! A move in 16 bits, and a line of them.

use std::fmt;
use std::num::NonZeroU16;

use arrayvec::ArrayVec;
use cozy_chess::{Piece, Square};
use serde::{Deserialize, Serialize};

use crate::Ply;

/// A move. As in cozy-chess, castling is the king taking its own rook.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move(NonZeroU16);

/// Moves played one after another.
pub type Line = ArrayVec<Move, { Ply::LIMIT }>;

impl Move {
    /// Set in every move, so that `Option<Move>` is 16 bits too.
    const PRESENT: NonZeroU16 = NonZeroU16::new(1 << 15).unwrap();

    #[inline(always)]
    pub fn new(from: Square, to: Square, promotion: Option<Piece>) -> Move {
        let promotion = promotion.map_or(0, |piece| piece as u16);
        Self::from_bits(from as u16 | (to as u16) << 6 | promotion << 12)
    }

    #[inline(always)]
    pub fn from(self) -> Square {
        Square::index(self.bits() as usize & 63)
    }

    #[inline(always)]
    pub fn to(self) -> Square {
        Square::index(self.bits() as usize >> 6 & 63)
    }

    #[inline(always)]
    pub fn promotion(self) -> Option<Piece> {
        Piece::try_index(self.bits() as usize >> 12 & 7).filter(|&piece| piece != Piece::Pawn)
    }

    /// The move as a number, which is never 0.
    #[inline(always)]
    pub fn bits(self) -> u16 {
        self.0.get()
    }

    #[inline(always)]
    pub fn from_bits(bits: u16) -> Move {
        Move(Self::PRESENT | bits)
    }

    #[inline(always)]
    pub(crate) fn pack(mv: Option<Move>) -> u16 {
        mv.map_or(0, Move::bits)
    }

    #[inline(always)]
    pub(crate) fn unpack(bits: u16) -> Option<Move> {
        NonZeroU16::new(bits).map(Move)
    }
}

impl From<Move> for cozy_chess::Move {
    #[inline(always)]
    fn from(mv: Move) -> Self {
        Self { from: mv.from(), to: mv.to(), promotion: mv.promotion() }
    }
}

impl From<cozy_chess::Move> for Move {
    fn from(mv: cozy_chess::Move) -> Self {
        Self::new(mv.from, mv.to, mv.promotion)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", cozy_chess::Move::from(*self))
    }
}
