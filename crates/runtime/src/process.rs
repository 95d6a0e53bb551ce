//! What one process, or one simulated rank, keeps from search to search.

use std::sync::{Mutex, MutexGuard};

use plyscale_search::{History, Setup, Table};

use crate::{Ledger, Options, Team, Variant};

pub struct Process {
    pub(crate) setup: Setup,
    pub(crate) table: Table,
    pub(crate) seats: Vec<Seat>,
    pub(crate) variant: Variant,
    pub(crate) options: Options,
    pub recording: Recording,
}

/// What to keep beyond totals.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recording {
    pub timeline: bool,
    /// Every node. Only a simulated search records them.
    pub tree: bool,
}

/// One thread's own state.
pub(crate) struct Seat {
    pub history: History,
    ledger: Mutex<Ledger>,
}

impl Seat {
    fn new(setup: &Setup) -> Seat {
        Seat { history: History::new(setup.algorithm), ledger: Mutex::default() }
    }

    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().expect("a worker panicked")
    }
}

impl Process {
    pub fn new(
        setup: Setup,
        table: Table,
        threads: usize,
        variant: Variant,
        options: Options,
    ) -> Self {
        let seats = (0..threads).map(|_| Seat::new(&setup)).collect();
        Process { setup, table, seats, variant, options, recording: Recording::default() }
    }

    /// Forgets all earlier searches. Each thread of `team` clears a part of the table, which on
    /// first use also spreads its pages over the threads' memory.
    pub fn clear(&mut self, team: &dyn Team) {
        self.seats.fill_with(|| Seat::new(&self.setup));
        team.on_each(&|member| self.table.clear_part(member.index(), team.size()));
    }
}
