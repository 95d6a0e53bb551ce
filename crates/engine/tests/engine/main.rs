//! The search as a whole: every algorithm under every registered variant, real and simulated.

mod cases;
mod checking;
mod exact;
mod faulty;
mod limits;
#[cfg(feature = "mpi")]
mod ranks;
mod reference;
mod selective;
mod simulating;
mod support;
