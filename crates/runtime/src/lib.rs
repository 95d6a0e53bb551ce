//! The team and communicator traits of plyscale, on rayon and on MPI.
