//! The shared-memory search variants of plyscale.
