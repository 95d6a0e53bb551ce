//! Rows, the results folder and statistics for plyscale.
