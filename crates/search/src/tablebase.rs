use cozy_chess::Board;

/// The result of perfect play for the side to move, under the fifty-move rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wdl {
    Loss,
    Draw,
    Win,
}

/// Endgame tables that `selective` consults inside its tree.
pub trait Tablebase: Send + Sync {
    /// The most pieces, kings included, in any table.
    fn max_pieces(&self) -> u32;

    /// Asked only right after a capture or a pawn move. `None` if no table holds the position.
    fn probe(&self, board: &Board) -> Option<Wdl>;
}
