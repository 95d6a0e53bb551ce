//! A board together with its running heatmap evaluation.

use cozy_chess::{BitBoard, Board, File, Piece, PieceMoves, Rank, Square};

use crate::eval::Tally;
use crate::{Move, MoveList, Score};

/// A legal position.
#[derive(Clone, Debug)]
pub struct Position {
    board: Board,
    tally: Tally,
}

impl Position {
    pub fn new(board: Board) -> Position {
        Position { tally: Tally::of(&board), board }
    }

    #[inline(always)]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The `heatmap` evaluation, for the side to move.
    #[inline(always)]
    pub fn heatmap(&self) -> Score {
        self.tally.score()
    }

    #[inline(always)]
    pub(crate) fn tally(&self) -> Tally {
        self.tally
    }

    /// Plays a legal move.
    #[inline(always)]
    pub fn play(&mut self, mv: Move) {
        self.tally = self.tally_after(self.piece_at(mv.from()), mv).for_opponent();
        self.board.play_unchecked(mv.into());
    }

    /// Hands the move to the opponent. The mover must not be in check.
    pub(crate) fn pass(&mut self) {
        self.board = self.board.null_move().expect("a side in check cannot pass");
        // No position before a pass counts as repeated after it.
        self.board.set_halfmove_clock(0);
        self.tally = self.tally.for_opponent();
    }

    /// The tally for the mover after `piece` makes the move, without making it.
    #[inline(always)]
    pub(crate) fn tally_after(&self, piece: Piece, mv: Move) -> Tally {
        let (us, from, to) = (self.board.side_to_move(), mv.from(), mv.to());
        let lifted = self.tally.without_ours(us, piece, from);
        if self.board.colors(us).has(to) {
            let (king, rook) = if from < to { (File::G, File::F) } else { (File::C, File::D) };
            return lifted
                .without_ours(us, Piece::Rook, to)
                .with_ours(us, Piece::King, Square::new(king, to.rank()))
                .with_ours(us, Piece::Rook, Square::new(rook, to.rank()));
        }
        let landed = lifted.with_ours(us, mv.promotion().unwrap_or(piece), to);
        if self.board.colors(!us).has(to) {
            landed.without_theirs(!us, self.piece_at(to), to)
        } else if piece == Piece::Pawn && from.file() != to.file() {
            landed.without_theirs(!us, Piece::Pawn, Square::new(to.file(), from.rank()))
        } else {
            landed
        }
    }

    /// The piece on a square, or a pawn if it is empty. Unlike `Board::piece_on` it has no branch.
    #[inline(always)]
    pub(crate) fn piece_at(&self, square: Square) -> Piece {
        use Piece::{Bishop, King, Knight, Queen, Rook};
        let on = |piece| self.board.pieces(piece);
        let bit = |set: BitBoard| (set.0 >> square as u32 & 1) as usize;
        let index = bit(on(Knight) | on(Rook) | on(King))
            | bit(on(Bishop) | on(Rook)) << 1
            | bit(on(Queen) | on(King)) << 2;
        Piece::index(index.min(King as usize))
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        !self.board.checkers().is_empty()
    }

    /// The squares where a move by `piece` captures or promotes.
    #[inline(always)]
    pub(crate) fn noisy_targets(&self, piece: Piece) -> BitBoard {
        let us = self.board.side_to_move();
        let enemies = self.board.colors(!us);
        if piece != Piece::Pawn {
            return enemies;
        }
        let en_passant = self.board.en_passant().map_or(BitBoard::EMPTY, |file| {
            Square::new(file, Rank::Sixth.relative_to(us)).bitboard()
        });
        enemies | en_passant | LAST_RANKS
    }

    /// Whether a legal move neither captures nor promotes.
    #[inline(always)]
    pub fn is_quiet(&self, mv: Move) -> bool {
        !self.noisy_targets(self.piece_at(mv.from())).has(mv.to())
    }

    #[inline(always)]
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.board.generate_moves(|set| {
            any_move(&set, set.to, |mv| {
                moves.push(mv);
                false
            })
        });
        moves
    }

    pub(crate) fn has_moves(&self) -> bool {
        self.board.generate_moves(|_| true)
    }

    /// Bare kings, or one minor piece between them.
    #[inline(always)]
    pub(crate) fn lacks_mating_material(&self) -> bool {
        self.tally.has_at_most_one_minor() && self.board.pieces(Piece::Pawn).is_empty()
    }

    /// How many men the mover has besides king and pawns.
    pub(crate) fn movers_pieces(&self) -> u32 {
        let board = &self.board;
        let plain = board.pieces(Piece::Pawn) | board.pieces(Piece::King);
        (board.colors(board.side_to_move()) - plain).len()
    }

    /// A key that is equal for positions that the repetition rule treats as the same.
    #[inline(always)]
    pub(crate) fn repetition_key(&self) -> u64 {
        // cozy-chess hashes an en passant square even where no pawn can use it.
        if self.board.en_passant().is_none() || self.can_capture_en_passant() {
            self.board.hash()
        } else {
            self.board.hash_without_ep()
        }
    }

    fn can_capture_en_passant(&self) -> bool {
        let us = self.board.side_to_move();
        let target = self.noisy_targets(Piece::Pawn) - self.board.colors(!us) - LAST_RANKS;
        target.into_iter().any(|to| {
            let pawns = self.board.colored_pieces(us, Piece::Pawn);
            let takers = cozy_chess::get_pawn_attacks(to, !us) & pawns;
            takers.into_iter().any(|from| self.board.is_legal(Move::new(from, to, None).into()))
        })
    }
}

const LAST_RANKS: BitBoard = BitBoard(Rank::First.bitboard().0 | Rank::Eighth.bitboard().0);

/// Calls `visit` with each move of `set` that lands in `targets`, until it returns true.
#[inline(always)]
pub(crate) fn any_move(
    set: &PieceMoves,
    targets: BitBoard,
    mut visit: impl FnMut(Move) -> bool,
) -> bool {
    for to in set.to & targets {
        let found = if set.piece == Piece::Pawn && LAST_RANKS.has(to) {
            let promotions = [Piece::Queen, Piece::Knight, Piece::Rook, Piece::Bishop];
            promotions.into_iter().any(|piece| visit(Move::new(set.from, to, Some(piece))))
        } else {
            visit(Move::new(set.from, to, None))
        };
        if found {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_running_tally_equals_a_fresh_one() {
        let mut random = fastrand::Rng::with_seed(1);
        // Both sides can castle, promote and take en passant within a few moves.
        let start: Board =
            "r3k2r/1P1p1p2/2n3q1/4P3/2p5/2N2B2/1P1P2p1/R3K2R w KQkq - 0 1".parse().unwrap();
        for _ in 0..400 {
            let mut position = Position::new(start.clone());
            for _ in 0..40 {
                let Some(mv) = random.choice(position.legal_moves()) else { break };
                position.play(mv);
                assert_eq!(position.tally, Tally::of(&position.board), "{}", position.board);
            }
        }
    }

    #[test]
    fn only_a_usable_en_passant_square_tells_positions_apart() {
        let key = |fen: &str| Position::new(fen.parse().unwrap()).repetition_key();
        assert_eq!(key("4k3/8/8/8/4P3/8/8/4K3 b - e3 0 1"), key("4k3/8/8/8/4P3/8/8/4K3 b - - 4 3"));
        assert_ne!(
            key("4k3/8/8/8/3pP3/8/8/4K3 b - e3 0 1"),
            key("4k3/8/8/8/3pP3/8/8/4K3 b - - 4 3")
        );
    }
}
