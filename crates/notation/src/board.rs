//! The one place where positions cross between `shakmaty` and the search's `cozy-chess`.

use cozy_chess as cozy;
use shakmaty::{
    Bitboard, Board, ByColor, ByRole, CastlingMode, CastlingSide, Chess, Color, EnPassantMode,
    File, Position, Rank, Setup, Square,
};

/// `cozy-chess` refuses a larger clock, and the fifty-move rule can't tell the difference.
const MAX_CLOCK: u32 = 100;

/// The search's board for a position. It fails only for some set-ups that no game can reach.
pub(crate) fn to_board(position: &Chess) -> Result<cozy::Board, cozy::BoardBuilderError> {
    let mut builder = cozy::BoardBuilder::empty();
    for (square, piece) in position.board() {
        *builder.square_mut(cozy_square(square)) =
            Some((cozy_piece(piece.role), cozy_color(piece.color)));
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

/// A board of the search as the tablebases take it: without counters, and never with castling rights.
pub(crate) fn to_position(board: &cozy::Board) -> Option<Chess> {
    if cozy::Color::ALL
        .iter()
        .any(|&color| *board.castle_rights(color) != cozy::CastleRights::EMPTY)
    {
        return None;
    }
    let by_role = ByRole::new_with(|role| Bitboard(board.pieces(cozy_piece(role)).0));
    let by_color = ByColor::new_with(|color| Bitboard(board.colors(cozy_color(color)).0));
    let turn = Color::from_white(board.side_to_move() == cozy::Color::White);
    let passed =
        |file| Square::from_coords(File::new(file as u32), turn.relative_rank(Rank::Sixth));
    let setup = Setup {
        board: Board::try_from_bitboards(by_role, by_color).ok()?,
        turn,
        ep_square: board.en_passant().map(passed),
        ..Setup::empty()
    };
    setup.position(CastlingMode::Standard).ok()
}

fn cozy_piece(role: shakmaty::Role) -> cozy::Piece {
    cozy::Piece::index(usize::from(role) - 1)
}

fn cozy_square(square: Square) -> cozy::Square {
    cozy::Square::index(usize::from(square))
}

fn cozy_color(color: Color) -> cozy::Color {
    color.fold_wb(cozy::Color::White, cozy::Color::Black)
}
