//! How large a plan may be.

use plyscale_results::Series;

use crate::Error;

pub const MAX_SERIES: usize = 1000;
pub const MAX_TASKS: usize = 100_000;
const MAX_ROWS: usize = 10_000_000;

/// Counts a plan as it grows, so that one past the limits is refused before it fills memory.
#[derive(Default)]
pub struct Size {
    series: usize,
    tasks: usize,
    rows: usize,
}

impl Size {
    pub fn add(&mut self, series: &Series, positions: usize) -> Result<(), Error> {
        let tasks = series.points.len() * series.repeats as usize;
        *self = Self {
            series: self.series + 1,
            tasks: self.tasks + tasks,
            rows: self.rows + tasks * positions,
        };
        let limits = [
            (self.series, MAX_SERIES, "series"),
            (self.tasks, MAX_TASKS, "tasks"),
            (self.rows, MAX_ROWS, "rows"),
        ];
        match limits.into_iter().find(|(count, most, _)| count > most) {
            Some((_, most, what)) => {
                Err(Error::refused(format!("the plan is over the limit of {most} {what}")))
            }
            None => Ok(()),
        }
    }
}
