//! The threads of a simulated rank: forking, parking, locks, counters and metering.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::time::Duration;

use plyscale_runtime::{Address, Member, Team};
use plyscale_search::{Access, Memory, Meter, WorkDone};

use crate::costs::{Picos, tree_steps};
use crate::machine::{Core, Machine};
use crate::memory::Line;

/// An operation on a line that the core already holds.
const CACHED_READ: Picos = 1_000;
const CACHED_ATOMIC: Picos = 5_000;
/// The table is spread over its threads' sockets in huge pages.
const PAGE_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, Default, PartialEq)]
enum Bell {
    #[default]
    Silent,
    /// Unparked, as of this time, and not yet parked.
    Rung(Picos),
    Parked,
}

/// A line that serves one atomic operation, or one holder of its lock, at a time.
#[derive(Clone, Default)]
struct Turnstile {
    free_at: Picos,
    /// Whether a worker is on its way to take the lock when it falls free.
    promised: bool,
    queue: VecDeque<usize>,
}

pub(crate) struct Threads {
    bells: Vec<Cell<Bell>>,
    /// For each rank, by line.
    turnstiles: RefCell<Vec<Vec<Turnstile>>>,
}

impl Threads {
    pub fn new(workers: usize, ranks: usize) -> Threads {
        Threads {
            bells: vec![Cell::default(); workers],
            turnstiles: RefCell::new(vec![Vec::new(); ranks]),
        }
    }
}

impl Machine {
    /// Ends the wait of a parked worker, or else its next wait, at time `at`.
    pub fn ring(&self, worker: usize, at: Picos) {
        let bell = &self.threads.bells[worker];
        match bell.get() {
            Bell::Silent => bell.set(Bell::Rung(at)),
            Bell::Rung(earlier) => bell.set(Bell::Rung(earlier.min(at))),
            Bell::Parked => {
                bell.set(Bell::Silent);
                self.scheduler.wake(worker, at);
            }
        }
    }
}

pub(crate) struct RankTeam {
    pub rank: usize,
    pub size: usize,
}

impl Team for RankTeam {
    fn size(&self) -> usize {
        self.size
    }

    fn now(&self) -> Duration {
        as_duration(Machine::current().scheduler.now())
    }

    /// Forking and joining each take a binary tree of line transfers.
    fn on_each(&self, job: &(dyn Fn(&dyn Member) + Sync)) {
        let machine = &*Machine::current();
        let (scheduler, cores) = (&machine.scheduler, machine.cores_of(self.rank));
        let leader = &cores[0];
        let step = leader.costs.fetch(cores[self.size - 1].socket != leader.socket);
        let (unfinished, last_end) = (&Cell::new(self.size), &Cell::new(0));
        let take_part = move |core: &Core| {
            job(&Thread { machine, core });
            last_end.set(last_end.get().max(scheduler.now()));
            unfinished.set(unfinished.get() - 1);
            unfinished.get() == 0
        };
        scheduler.catch_up();
        for (index, core) in cores.iter().enumerate().skip(1) {
            let body = move || {
                if take_part(core) {
                    scheduler.wake(leader.worker, last_end.get());
                }
            };
            // SAFETY: this call blocks until every body has made its last use of what it borrows,
            // and a body does not yield between that and its end.
            unsafe {
                scheduler.spawn(core.worker, scheduler.now() + step * tree_steps(index + 1), body)
            };
        }
        if !take_part(leader) {
            scheduler.block();
        }
        scheduler.wait_until(last_end.get() + step * tree_steps(self.size));
    }

    fn on_caller(&self, job: &mut dyn FnMut(&dyn Member)) {
        let machine = &*Machine::current();
        job(&Thread { machine, core: machine.running() });
    }
}

struct Thread<'a> {
    machine: &'a Machine,
    core: &'a Core,
}

impl Thread<'_> {
    fn cost_of(&self, memory: Memory, access: Access) -> Picos {
        let (machine, core) = (self.machine, self.core);
        let per_rank = machine.cores.len() + 2 * core.rank;
        let (region, offset, home) = match memory {
            Memory::History(offset) => (core.worker, offset, Some(core.socket)),
            Memory::Shared(offset) => (per_rank, offset, None),
            Memory::Table(offset) => {
                let team = machine.cores_of(core.rank);
                let (first, last) = (team[0].socket, team[team.len() - 1].socket);
                (per_rank + 1, offset, Some(first + offset / PAGE_BYTES % (last - first + 1)))
            }
        };
        let line = Line { region, index: offset / Address::LINE_BYTES, home };
        machine.memory.borrow_mut().access(core, line, access)
    }

    fn turnstile<T>(&self, address: Address, action: impl FnOnce(&mut Turnstile) -> T) -> T {
        let lines = &mut self.machine.threads.turnstiles.borrow_mut()[self.core.rank];
        let index = address.0 / Address::LINE_BYTES;
        if index >= lines.len() {
            lines.resize(index + 1, Turnstile::default());
        }
        action(&mut lines[index])
    }

    /// Waits for the line, and takes it for writing.
    fn seize(&self, address: Address) {
        let scheduler = &self.machine.scheduler;
        scheduler.wait_until(self.turnstile(address, |line| line.free_at));
        scheduler.charge(CACHED_ATOMIC + self.cost_of(Memory::Shared(address.0), Access::Write));
        self.turnstile(address, |line| line.free_at = scheduler.now());
    }
}

