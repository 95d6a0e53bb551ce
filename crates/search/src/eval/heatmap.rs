//! The `heatmap` evaluator: material and piece-square tables, tapered by the material left.

use cozy_chess::{Board, Color, Piece, Square};

use crate::Score;

/// The phase of the starting material. A bare board has phase 0.
const OPENING: i32 = 24;
const PHASE_OF: [i32; Piece::NUM] = [0, 1, 1, 2, 4, 0];

type BySquare<T> = [[[T; Square::NUM]; Piece::NUM]; Color::NUM];

/// Middlegame and endgame centipawns for a white man.
const WORTH: [[[i32; Square::NUM]; 2]; Piece::NUM] = include!("../../weights/heatmap.in");
/// The endgame value in the high half and the middlegame value in the low, so one addition does both.
static PACKED: BySquare<i32> = packed_table();
/// Values already tapered for each phase and not yet divided by [`OPENING`].
static TAPERED: [BySquare<i16>; OPENING as usize + 1] = tapered_tables();

/// The sum over all pieces, from one side's point of view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    packed: i32,
    phase: i32,
}

impl Tally {
    /// The most that a man may be worth, for its tapered value to fit 16 bits.
    pub const GREATEST_WORTH: i32 = i16::MAX as i32 / OPENING;

    /// How much the middlegame tables count with so many of each man on the board, from 0 to 1.
    pub fn middlegame_share(men: [u32; Piece::NUM]) -> f32 {
        let phase: i32 = men.iter().zip(PHASE_OF).map(|(&count, each)| count as i32 * each).sum();
        phase.min(OPENING) as f32 / OPENING as f32
    }

    /// From scratch, for the side to move.
    pub(crate) fn of(board: &Board) -> Tally {
        let mut tally = Tally { packed: 0, phase: 0 };
        for color in [!board.side_to_move(), board.side_to_move()] {
            tally = tally.for_opponent();
            for piece in Piece::ALL {
                for square in board.colored_pieces(color, piece) {
                    tally = tally.with_ours(color, piece, square);
                }
            }
        }
        tally
    }

    #[inline(always)]
    pub(crate) fn with_ours(self, color: Color, piece: Piece, square: Square) -> Tally {
        self.changed(color, piece, square, 1, 1)
    }

    #[inline(always)]
    pub(crate) fn without_ours(self, color: Color, piece: Piece, square: Square) -> Tally {
        self.changed(color, piece, square, -1, -1)
    }

    #[inline(always)]
    pub(crate) fn without_theirs(self, color: Color, piece: Piece, square: Square) -> Tally {
        self.changed(color, piece, square, 1, -1)
    }

    #[inline(always)]
    fn changed(self, color: Color, piece: Piece, square: Square, gain: i32, count: i32) -> Tally {
        Tally {
            packed: self.packed + gain * PACKED[color as usize][piece as usize][square as usize],
            phase: self.phase + count * PHASE_OF[piece as usize],
        }
    }

    #[inline(always)]
    pub(crate) fn for_opponent(self) -> Tally {
        Tally { packed: -self.packed, ..self }
    }

    #[inline(always)]
    pub(crate) fn score(self) -> Score {
        Self::round(self.fine())
    }

    /// The score before its last division. Fine values rank as their scores do.
    #[inline(always)]
    pub(crate) fn fine(self) -> i32 {
        taper(self.packed, self.tapering_phase())
    }

    #[inline(always)]
    pub(crate) fn round(fine: i32) -> Score {
        Score(fine / OPENING)
    }

    /// The least fine value that rounds to `score` or more.
    #[inline(always)]
    pub(crate) fn least_fine(score: Score) -> i32 {
        if score.0 > 0 { score.0 * OPENING } else { (score.0 - 1) * OPENING + 1 }
    }

    /// The fine value of a piece on each square, for moves that leave the material as it is.
    #[inline(always)]
    pub(crate) fn fine_squares(self, color: Color) -> &'static [[i16; Square::NUM]; Piece::NUM] {
        &TAPERED[self.tapering_phase() as usize][color as usize]
    }

    #[inline(always)]
    pub(crate) fn has_at_most_one_minor(self) -> bool {
        self.phase <= PHASE_OF[Piece::Bishop as usize]
    }

    /// Promotions can put more than the starting material on the board.
    #[inline(always)]
    fn tapering_phase(self) -> i32 {
        (self.phase as u32).min(OPENING as u32) as i32
    }
}

#[inline(always)]
const fn taper(packed: i32, phase: i32) -> i32 {
    let (middlegame, endgame) = (packed as i16 as i32, (packed + 0x8000) >> 16);
    middlegame * phase + endgame * (OPENING - phase)
}

const fn packed_table() -> BySquare<i32> {
    let mut table = [[[0; Square::NUM]; Piece::NUM]; Color::NUM];
    let mut index = 0;
    while index < Piece::NUM * Square::NUM {
        let (piece, square) = (index / Square::NUM, index % Square::NUM);
        let packed = (WORTH[piece][1][square] << 16) + WORTH[piece][0][square];
        table[Color::White as usize][piece][square] = packed;
        table[Color::Black as usize][piece][Square::ALL[square].flip_rank() as usize] = packed;
        index += 1;
    }
    table
}

const fn tapered_tables() -> [BySquare<i16>; OPENING as usize + 1] {
    let packed = packed_table();
    let packed = packed.as_flattened().as_flattened();
    let mut tables = [[[[0; Square::NUM]; Piece::NUM]; Color::NUM]; OPENING as usize + 1];
    let cells = tables.as_flattened_mut().as_flattened_mut().as_flattened_mut();
    let mut index = 0;
    while index < cells.len() {
        let fine = taper(packed[index % packed.len()], (index / packed.len()) as i32);
        assert!(fine == fine as i16 as i32);
        cells[index] = fine as i16;
        index += 1;
    }
    tables
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn least_fine_is_the_threshold_of_rounding() {
        for score in (-3..=3).map(Score) {
            assert_eq!(Tally::round(Tally::least_fine(score)), score);
            assert_eq!(Tally::round(Tally::least_fine(score) - 1), score - 1);
        }
    }

    #[test]
    fn the_colours_mirror_each_other() {
        let score = |fen: &str| Tally::of(&fen.parse().unwrap()).score();
        let white_a_knight_up = score("6k1/5ppp/8/8/3N4/8/5PP1/6K1 w - - 0 1");
        assert!(white_a_knight_up > Score(150));
        assert_eq!(white_a_knight_up, score("6k1/5pp1/8/3n4/8/8/5PPP/6K1 b - - 0 1"));
        assert_eq!(white_a_knight_up, -score("6k1/5ppp/8/8/3N4/8/5PP1/6K1 b - - 0 1"));
    }
}
