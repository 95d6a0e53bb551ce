//! Board, evaluators, move ordering, transposition table and the node routine of plyscale.