impl Member for Thread<'_> {
    fn index(&self) -> usize {
        self.core.worker % self.machine.threads_per_rank
    }

    fn park(&self) {
        let (scheduler, bell) =
            (&self.machine.scheduler, &self.machine.threads.bells[self.core.worker]);
        scheduler.catch_up();
        if let Bell::Rung(at) = bell.replace(Bell::Silent) {
            scheduler.wait_until(at);
        } else {
            bell.set(Bell::Parked);
            scheduler.block();
        }
    }

    /// A simulated worker has a core to itself, and its polls advance its clock.
    fn pause(&self) {}

    fn park_for_mail(&self) {
        self.machine.listen(self.core, || self.park());
    }

    /// The caller takes the bell's line to write it, and then the sleeper takes it back to read it.
    fn unpark(&self, index: usize) {
        let (scheduler, sleeper) =
            (&self.machine.scheduler, &self.machine.cores_of(self.core.rank)[index]);
        let transfer = self.core.costs.fetch(sleeper.socket != self.core.socket);
        scheduler.catch_up();
        scheduler.charge(transfer);
        self.machine.ring(sleeper.worker, scheduler.now() + transfer);
    }

    fn meter(&self) -> Option<&dyn Meter> {
        Some(self)
    }

    fn reach(&self, counter: Address, access: Access) {
        let scheduler = &self.machine.scheduler;
        if access == Access::Write {
            scheduler.catch_up();
            return self.seize(counter);
        }
        scheduler.spend(CACHED_READ);
        let cost = self.cost_of(Memory::Shared(counter.0), access);
        if cost > 0 {
            scheduler.wait_until(self.turnstile(counter, |line| line.free_at));
            scheduler.charge(cost);
        }
    }

    /// A holder runs its whole section at once, so a lock is busy until a time rather than held.
    fn acquire(&self, lock: Address) -> Duration {
        let scheduler = &self.machine.scheduler;
        scheduler.catch_up();
        let arrival = scheduler.now();
        let (free_at, promised) = self.turnstile(lock, |line| (line.free_at, line.promised));
        if scheduler.locks_held.get() == 0 && (promised || free_at > arrival) {
            if promised {
                self.turnstile(lock, |line| line.queue.push_back(self.core.worker));
                scheduler.block();
            } else {
                self.turnstile(lock, |line| line.promised = true);
                scheduler.wait_until(free_at);
                scheduler.catch_up();
            }
            self.turnstile(lock, |line| line.promised = false);
        }
        let queued = scheduler.now() - arrival;
        scheduler.locks_held.set(scheduler.locks_held.get() + 1);
        self.seize(lock);
        as_duration(queued)
    }

    fn release(&self, lock: Address) {
        let scheduler = &self.machine.scheduler;
        scheduler.locks_held.set(scheduler.locks_held.get() - 1);
        self.turnstile(lock, |line| {
            line.free_at = scheduler.now();
            if !line.promised
                && let Some(next) = line.queue.pop_front()
            {
                line.promised = true;
                scheduler.wake(next, line.free_at);
            }
        });
    }
}

impl Meter for Thread<'_> {
    fn work(&self, done: &WorkDone) {
        self.machine.scheduler.spend(self.core.costs.of(done));
    }

    /// Neighbouring lines are fetched together, so a range costs what its dearest line does.
    fn touch(&self, start: Memory, bytes: usize, access: Access) {
        if !self.machine.models_caches && !matches!(start, Memory::Shared(_)) {
            return;
        }
        let lines = (0..bytes).step_by(Address::LINE_BYTES).map(|offset| start.plus(offset));
        self.machine
            .scheduler
            .charge(lines.map(|line| self.cost_of(line, access)).max().unwrap_or(0));
    }
}

fn as_duration(time: Picos) -> Duration {
    Duration::from_nanos(time / 1000)
}
