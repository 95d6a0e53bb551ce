//! What each piece is worth on each square, worked out from a few rules of thumb.

use cozy_chess::Piece;

/// Middlegame and endgame centipawns for a white `piece`, with `file` and `rank` counted from 0.
pub(super) const fn worth(piece: Piece, file: i32, rank: i32) -> (i32, i32) {
    // 0 at the edge, 3 in the middle.
    let (file_in, rank_in) = (from_edge(file), from_edge(rank));
    let central = file_in + rank_in;
    let on_rim = (file_in == 0 || rank_in == 0) as i32;
    let at_home = (rank == 0) as i32;
    match piece {
        Piece::Pawn => {
            let steps = rank - 1;
            let near_queening = if steps > 2 { (steps - 2) * (steps - 2) } else { 0 };
            // Central pawns want two steps forward; wing pawns stay to cover the king.
            let space = [0, -2, 3, 13][file_in as usize] * min(steps, 2);
            let blocks_centre = (file_in == 3 && steps == 0) as i32;
            (
                85 + space - 8 * blocks_centre - 6 * (file_in == 0) as i32 + 7 * near_queening,
                100 + 4 * steps + 12 * near_queening,
            )
        }
        Piece::Knight => {
            (295 + 8 * central + 4 * min(rank, 5) - 10 * on_rim, 280 + 9 * central - 6 * on_rim)
        }
        Piece::Bishop => {
            let long_diagonal = (file_in == rank_in) as i32;
            (330 + 4 * central + 8 * long_diagonal - 14 * at_home, 310 + 5 * central)
        }
        Piece::Rook => {
            let seventh = (rank == 6) as i32;
            let lifted = (rank == 1 || rank == 2) as i32;
            (460 + 5 * file_in + 22 * seventh - 9 * lifted, 535 + 2 * rank + 10 * seventh)
        }
        Piece::Queen => (970 + 2 * central - 4 * on_rim, 965 + 8 * central),
        Piece::King => {
            let shelter = [22, 34, 8, -6][file_in as usize];
            (shelter - 24 * min(rank, 4), 13 * central - 10 * on_rim - 35)
        }
    }
}

const fn from_edge(coordinate: i32) -> i32 {
    min(coordinate, 7 - coordinate)
}

const fn min(a: i32, b: i32) -> i32 {
    if a < b { a } else { b }
}
