//! The results folder as it lies on disk.

mod rows;
mod version_1;
