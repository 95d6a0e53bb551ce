//! A variant's handle on the thread it is running on.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use plyscale_search::{
    Access, Counts, Entry, Memory, Meter, Referee, Searched, Searcher, Table, Tracer, Visit, Work,
    WorkDone,
};

use crate::{Activity, Address, Ledger, Member, Pass, Span};

/// Lock waits are too many for a span each. A timeline gathers them into one whenever they add up
/// to this part of the time so far.
const GATHERED_WAITS: u32 = 128;

/// One worker during one pass. It counts as searching except inside [`Worker::waiting`].
pub struct Worker<'a> {
    pass: &'a Pass<'a>,
    pub(crate) member: &'a dyn Member,
    ledger: RefCell<Ledger>,
    /// When the present stretch of searching began, if it is searching.
    searching_since: Cell<Option<Duration>>,
    /// Lock waits during that stretch.
    stalled: Cell<Duration>,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(pass: &'a Pass<'a>, member: &'a dyn Member) -> Worker<'a> {
        let searching_since = Cell::new(Some(pass.now()));
        Worker {
            pass,
            member,
            ledger: RefCell::default(),
            searching_since,
            stalled: Cell::default(),
        }
    }

    /// Its place among the threads of its process.
    pub fn index(&self) -> usize {
        self.member.index()
    }

    /// Time since the search began.
    pub fn now(&self) -> Duration {
        self.pass.now()
    }

    /// A searcher with this worker's history, under the search's limits.
    pub fn searcher(&self) -> Searcher<'_> {
        let (pass, process) = (self.pass, self.pass.process);
        let history = &process.seats[self.index()].history;
        let mut searcher = Searcher::new(&process.setup, pass.root, &process.table, history);
        searcher.set_referee(self);
        searcher.set_meter(self.meter());
        searcher.set_root_hint(pass.root_hint);
        if process.recording.tree {
            searcher.set_trace(self);
        }
        searcher
    }

    /// Fails once a limit is reached or a stop is asked for.
    pub fn within_limits(&self) -> Searched<()> {
        self.check(Counts::default()).map(drop)
    }

    pub fn meter(&self) -> Option<&'a dyn Meter> {
        self.member.meter()
    }

    /// Charges a variant's own bookkeeping, as so much of a like kind of search work.
    pub fn charge(&self, work: Work, count: usize) {
        if let Some(meter) = self.meter() {
            meter.work(&WorkDone::of(work, count as u32));
        }
    }

    /// Charges reading or writing shared data other than a lock or a counter.
    pub fn touch(&self, address: Address, bytes: usize, access: Access) {
        if let Some(meter) = self.meter() {
            meter.touch(Memory::Shared(address.0), bytes, access);
        }
    }

    /// This process's table entry from the present search, for a variant that passes entries on.
    pub fn probe(&self, key: u64) -> Option<Entry> {
        let table = self.table(key, Access::Read);
        table.probe(key).filter(|&entry| table.is_from_this_root(entry))
    }

    pub fn store(&self, key: u64, entry: Entry) {
        self.table(key, Access::Write).store(key, entry);
    }

    fn table(&self, key: u64, access: Access) -> &Table {
        let table = &self.pass.process.table;
        self.charge(Work::Probe, 1);
        self.meter().inspect(|meter| {
            meter.touch(Memory::Table(table.offset(key)), Table::BUCKET_BYTES, access)
        });
        table
    }

    /// Waits to be unparked. An unpark that came earlier counts, and it may return with none.
    pub fn park(&self) {
        self.member.park();
    }

    /// As [`park`](Self::park), and returns also when a message may have arrived for this rank.
    pub fn park_for_mail(&self) {
        self.member.park_for_mail();
    }

    /// Lets other threads run during a loop that polls.
    pub fn pause(&self) {
        self.member.pause();
    }

    pub fn unpark(&self, index: usize) {
        self.member.unpark(index);
    }

    /// Counts the time in `idle` as waiting, except inside [`Worker::searching`].
    pub fn waiting<T>(&self, idle: impl FnOnce() -> T) -> T {
        self.during(false, idle)
    }

    /// Counts the time in `search` as searching, or as wasted if it is aborted.
    pub fn searching<T>(&self, search: impl FnOnce() -> Searched<T>) -> Searched<T> {
        if !self.pass.process.recording.timeline {
            return self.during(true, search);
        }
        let was_searching = self.switch(false);
        let first_span = self.ledger.borrow().spans.len();
        let result = self.during(true, search);
        if result.is_err() {
            let spans = &mut self.ledger.borrow_mut().spans[first_span..];
            spans.iter_mut().for_each(|span| span.activity = Activity::Wasted);
        }
        self.switch(was_searching);
        result
    }

    fn during<T>(&self, searching: bool, action: impl FnOnce() -> T) -> T {
        let was_searching = self.switch(searching);
        let result = action();
        self.switch(was_searching);
        result
    }

    /// Starts or ends a stretch of searching, and says whether one was under way.
    fn switch(&self, searching: bool) -> bool {
        let since = self.searching_since.get();
        match since {
            None if searching => self.searching_since.set(Some(self.now())),
            Some(start) if !searching => {
                let end = self.now().saturating_sub(self.stalled.take()).max(start);
                let mut ledger = self.ledger.borrow_mut();
                ledger.busy += end - start;
                if self.pass.process.recording.timeline {
                    ledger.spans.push(Span { start, end, activity: Activity::Searching });
                }
                self.searching_since.set(None);
            }
            _ => {}
        }
        since.is_some()
    }

    pub(crate) fn waited_for_lock(&self, wait: Duration) {
        if wait.is_zero() {
            return;
        }
        self.ledger.borrow_mut().lock_wait += wait;
        if self.searching_since.get().is_none() {
            return;
        }
        self.stalled.set(self.stalled.get() + wait);
        if self.pass.process.recording.timeline && self.stalled.get() > self.now() / GATHERED_WAITS
        {
            self.switch(false);
            self.switch(true);
        }
    }

    /// Adds what it did to its seat's ledger.
    pub(crate) fn retire(self) {
        self.switch(false);
        self.pass.process.seats[self.index()].ledger().absorb(self.ledger.into_inner());
    }
}

impl Referee for Worker<'_> {
    fn check(&self, fresh: Counts) -> Searched<u64> {
        let mut ledger = self.ledger.borrow_mut();
        ledger.counts = ledger.counts + fresh;
        drop(ledger);
        if self.index() == 0 {
            self.pass.world.relay_stop();
        }
        self.pass.watch.check(self, fresh.nodes)
    }

    fn settle(&self, fresh: Counts) {
        // The searcher is done, so whether it might go on no longer matters.
        let _ = self.check(fresh);
    }
}

impl Tracer for Worker<'_> {
    fn visited(&self, visit: Visit) {
        self.ledger.borrow_mut().visits.push((self.now(), visit));
    }
}
