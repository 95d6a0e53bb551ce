//! Virtual clocks, and the coroutines that keep them.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use crate::costs::Picos;

/// How far a worker may run ahead of the earliest one.
const QUANTUM: Picos = 1_000_000;
/// Only the pages that are used cost memory.
const STACK_BYTES: usize = 2 << 20;
/// A queue entry is a time with the worker in its low bits, so that ties fall the same way each run.
const WORKER_BITS: u32 = 16;

/// Never dropped while suspended: after a panic, what it borrows may be gone.
type Task = ManuallyDrop<Coroutine<(), (), ()>>;

#[derive(Default)]
struct Slot {
    /// Its clock, while it is not the one running.
    clock: Cell<Picos>,
    task: RefCell<Option<Task>>,
    yielder: Cell<Option<NonNull<Yielder<(), ()>>>>,
}

type Body<'a> = Box<dyn FnOnce(&Yielder<(), ()>) + 'a>;

pub struct Scheduler {
    slots: Vec<Slot>,
    ready: RefCell<BinaryHeap<Reverse<u128>>>,
    spare_stacks: RefCell<Vec<DefaultStack>>,
    running: Cell<usize>,
    /// The running worker's clock.
    clock: Cell<Picos>,
    /// The clock of the earliest other worker that is ready.
    rival: Cell<Picos>,
    /// Locks that the running worker holds. It keeps running until it has none.
    pub locks_held: Cell<u32>,
    /// Whether the running worker, when it yields, is ready to go on.
    stays_ready: Cell<bool>,
}

impl Scheduler {
    pub fn new(workers: usize) -> Scheduler {
        assert!(workers <= 1 << WORKER_BITS);
        Scheduler {
            slots: (0..workers).map(|_| Slot::default()).collect(),
            ready: RefCell::default(),
            spare_stacks: RefCell::default(),
            running: Cell::new(0),
            clock: Cell::new(0),
            rival: Cell::new(Picos::MAX),
            locks_held: Cell::new(0),
            stays_ready: Cell::new(false),
        }
    }

    pub fn running(&self) -> usize {
        self.running.get()
    }

    pub fn now(&self) -> Picos {
        self.clock.get()
    }

    /// Starts `body` as `worker` at time `at`.
    ///
    /// # Safety
    /// What `body` borrows, and this scheduler, must stay alive and in place for as long as it may be resumed.
    pub unsafe fn spawn<'a>(&'a self, worker: usize, at: Picos, body: impl FnOnce() + 'a) {
        let slot = &self.slots[worker];
        let entry: Body<'a> = Box::new(move |yielder| {
            slot.yielder.set(Some(yielder.into()));
            body();
        });
        // SAFETY: only the lifetime changes, and the caller vouches for it.
        let entry: Body<'static> = unsafe { std::mem::transmute(entry) };
        let spare = self.spare_stacks.borrow_mut().pop();
        let stack = spare.unwrap_or_else(|| {
            DefaultStack::new(STACK_BYTES).expect("no memory for a worker's stack")
        });
        let task = Coroutine::with_stack(stack, |yielder, ()| entry(yielder));
        *slot.task.borrow_mut() = Some(ManuallyDrop::new(task));
        self.wake(worker, at);
    }

    /// Runs workers until all have ended.
    ///
    /// # Panics
    /// If a worker panics, or if some are left waiting with no one to wake them.
    pub fn run(&self) {
        let mut next = self.ready.borrow_mut().pop();
        while let Some(Reverse(entry)) = next {
            let worker = entry as usize % (1 << WORKER_BITS);
            let slot = &self.slots[worker];
            self.running.set(worker);
            self.clock.set(slot.clock.get());
            self.rival.set(
                self.ready
                    .borrow()
                    .peek()
                    .map_or(Picos::MAX, |first| (first.0 >> WORKER_BITS) as Picos),
            );

            let mut task = slot.task.borrow_mut();
            let outcome = task.as_mut().expect("a ready worker has a task").resume(());
            slot.clock.set(self.now());
            if let CoroutineResult::Return(()) = outcome {
                let stack = task.take().map(|task| ManuallyDrop::into_inner(task).into_stack());
                self.spare_stacks.borrow_mut().extend(stack);
            }
            let mut ready = self.ready.borrow_mut();
            next = match self.stays_ready.take() {
                // It yielded to an earlier worker, so one swap does for a push and a pop.
                true => ready
                    .peek_mut()
                    .map(|mut first| std::mem::replace(&mut *first, queued(self.now(), worker))),
                false => ready.pop(),
            };
        }
        let stuck = self.slots.iter().filter(|slot| slot.task.borrow().is_some()).count();
        assert!(stuck == 0, "deadlock: {stuck} simulated workers wait and none can wake them");
    }

    /// Makes a blocked worker ready, no earlier than `at`.
    pub fn wake(&self, worker: usize, at: Picos) {
        let clock = &self.slots[worker].clock;
        clock.set(clock.get().max(at));
        self.ready.borrow_mut().push(queued(clock.get(), worker));
        self.rival.set(self.rival.get().min(clock.get()));
    }

    /// Advances the running worker's clock without letting others run.
    #[inline]
    pub fn charge(&self, time: Picos) {
        self.clock.set(self.now() + time);
    }

    pub fn wait_until(&self, time: Picos) {
        self.clock.set(self.now().max(time));
    }

    /// Advances the running worker's clock, and yields if it is now a quantum ahead.
    #[inline]
    pub fn spend(&self, time: Picos) {
        self.charge(time);
        if self.now().saturating_sub(QUANTUM) > self.rival.get() {
            self.catch_up();
        }
    }

    /// Lets every earlier worker run first.
    pub fn catch_up(&self) {
        if self.now() > self.rival.get() && self.locks_held.get() == 0 && !std::thread::panicking()
        {
            self.stays_ready.set(true);
            self.suspend();
        }
    }

    /// Waits for [`wake`](Self::wake).
    pub fn block(&self) {
        assert!(self.locks_held.get() == 0, "a worker must not wait while it holds a lock");
        self.suspend();
    }

    fn suspend(&self) {
        let yielder = self.slots[self.running()].yielder.get().expect("called from a worker");
        // SAFETY: the yielder lives on the stack of the running coroutine, which is the caller's.
        unsafe { yielder.as_ref() }.suspend(());
    }
}

fn queued(time: Picos, worker: usize) -> Reverse<u128> {
    Reverse(u128::from(time) << WORKER_BITS | worker as u128)
}
