//! Summaries and statistics, drawn from the rows of one or more folders.
//!
//! Two rules hold throughout. A total takes each position's median over its repeats, and costs
//! are totalled before any ratio is taken. A ratio covers the same positions on both sides.

mod ablation;
mod bootstrap;
mod comparison;
pub mod elo;
mod losses;
mod score_check;
mod searches;
mod simulator_error;
mod standing;
mod study;
mod summary;

pub use ablation::Ablation;
pub use bootstrap::{Estimate, MIN_POSITIONS_TO_RESAMPLE, RESAMPLES, Scope, quantile};
pub use comparison::{Comparison, Verdict};
pub use losses::Losses;
pub use searches::{Iteration, Measure, Searches, Selection};
pub use simulator_error::SimulatorError;
pub use standing::{Conduct, Faults, Standing, Standings};
pub use study::{Case, Curve, Incident, Study};
pub use summary::{MIN_TIMED_SECONDS, Summary};
