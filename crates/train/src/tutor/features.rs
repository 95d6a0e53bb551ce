//! What a chess primer says to look for, as numbered features of one side.

use plyscale_search::cozy_chess::{
    BitBoard, Color, File, Piece, Rank, Square, get_bishop_moves, get_king_moves, get_knight_moves,
    get_pawn_attacks, get_rook_moves,
};
use plyscale_search::nnue::Men;

/// A family of features, of which a position turns on some members.
#[derive(Clone, Copy)]
enum Family {
    /// By kind of man and safe squares reached.
    Mobility,
    /// By kind of man and squares attacked around the enemy king.
    KingPressure,
    /// By men attacking there, and whether there is a queen to join them.
    KingAttackers,
    WeakKingSquares,
    SafeCheck,
    /// By the squares from which a queen could check the own king.
    KingExposure,
    /// By whose pawn, whether on the king's file, and its rank.
    Shelter,
    /// By attacker, victim, whether it is defended, and who is to move.
    Threat,
    /// By rank, and whether the square ahead is occupied, attacked or defended.
    Passer,
    /// By whose king, how advanced the pawn is, and the distance.
    PasserEscort,
    /// By rank, and whether it is defended, abreast of another, and opposed.
    PawnSupport,
    /// By file, and whether it is isolated, backward or doubled, and opposed.
    PawnWeakness,
    /// By kind of man, and whose pawns stand on its file.
    FileOpenness,
    /// By kind of man, rank, and whether a pawn defends it.
    Outpost,
    PawnsOnBishopsColour,
    /// By kind of man, how many there are, and the side's pawns.
    Material,
    Tempo,
}

const FAMILY_SIZE: usize = 256;
pub(super) const FEATURES: usize = (Family::Tempo as usize + 1) * FAMILY_SIZE;

/// One side's men and their attacks, turned so that it plays up the board.
#[derive(Clone, Copy)]
pub(super) struct Side {
    men: [BitBoard; Piece::NUM],
    all: BitBoard,
    attacks: [BitBoard; Piece::NUM],
    covered: BitBoard,
}

fn reach(piece: Piece, from: Square, occupied: BitBoard) -> BitBoard {
    match piece {
        Piece::Pawn => get_pawn_attacks(from, Color::White),
        Piece::Knight => get_knight_moves(from),
        Piece::Bishop => get_bishop_moves(from, occupied),
        Piece::Rook => get_rook_moves(from, occupied),
        Piece::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
        Piece::King => get_king_moves(from),
    }
}

fn union(sets: impl IntoIterator<Item = BitBoard>) -> BitBoard {
    sets.into_iter().fold(BitBoard::EMPTY, |all, set| all | set)
}

fn count(set: BitBoard, most: usize) -> usize {
    (set.len() as usize).min(most)
}

fn any(set: BitBoard) -> usize {
    usize::from(!set.is_empty())
}

fn above(rank: Rank) -> BitBoard {
    BitBoard((u64::MAX << 8) << (8 * rank as u32))
}

fn distance(a: Square, b: Square) -> usize {
    (a.file() as usize)
        .abs_diff(b.file() as usize)
        .max((a.rank() as usize).abs_diff(b.rank() as usize))
}

impl Side {
    pub fn of(men: Men, color: Color) -> Side {
        let turn = |set: BitBoard| if color == Color::White { set } else { set.flip_ranks() };
        let (own, occupied) =
            (Piece::ALL.map(|piece| turn(men.squares(color, piece))), turn(men.occupied()));
        let attacks = Piece::ALL.map(|piece| {
            union(own[piece as usize].into_iter().map(|from| reach(piece, from, occupied)))
        });
        Side { men: own, all: union(own), attacks, covered: union(attacks) }
    }

    /// As its opponent sees it.
    pub fn turned(&self) -> Side {
        let turn = BitBoard::flip_ranks;
        Side {
            men: self.men.map(turn),
            all: turn(self.all),
            attacks: self.attacks.map(turn),
            covered: turn(self.covered),
        }
    }

    fn pawns(&self) -> BitBoard {
        self.men[Piece::Pawn as usize]
    }

    fn king(&self) -> Square {
        Square::index(self.men[Piece::King as usize].0.trailing_zeros() as usize)
    }
}

/// Calls `on` with each feature that `us` has.
pub(super) fn survey(us: &Side, them: &Side, to_move: bool, mut on: impl FnMut(usize)) {
    let mut on = |family: Family, member: usize| on(family as usize * FAMILY_SIZE + member);
    pieces(us, them, &mut on);
    pawns(us, them, &mut on);
    king(us, them, &mut on);
    for attacker in 0..Piece::NUM {
        for victim in 0..Piece::King as usize {
            for square in us.attacks[attacker] & them.men[victim] {
                let defended = usize::from(them.covered.has(square));
                on(
                    Family::Threat,
                    (attacker * 5 + victim) * 4 + defended * 2 + usize::from(to_move),
                );
            }
        }
    }
    if to_move {
        on(Family::Tempo, 0);
    }
}

