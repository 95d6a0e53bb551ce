//! Plots and the HTML page for plyscale results.
