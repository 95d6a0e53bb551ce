//! Plans plyscale experiments and runs them locally or on SLURM.
