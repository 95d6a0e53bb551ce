//! One side's time over one game.

use std::time::Duration;

use plyscale_engine::Clock;
use plyscale_results::{Limits, TimeControl};

pub struct Timekeeper {
    limits: Limits,
    margin: f64,
    /// In seconds. What is overstepped within the margin stays owed, so the margin is no extra time.
    left: f64,
    moves: u32,
}

fn seconds(micros: u64) -> f64 {
    micros as f64 / 1e6
}

impl Timekeeper {
    pub fn new(limits: Limits, margin_ms: u64) -> Self {
        let left = limits.clock.map_or(0.0, |clock| seconds(clock.base_micros));
        Self { limits, margin: margin_ms as f64 / 1e3, left, moves: 0 }
    }

    pub fn clock(&self) -> Option<Clock> {
        self.limits.clock.map(|control| Clock {
            left: Duration::from_secs_f64(self.left.max(0.0)),
            increment: Duration::from_micros(control.increment_micros),
            moves_to_go: control.moves.map(|period| period - self.moves % period),
        })
    }

    /// The seconds after which the next move forfeits, if any do.
    pub fn deadline(&self) -> Option<f64> {
        let bounds = [
            self.limits.clock.map(|_| self.left),
            self.limits.movetime_ms.map(|ms| ms as f64 / 1e3),
        ];
        bounds.into_iter().flatten().reduce(f64::min).map(|bound| bound + self.margin)
    }

    /// Charges a move. One that came too late gives how late, margin included.
    pub fn charge(&mut self, spent: f64) -> Result<(), f64> {
        if let Some(deadline) = self.deadline().filter(|&deadline| spent > deadline) {
            return Err(spent - deadline + self.margin);
        }
        self.moves += 1;
        if let Some(TimeControl { moves, base_micros, increment_micros }) = self.limits.clock {
            let is_renewed = moves.is_some_and(|period| self.moves.is_multiple_of(period));
            self.left +=
                seconds(increment_micros + if is_renewed { base_micros } else { 0 }) - spent;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fixed_time_may_be_overstepped_by_the_margin_on_every_move() {
        let mut keeper = Timekeeper::new(Limits { movetime_ms: Some(100), ..Limits::default() }, 5);
        assert!((0..50).all(|_| keeper.charge(0.103).is_ok()));
        assert!(keeper.charge(0.106).is_err());
    }

    #[test]
    fn on_a_clock_the_margin_is_owed_and_a_period_renews_the_time() {
        let on = |moves, increment_micros| {
            let clock = Some(TimeControl { moves, base_micros: 1_000_000, increment_micros });
            Timekeeper::new(Limits { clock, ..Limits::default() }, 100)
        };
        let mut sudden = on(None, 0);
        assert!(sudden.charge(1.0625).is_ok() && sudden.clock().unwrap().left.is_zero());
        assert!(sudden.charge(0.0625).is_err());

        let mut renewed = on(Some(2), 250_000);
        renewed.charge(0.5).unwrap();
        assert_eq!(renewed.clock().unwrap().moves_to_go, Some(1));
        renewed.charge(0.5).unwrap();
        assert_eq!(renewed.clock().unwrap().left, Duration::from_millis(1500));
    }
}
