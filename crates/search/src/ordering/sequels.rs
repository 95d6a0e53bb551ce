//! What only `selective` learns: how quiet moves fare after the two moves before them, and how far
//! off the evaluator is with given pawns.

use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use cozy_chess::{Piece, Square};

use crate::{Depth, Memory, Position};

/// A man and the square it went to.
pub(crate) type Arrival = u16;
const ARRIVALS: usize = Piece::NUM * Square::NUM;
/// No pawn arrives on a1.
pub(crate) const NO_ARRIVAL: Arrival = 0;

const PAWN_KEY_BITS: u32 = 13;
/// Corrections are kept in these parts of a centipawn.
const GRAIN: i32 = 64;
const GREATEST_ERROR: i32 = 120;

pub(crate) type Row = [AtomicI16; ARRIVALS];

#[inline(always)]
pub(crate) fn arrival(piece: Piece, to: Square) -> Arrival {
    piece as u16 * Square::NUM as u16 + to as u16
}

#[derive(Default)]
pub(crate) struct Sequels {
    /// After the opponent's last move, and then after the mover's own.
    rows: Box<[Row]>,
    corrections: Box<[AtomicI16]>,
}

impl Sequels {
    pub fn new() -> Sequels {
        Sequels {
            rows: (0..2 * ARRIVALS).map(|_| [const { AtomicI16::new(0) }; _]).collect(),
            corrections: (0..2 << PAWN_KEY_BITS).map(|_| AtomicI16::new(0)).collect(),
        }
    }

    /// The scores of moves that follow these two, the latest first.
    #[inline(always)]
    pub fn after(&self, earlier: [Arrival; 2]) -> [&Row; 2] {
        places(earlier).map(|place| &self.rows[place])
    }

    /// Where one man's scores lie in each of those rows, as a history of `before` bytes goes on.
    pub fn addresses(earlier: [Arrival; 2], piece: Piece, before: usize) -> [Memory; 2] {
        let within = usize::from(arrival(piece, Square::A1)) * size_of::<AtomicI16>();
        places(earlier).map(|place| Memory::History(before + place * size_of::<Row>() + within))
    }

    /// Centipawns by which searches have exceeded the evaluation with these pawns and this mover.
    #[inline(always)]
    pub fn correction(&self, position: &Position) -> i32 {
        i32::from(self.correction_cell(position).load(Relaxed)) / GRAIN
    }

    /// Takes in that a search came out `error` above the corrected evaluation.
    #[inline(always)]
    pub fn correct(&self, position: &Position, error: i32, depth: Depth) {
        let cell = self.correction_cell(position);
        let old = i32::from(cell.load(Relaxed));
        let target = (old + error * GRAIN).clamp(-GREATEST_ERROR * GRAIN, GREATEST_ERROR * GRAIN);
        cell.store((old + (target - old) * (depth.0 + 1).min(12) / 192) as i16, Relaxed);
    }

    #[inline(always)]
    fn correction_cell(&self, position: &Position) -> &AtomicI16 {
        let board = position.board();
        let (pawns, mover) = (board.pieces(Piece::Pawn), board.side_to_move());
        let own = (pawns & board.colors(mover)).0;
        let key = (own.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ pawns.0)
            .wrapping_mul(0xbf58_476d_1ce4_e5b9);
        &self.corrections[(key >> (64 - PAWN_KEY_BITS)) as usize * 2 + mover as usize]
    }
}

#[inline(always)]
fn places([last, own]: [Arrival; 2]) -> [usize; 2] {
    [usize::from(last), ARRIVALS + usize::from(own)]
}
