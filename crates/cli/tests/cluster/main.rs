//! `submit`, `status`, `cancel` and `doctor`, against the real SLURM of `scripts/test-cluster`.

mod desk;
mod diagnosing;
mod planning;
mod running;
mod slurm;
mod spending;
#[path = "../support/mod.rs"]
mod support;
mod surviving;
