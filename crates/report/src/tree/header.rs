//! What stands above the tree: the board, the title and the key.

use super::sheet::{MARGIN, Sheet, fill_of};
use super::{Branch, Picture};
use crate::text::wrap;

pub const LEAST_WIDTH: f64 = 1120.0;
const SQUARE: f64 = 20.0;
const LEFT: f64 = 2.0 * MARGIN + 8.0 * SQUARE;
const LINE: f64 = 23.0;
const SAMPLE: f64 = 26.0;
const MOST_WORKERS_NAMED: usize = 8;
/// Generous widths of a letter, since the viewer chooses the font.
const LETTER: f64 = 8.0;
const TITLE_LETTER: f64 = 15.0;

/// Returns the height at which the tree may start.
pub fn draw(sheet: &mut Sheet, picture: &Picture, width: f64) -> f64 {
    draw_board(sheet, picture);
    let room = width - LEFT - MARGIN;
    let mut y = MARGIN - 10.0;
    for line in wrap(&picture.title, (room / TITLE_LETTER) as usize) {
        y += 30.0;
        sheet.text("title", (LEFT, y), &line);
    }
    y += 4.0;
    let reading = "A box has the move, its score and the window (α, β) it was searched with. Leaves hang below their parent.";
    for note in picture.notes.iter().map(String::as_str).chain([reading]) {
        for line in wrap(note, (room / LETTER) as usize) {
            y += LINE;
            sheet.text("note", (LEFT, y), &line);
        }
    }
    draw_key(sheet, picture, width, y + LINE + 6.0).max(MARGIN + 8.0 * SQUARE) + MARGIN
}

fn draw_board(sheet: &mut Sheet, picture: &Picture) {
    for (square, piece) in picture.board.iter().enumerate() {
        let (file, rank) = (square % 8, square / 8);
        let (x, y) = (MARGIN + SQUARE * file as f64, MARGIN + SQUARE * (7 - rank) as f64);
        sheet.rectangle("", ["#cdb896", "#f5eddc"][(file + rank) % 2], (x, y), (SQUARE, SQUARE));
        let index = piece.and_then(|letter| "KQRBNPkqrbnp".find(letter));
        if let Some(glyph) = index.and_then(|index| "♔♕♖♗♘♙♚♛♜♝♞♟".chars().nth(index))
        {
            // The selector keeps the black pawn from becoming an emoji.
            sheet.text("piece", (x + SQUARE / 2.0, y + SQUARE - 3.0), &format!("{glyph}\u{fe0e}"));
        }
    }
}

/// Explains only what the picture has. Returns the height of its last line.
fn draw_key(sheet: &mut Sheet, picture: &Picture, width: f64, mut y: f64) -> f64 {
    let has = |test: fn(&Branch) -> bool| picture.root.total(&|branch| test(branch).into()) > 0;
    // The class and fill of a sample box, what is written in it, and what it means.
    let mut entries = vec![("best", "#fff", String::new(), "best line".to_owned())];
    if has(|branch| !branch.never_visited.is_empty()) {
        entries.push(("ghost", "#fff", String::new(), "never visited".to_owned()));
    }
    if has(|branch| branch.valued.as_ref().is_some_and(|valued| valued.searches > 1)) {
        entries.push(("", "#fff", "×2".to_owned(), "searched twice; the last is shown".to_owned()));
    }
    for (worker, name) in picture.workers.iter().enumerate().take(MOST_WORKERS_NAMED) {
        let more = worker + 1 == MOST_WORKERS_NAMED && picture.workers.len() > MOST_WORKERS_NAMED;
        let meaning = if more { format!("{name}; then the colours repeat") } else { name.clone() };
        entries.push(("node", fill_of(Some(worker)), worker.to_string(), meaning));
    }
    let mut x = LEFT;
    for (class, fill, mark, meaning) in entries {
        let length = SAMPLE + 28.0 + LETTER * meaning.chars().count() as f64;
        if x + length > width {
            (x, y) = (LEFT, y + LINE);
        }
        sheet.rectangle(class, fill, (x, y - 13.0), (SAMPLE, 16.0));
        sheet.text("worker", (x + SAMPLE - 5.0, y - 1.0), &mark);
        sheet.text("", (x + SAMPLE + 7.0, y), &meaning);
        x += length;
    }
    y
}
