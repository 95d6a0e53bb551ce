//! `plyscale run`, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod bench;
mod checking;
mod extending;
mod launching;
mod planning;
mod running;
mod simulating;
#[cfg(target_os = "linux")]
mod surviving;
#[cfg(target_os = "linux")]
mod taking_turns;
mod terminals;
