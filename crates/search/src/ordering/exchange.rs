//! Static exchange evaluation: who comes out ahead if both sides keep taking on one square.

use cozy_chess::{
    Color, Piece, get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks,
    get_rook_moves,
};

use crate::{Move, Position};

/// The king is never taken, and as an attacker it risks nothing: its legal captures are safe.
const VALUE: [i32; Piece::NUM] = [100, 320, 320, 500, 950, 0];

/// The rough worth of what a capture or promotion wins at once.
#[inline(always)]
pub(crate) fn victim_value(position: &Position, mv: Move) -> i32 {
    // An empty target reads as a pawn, which is right for en passant and cancels the pawn that
    // a promotion gives up.
    let taken = VALUE[position.piece_at(mv.to()) as usize];
    taken + mv.promotion().map_or(0, |piece| VALUE[piece as usize] - 2 * VALUE[0])
}

/// Whether a capture or promotion loses material. Pins are ignored.
#[inline(always)]
pub(crate) fn loses_material(position: &Position, mv: Move) -> bool {
    falls_short(position, mv, victim_value(position, mv))
}

/// Whether any move loses more than `slack`.
#[inline(always)]
pub(crate) fn loses_more_than(position: &Position, mv: Move, slack: i32) -> bool {
    let won = if position.is_quiet(mv) { 0 } else { victim_value(position, mv) };
    falls_short(position, mv, won + slack)
}

#[inline(always)]
fn falls_short(position: &Position, mv: Move, won: i32) -> bool {
    let lands = mv.promotion().unwrap_or(position.piece_at(mv.from()));
    won < VALUE[lands as usize] && recaptures_win(position, mv, won, lands)
}

fn recaptures_win(position: &Position, mv: Move, won: i32, lands: Piece) -> bool {
    let (board, square) = (position.board(), mv.to());
    let us = board.side_to_move();
    let diagonal = board.pieces(Piece::Bishop) | board.pieces(Piece::Queen);
    let straight = board.pieces(Piece::Rook) | board.pieces(Piece::Queen);
    let pawns =
        |color: Color| get_pawn_attacks(square, !color) & board.colored_pieces(color, Piece::Pawn);
    let leapers = pawns(Color::White)
        | pawns(Color::Black)
        | get_knight_moves(square) & board.pieces(Piece::Knight)
        | get_king_moves(square) & board.pieces(Piece::King);

    let mut occupied = board.occupied() ^ mv.from().bitboard();
    let (mut taker, mut exposed, mut balance) = (!us, lands, won);
    loop {
        let sliders = get_bishop_moves(square, occupied) & diagonal
            | get_rook_moves(square, occupied) & straight;
        let attackers = (leapers | sliders) & occupied;
        let own = attackers & board.colors(taker);
        let cheapest = Piece::ALL
            .into_iter()
            .find_map(|piece| Some((piece, (own & board.pieces(piece)).next_square()?)));
        let Some((piece, from)) = cheapest else { break };
        if piece == Piece::King && own != attackers {
            break;
        }
        balance += if taker == us { VALUE[exposed as usize] } else { -VALUE[exposed as usize] };
        // A side that is behind even after taking has lost the exchange: the other can stop here.
        if (balance < 0) == (taker == us) {
            break;
        }
        occupied ^= from.bitboard();
        (taker, exposed) = (!taker, piece);
    }
    balance < 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exchanges_follow_defenders_and_x_rays() {
        for (fen, mv, loses) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w - - 0 1", "d1d5", false),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w - - 0 1", "d1d5", true),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", false),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", true),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", false),
            ("r3k3/2P5/8/8/8/8/8/4K3 w - - 0 1", "c7c8q", true),
        ] {
            let mv: cozy_chess::Move = mv.parse().unwrap();
            assert_eq!(
                loses_material(&Position::new(fen.parse().unwrap()), mv.into()),
                loses,
                "{fen}"
            );
        }
    }
}
