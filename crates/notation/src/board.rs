//! The one place where positions cross between `shakmaty` and the search's `cozy-chess`.

use cozy_chess as cozy;
use shakmaty::{CastlingSide, Chess, Color, EnPassantMode, Position, Square};

/// `cozy-chess` refuses a larger clock, and the fifty-move rule can't tell the difference.
const MAX_CLOCK: u32 = 100;

/// The search's board for a position. It fails only for some set-ups that no game can reach.
pub(crate) fn to_board(position: &Chess) -> Result<cozy::Board, cozy::BoardBuilderError> {
    let mut builder = cozy::BoardBuilder::empty();
    for (square, piece) in position.board() {
        let kind = cozy::Piece::index(usize::from(piece.role) - 1);
        *builder.square_mut(cozy_square(square)) = Some((kind, cozy_color(piece.color)));
    }
    for color in Color::ALL {
        let rook_file = |side| Some(cozy_square(position.castles().rook(color, side)?).file());
        *builder.castle_rights_mut(cozy_color(color)) = cozy::CastleRights {
            short: rook_file(CastlingSide::KingSide),
            long: rook_file(CastlingSide::QueenSide),
        };
    }
    builder.side_to_move = cozy_color(position.turn());
    // A square that no pawn can use would still change the hash, and so hide a repetition.
    builder.en_passant = position.ep_square(EnPassantMode::Legal).map(cozy_square);
    builder.halfmove_clock = position.halfmoves().min(MAX_CLOCK) as u8;
    builder.fullmove_number = u16::try_from(position.fullmoves().get()).unwrap_or(u16::MAX);
    builder.build()
}

fn cozy_square(square: Square) -> cozy::Square {
    cozy::Square::index(usize::from(square))
}

fn cozy_color(color: Color) -> cozy::Color {
    color.fold_wb(cozy::Color::White, cozy::Color::Black)
}
