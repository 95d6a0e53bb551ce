//! The compile-time switches that turn the one node routine into each algorithm.

use crate::Algorithm;

pub(crate) trait Rules {
    const ALGORITHM: Algorithm;
    /// Whether a [`Meter`](crate::Meter) is listening.
    const METERED: bool;

    const PRUNES: bool = Self::ALGORITHM.prunes();
    /// Whether it has null windows, the table and learned ordering.
    const REMEMBERS: bool = Self::ALGORITHM.has_table();
    const SELECTIVE: bool = !Self::ALGORITHM.is_exact();
}

pub(crate) struct Of<const ALGORITHM: usize, const METERED: bool>;

impl<const ALGORITHM: usize, const METERED: bool> Rules for Of<ALGORITHM, METERED> {
    const ALGORITHM: Algorithm = Algorithm::ALL[ALGORITHM];
    const METERED: bool = METERED;
}

/// Calls a method of a searcher with the rules of its algorithm. These eight are the only copies.
macro_rules! by_rules {
    ($searcher:ident.$method:ident($($argument:expr),*)) => {{
        use $crate::searcher::rules::Of;
        let result = match ($searcher.setup.algorithm as usize, $searcher.meter.is_some()) {
            (0, false) => $searcher.$method::<Of<0, false>>($($argument),*),
            (1, false) => $searcher.$method::<Of<1, false>>($($argument),*),
            (2, false) => $searcher.$method::<Of<2, false>>($($argument),*),
            (_, false) => $searcher.$method::<Of<3, false>>($($argument),*),
            (0, true) => $searcher.$method::<Of<0, true>>($($argument),*),
            (1, true) => $searcher.$method::<Of<1, true>>($($argument),*),
            (2, true) => $searcher.$method::<Of<2, true>>($($argument),*),
            (_, true) => $searcher.$method::<Of<3, true>>($($argument),*),
        };
        $searcher.report_work();
        result
    }};
}
pub(crate) use by_rules;
