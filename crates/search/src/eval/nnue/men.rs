//! Where the men stand, and which of the network's inputs that turns on.

use cozy_chess::{BitBoard, Board, Color, Piece, Square};

/// Ours and theirs, six kinds of man, 64 squares.
pub const INPUTS: usize = Color::NUM * Piece::NUM * Square::NUM;
pub const OUTPUTS: usize = 4;

/// Four bits for each square, in a plane each: the kind of man counted from 1, then whether it is black.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Men([u64; 4]);

impl Men {
    #[inline(always)]
    pub fn of(board: &Board) -> Men {
        let [pawns, knights, bishops, rooks, queens, kings] =
            Piece::ALL.map(|piece| board.pieces(piece).0);
        let black = board.colors(Color::Black).0;
        Men([pawns | bishops | queens, knights | bishops | kings, rooks | queens | kings, black])
    }

    #[inline(always)]
    pub fn occupied(self) -> BitBoard {
        BitBoard(self.0[0] | self.0[1] | self.0[2])
    }

    #[inline(always)]
    pub fn squares(self, color: Color, piece: Piece) -> BitBoard {
        let code = (color as usize) << 3 | (piece as usize + 1);
        let matching = |bit: usize| if code >> bit & 1 == 1 { self.0[bit] } else { !self.0[bit] };
        BitBoard(matching(0) & matching(1) & matching(2) & matching(3))
    }

    /// The squares of the men that `other` doesn't have in the same place.
    #[inline(always)]
    pub(super) fn missing_from(self, other: Men) -> BitBoard {
        let changed = self.0.iter().zip(other.0).fold(0, |all, (own, other)| all | own ^ other);
        self.occupied() & BitBoard(changed)
    }

    /// What to XOR a square with so that `view` plays up the board with its king on the queen's side.
    #[inline(always)]
    pub(super) fn orientation(self, view: Color) -> usize {
        const KINGS_SIDE: u64 = 0xf0f0_f0f0_f0f0_f0f0;
        let own = if view == Color::Black { self.0[3] } else { !self.0[3] };
        let mirrored = self.0[1] & self.0[2] & own & KINGS_SIDE != 0;
        view as usize * 56 + usize::from(mirrored) * 7
    }

    #[inline(always)]
    pub(super) fn input(self, square: Square, view: Color, orientation: usize) -> usize {
        let [low, middle, high, black] = self.0.map(|plane| (plane >> square as u32 & 1) as usize);
        let man = (black ^ view as usize) * Piece::NUM + (low | middle << 1 | high << 2) - 1;
        man * Square::NUM + (square as usize ^ orientation)
    }

    /// The inputs that are on in one side's view.
    #[inline(always)]
    pub fn inputs(self, view: Color) -> impl Iterator<Item = usize> {
        let orientation = self.orientation(view);
        self.occupied().into_iter().map(move |square| self.input(square, view, orientation))
    }

    /// Which output layer scores it.
    #[inline(always)]
    pub fn output(self) -> usize {
        (self.occupied().len() as usize - 1) / 8 % OUTPUTS
    }
}
