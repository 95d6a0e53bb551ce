use cozy_chess::{Board, PieceMoves};

/// The number of legal move sequences of length `depth`.
pub fn perft(board: &Board, depth: u8) -> u64 {
    match depth {
        0 => 1,
        1 => sum_over_moves(board, |moves| moves.len() as u64),
        _ => sum_over_moves(board, |moves| {
            let below = |mv| {
                let mut child = board.clone();
                child.play_unchecked(mv);
                perft(&child, depth - 1)
            };
            moves.into_iter().map(below).sum()
        }),
    }
}

/// Generic, so that the last ply gets a generator of its own with the counting inlined.
fn sum_over_moves(board: &Board, count: impl Fn(PieceMoves) -> u64) -> u64 {
    let mut sum = 0;
    board.generate_moves(|moves| {
        sum += count(moves);
        false
    });
    sum
}
