//! Ending a game early, when both sides have agreed on its outcome for some moves.

use shakmaty::{Color, KnownOutcome};

const WON_CENTIPAWNS: i32 = 600;
const WON_PLIES: usize = 6;
const DRAWN_CENTIPAWNS: i32 = 10;
const DRAWN_PLIES: usize = 16;
/// Counted from the end of the opening.
const PLIES_BEFORE_A_DRAW: usize = 70;

/// `scores` has each mover's own opinion, from White's side. A move without one agrees to nothing.
pub fn adjudicate(scores: &[Option<i32>]) -> Option<KnownOutcome> {
    let agreed = |plies: usize, holds: fn(i32) -> bool| {
        scores.len() >= plies
            && scores.iter().rev().take(plies).all(|score| score.is_some_and(holds))
    };
    if agreed(WON_PLIES, |score| score >= WON_CENTIPAWNS) {
        Some(KnownOutcome::Decisive { winner: Color::White })
    } else if agreed(WON_PLIES, |score| score <= -WON_CENTIPAWNS) {
        Some(KnownOutcome::Decisive { winner: Color::Black })
    } else {
        let is_level = agreed(DRAWN_PLIES, |score| score.abs() <= DRAWN_CENTIPAWNS);
        (is_level && scores.len() >= PLIES_BEFORE_A_DRAW).then_some(KnownOutcome::Draw)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_side_alone_decides_nothing() {
        let black_wins = Some(KnownOutcome::Decisive { winner: Color::Black });
        assert_eq!(adjudicate(&[Some(-700); 6]), black_wins);
        assert_eq!(adjudicate(&[Some(-700); 5]), None);
        assert_eq!(adjudicate(&[Some(900), Some(0)].repeat(50)), None);
        assert_eq!(adjudicate(&[Some(900), None].repeat(50)), None);
        assert_eq!(adjudicate(&[Some(3); 69]), None);
        assert_eq!(adjudicate(&[Some(3); 70]), Some(KnownOutcome::Draw));
    }
}
