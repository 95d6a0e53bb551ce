//! Time management: how much of the clock one move may take.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Iteration;

/// With no `movestogo`, the clock is shared as if this many moves were always left.
const ASSUMED_MOVES_LEFT: u32 = 24;
/// An iteration that starts after this part of a move's share would mostly run past it.
const START_WITHIN: f64 = 0.6;
/// How many shares an iteration that is under way may take.
const OVERRUN: u32 = 3;
/// The part of the clock that no single move exceeds.
const MOST_OF_CLOCK: f64 = 0.75;

/// One player's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock {
    pub left: Duration,
    pub increment: Duration,
    /// Until more time is added, counting this move.
    pub moves_to_go: Option<u32>,
}

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// No iteration starts later. A fixed `movetime` has none: there is no clock to save for.
    pub soft: Option<Duration>,
    /// The search is cut off here.
    pub hard: Duration,
}

impl Budget {
    /// `None` if no time is set. `overhead` is what each move loses outside the search.
    pub fn new(
        clock: Option<Clock>,
        movetime: Option<Duration>,
        overhead: Duration,
    ) -> Option<Self> {
        let fixed = movetime.map(|time| time.saturating_sub(overhead));
        let Some(Clock { left, increment, moves_to_go }) = clock else {
            return fixed.map(|hard| Self { soft: None, hard });
        };
        let moves_left = moves_to_go.unwrap_or(ASSUMED_MOVES_LEFT).max(1);
        let moves = moves_left.min(ASSUMED_MOVES_LEFT);
        let expected = left + increment * (moves - 1);
        let share = (expected / moves).saturating_sub(overhead);
        // Even if they are played at once, the later moves cost their overhead.
        let reserve = overhead + overhead.saturating_sub(increment) * (moves_left - 1);
        let most =
            left.saturating_sub(reserve).mul_f64(MOST_OF_CLOCK).min(fixed.unwrap_or(Duration::MAX));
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

    /// Whether to move now and keep the rest of the clock. `seconds` has each iteration's time, the
    /// `latest` included, and `is_forced` says that there is only one legal move.
    pub fn is_better_saved(&self, latest: &Iteration, seconds: &[f64], is_forced: bool) -> bool {
        self.soft.is_some()
            && (is_forced || has_seen_past_mate(latest) || !self.has_room_after(seconds))
    }

    /// Whether another iteration can be expected to finish, given the seconds that each has taken.
    fn has_room_after(&self, iterations: &[f64]) -> bool {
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

/// With twice the plies that a mate takes, even a selective search will hardly find a shorter one.
pub fn has_seen_past_mate(iteration: &Iteration) -> bool {
    iteration.score.mate_in().is_some_and(|moves| i32::from(iteration.depth) >= 4 * moves.abs())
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
                let shown = Clock { left: clock, increment, moves_to_go };
                let budget = Budget::new(Some(shown), None, OVERHEAD).unwrap();
                assert!(
                    budget.soft.unwrap() <= budget.hard && budget.hard + OVERHEAD <= clock,
                    "{shown:?}"
                );
                assert!(played > 0 || budget.hard > start / 50, "{shown:?}");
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