fn pieces(us: &Side, them: &Side, on: &mut impl FnMut(Family, usize)) {
    let occupied = us.all | them.all;
    let by_their_pawns = them.attacks[Piece::Pawn as usize];
    let safe = !(by_their_pawns | us.pawns() | us.king().bitboard());
    let around_king = them.attacks[Piece::King as usize];
    let mut attackers = 0;
    for (kind, piece) in
        [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen].into_iter().enumerate()
    {
        let squares = us.men[piece as usize];
        for square in squares {
            let reached = reach(piece, square, occupied);
            on(Family::Mobility, kind * 32 + count(reached & safe, 20));
            on(Family::KingPressure, kind * 4 + count(reached & around_king, 3));
            attackers += any(reached & around_king);
            let file = square.file().bitboard();
            on(
                Family::FileOpenness,
                kind * 4 + any(file & us.pawns()) * 2 + any(file & them.pawns()),
            );
            if kind < 2
                && (square.file().adjacent() & above(square.rank())).is_disjoint(them.pawns())
            {
                let defended = usize::from(us.attacks[Piece::Pawn as usize].has(square));
                on(Family::Outpost, kind * 16 + square.rank() as usize * 2 + defended);
            }
            if piece == Piece::Bishop {
                let dark = BitBoard::DARK_SQUARES;
                on(
                    Family::PawnsOnBishopsColour,
                    count(us.pawns() & if dark.has(square) { dark } else { !dark }, 6),
                );
            }
        }
        let checks = reach(piece, them.king(), occupied) & us.attacks[piece as usize];
        on(Family::SafeCheck, kind * 4 + count(checks - them.covered - us.all, 2));
        on(Family::Material, (kind * 3 + count(squares, 2)) * 9 + count(us.pawns(), 8));
    }
    let queen = any(us.men[Piece::Queen as usize]);
    on(Family::KingAttackers, queen * 8 + attackers.min(4));
    let weak =
        (around_king & us.covered) - union(them.attacks[..Piece::Queen as usize].iter().copied());
    on(Family::WeakKingSquares, queen * 8 + count(weak, 4));
}

fn pawns(us: &Side, them: &Side, on: &mut impl FnMut(Family, usize)) {
    for square in us.pawns() {
        let (file, rank) = (square.file(), square.rank());
        let (ahead, neighbours) = (above(rank), file.adjacent() & us.pawns());
        let opposed = any(file.bitboard() & ahead & them.pawns());
        let doubled = any(file.bitboard() & ahead & us.pawns());
        let defended = usize::from(us.attacks[Piece::Pawn as usize].has(square));
        on(
            Family::PawnSupport,
            rank as usize * 8 + defended * 4 + any(neighbours & rank.bitboard()) * 2 + opposed,
        );
        let loneliness = 2 - any(neighbours) - any(neighbours - ahead);
        let from_edge = (file as usize).min(7 - file as usize);
        on(Family::PawnWeakness, from_edge * 12 + loneliness * 4 + doubled * 2 + opposed);
        if opposed + doubled + any(file.adjacent() & ahead & them.pawns()) == 0 {
            let stop = square.offset(0, 1);
            let state =
                [us.all | them.all, them.covered, us.covered].map(|set| usize::from(set.has(stop)));
            on(Family::Passer, rank as usize * 8 + state[0] * 4 + state[1] * 2 + state[2]);
            for (whose, king) in [us.king(), them.king()].into_iter().enumerate() {
                on(
                    Family::PasserEscort,
                    (whose * 8 + (rank as usize).max(2)) * 8 + distance(king, stop),
                );
            }
        }
    }
}

fn king(us: &Side, them: &Side, on: &mut impl FnMut(Family, usize)) {
    let (king, queen) = (us.king(), any(them.men[Piece::Queen as usize]));
    on(
        Family::KingExposure,
        queen * 32 + count(reach(Piece::Queen, king, us.all | them.pawns()) - us.all, 18),
    );
    let middle = (king.file() as usize).clamp(1, 6);
    for file in (middle - 1..=middle + 1).map(File::index) {
        let in_front = file.bitboard() & (above(king.rank()) | king.rank().bitboard());
        for (whose, pawns) in [us.pawns(), them.pawns()].into_iter().enumerate() {
            let rank =
                (pawns & in_front).next_square().map_or(0, |nearest| nearest.rank() as usize);
            on(Family::Shelter, (whose * 2 + usize::from(file == king.file())) * 8 + rank);
        }
    }
}
