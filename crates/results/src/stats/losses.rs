//! Where the speedup went.

/// Three factors that, times the speedup, give exactly the number of workers.
/// One below 1 is a gain: a parallel search may visit fewer nodes, or have more cache.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Losses {
    /// Nodes over the baseline's.
    pub extra_nodes: f64,
    /// All the workers' time over the part that they didn't spend idle or waiting.
    pub waiting: f64,
    /// Working time per node over the baseline's.
    pub slower_nodes: f64,
}

impl Losses {
    /// `waiting_share` is of all the workers' time.
    pub(super) fn new(efficiency: f64, node_ratio: f64, waiting_share: f64) -> Option<Self> {
        let working = 1.0 - waiting_share;
        (working > 0.0 && node_ratio > 0.0).then(|| Losses {
            extra_nodes: node_ratio,
            waiting: 1.0 / working,
            slower_nodes: working / efficiency / node_ratio,
        })
    }

    /// The same as shares of all the workers' time, which sum to 1: the baseline's work (the
    /// efficiency), extra nodes at the baseline's pace, the slower pace of all nodes, and waiting.
    pub fn shares(&self) -> [f64; 4] {
        let working = 1.0 / self.waiting;
        let at_serial_pace = working / self.slower_nodes;
        let useful = at_serial_pace / self.extra_nodes;
        [useful, at_serial_pace - useful, working - at_serial_pace, 1.0 - working]
    }
}
