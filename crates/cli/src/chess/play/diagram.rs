//! Drawing the board in a terminal.

use std::fmt::Write;

use shakmaty::{Board, Color, File, Rank, Square};

const LIGHT_SQUARE: u8 = 180;
const DARK_SQUARE: u8 = 137;
const WHITE_PIECE: u8 = 231;
const BLACK_PIECE: u8 = 16;

/// The board as `viewer` sees it: in letters, or in colour with chess symbols.
pub fn draw(board: &Board, viewer: Color, in_colour: bool) -> String {
    let (mut ranks, mut files) = (Rank::ALL, File::ALL);
    match viewer {
        Color::White => ranks.reverse(),
        Color::Black => files.reverse(),
    }
    let mut text = String::new();
    for rank in ranks {
        let squares = files.map(|file| cell(board, Square::from_coords(file, rank), in_colour));
        let _ = writeln!(text, " {rank} {}", squares.concat().trim_end());
    }
    text + "    " + &files.map(|file| file.to_string()).join("  ")
}

fn cell(board: &Board, square: Square, in_colour: bool) -> String {
    let piece = board.piece_at(square);
    if !in_colour {
        return format!(" {} ", piece.map_or('.', |piece| piece.char()));
    }
    let ground = if square.is_light() { LIGHT_SQUARE } else { DARK_SQUARE };
    let ink = if board.white().contains(square) { WHITE_PIECE } else { BLACK_PIECE };
    // U+FE0E keeps terminals from drawing the pawn as a wide emoji.
    let symbols = ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"];
    let symbol = piece.map_or(" ", |piece| symbols[usize::from(piece.role) - 1]);
    format!("\x1b[48;5;{ground};38;5;{ink}m {symbol} \x1b[0m")
}
