//! Time management: how much of the clock one move may take.

use std::time::Duration;

use shakmaty::Color;

use super::request::Go;

/// With no `movestogo`, the clock is shared as if this many moves were always left.
const ASSUMED_MOVES_LEFT: u32 = 24;
/// An iteration that starts after this part of a move's share would mostly run past it.
const START_WITHIN: f64 = 0.6;
/// How many shares an iteration that is under way may take.
const OVERRUN: u32 = 3;
/// The part of the clock that no single move exceeds.
const MOST_OF_CLOCK: f64 = 0.75;

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// No iteration starts later. A fixed `movetime` has none: there is no clock to save for.
    pub soft: Option<Duration>,
    /// The search is cut off here.
    pub hard: Duration,
}

impl Budget {
    /// `None` if `go` sets no time. `overhead` is what each move loses outside the search.
    pub fn new(go: &Go, mover: Color, overhead: Duration) -> Option<Self> {
        let side = mover.fold_wb(0, 1);
        let fixed = go.movetime.map(|time| time.saturating_sub(overhead));
        let Some(clock) = go.clocks[side].or(go.clocks[1 - side]) else {
            return fixed.map(|hard| Self { soft: None, hard });
        };
        let moves_left = go.moves_to_go.unwrap_or(ASSUMED_MOVES_LEFT);
        let moves = moves_left.min(ASSUMED_MOVES_LEFT);
        let expected = clock + go.increments[side] * (moves - 1);
        let share = (expected / moves).saturating_sub(overhead);
        // Even if they are played at once, the later moves cost their overhead.
        let reserve = overhead + overhead.saturating_sub(go.increments[side]) * (moves_left - 1);
        let most = clock
            .saturating_sub(reserve)
            .mul_f64(MOST_OF_CLOCK)
            .min(fixed.unwrap_or(Duration::MAX));
        let hard = (share * OVERRUN).min(most);
        Some(Self { soft: Some(share.min(hard).mul_f64(START_WITHIN)), hard })
    }

    /// What is left once `spent` has gone before the search could start.
    pub fn less(self, spent: Duration) -> Self {
        Self {
            soft: self.soft.map(|soft| soft.saturating_sub(spent)),
            hard: self.hard.saturating_sub(spent),
        }
    }

    /// Whether another iteration can be expected to finish, given the seconds that each has taken.
    pub fn has_room_after(&self, iterations: &[f64]) -> bool {
        /// Shorter times than this are mostly noise.
        const MEASURABLE: f64 = 1e-4;
        let next = match *iterations {
            // Two plies back, because odd and even depths grow differently.
            [.., earlier, _, last] if earlier > MEASURABLE => {
                last * (last / earlier).sqrt().max(1.0)
            }
            [.., last] => last,
            [] => 0.0,
        };
        iterations.iter().sum::<f64>() + next < self.hard.as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    #[test]
    fn a_player_who_always_takes_the_most_never_loses_on_time() {
        for (start, increment, period) in
            [(60_000, 0, Some(40)), (1_000, 20, None), (100, 1_000, None), (5_000, 0, Some(1))]
        {
            let (start, increment) =
                (Duration::from_millis(start), Duration::from_millis(increment));
            let mut clock = start;
            for played in 0..200 {
                let moves_to_go = period.map(|moves| moves - played % moves);
                let go = Go {
                    clocks: [Some(Duration::ZERO), Some(clock)],
                    increments: [Duration::ZERO, increment],
                    moves_to_go,
                    ..Go::default()
                };
                let budget = Budget::new(&go, Color::Black, OVERHEAD).unwrap();
                assert!(
                    budget.soft.unwrap() <= budget.hard && budget.hard + OVERHEAD <= clock,
                    "{go:?}"
                );
                assert!(played > 0 || budget.hard > start / 50, "{go:?}");
                clock = clock - budget.hard - OVERHEAD + increment;
                if moves_to_go == Some(1) {
                    clock += start;
                }
            }
        }
    }

    #[test]
    fn an_iteration_that_cannot_finish_is_not_started() {
        let budget = Budget { soft: Some(Duration::from_secs(1)), hard: Duration::from_secs(5) };
        assert!(budget.has_room_after(&[0.1, 0.2, 0.4]));
        assert!(!budget.has_room_after(&[0.001, 0.03, 0.9]));
    }
}
