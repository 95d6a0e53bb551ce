//! A split point: a node whose remaining moves other workers may take.

use std::sync::Arc;

use crossbeam_utils::CachePadded;
use plyscale_runtime::{Address, Counter, Lock, Worker};
use plyscale_search::{Aborted, Access, Candidate, Finding, Progress, Searched, Site, Standing};

use super::policy::Admission;

/// The lock, the generation, and then the split.
pub(super) const LINES: usize = 2 + SPLIT_LINES;
const SPLIT_LINES: usize = 4;

/// A task that a worker is inside. Its result is wanted while the point stays in this generation.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub point: usize,
    pub generation: u64,
}

/// What doesn't change while a point is open.
pub(super) struct Split {
    pub site: Site,
    pub moves: Vec<Candidate>,
    /// The tasks that its owner was inside.
    pub above: Vec<Tie>,
    /// Whether a raised alpha restarts the tasks under way.
    pub restarts: bool,
}

/// One move of a split point, taken to be searched.
pub struct Task {
    pub candidate: Candidate,
    pub progress: Progress,
    pub(super) split: Arc<Split>,
    pub(super) tie: Tie,
}

impl Task {
    pub fn site(&self) -> &Site {
        &self.split.site
    }
}

struct State {
    split: Arc<Split>,
    admission: Admission,
    taken: usize,
    running: usize,
    generation: u64,
    /// `Err` once a move has been given up.
    standing: Searched<Standing>,
    /// Whether its owner has nothing to do here and must be told when that changes.
    awaited: bool,
}

/// What a worker must do after an operation on a point, outside its lock.
#[derive(Default)]
pub(super) struct Sequel {
    pub task: Option<Task>,
    /// Whether there is room for helpers whom no one else will call.
    pub recruits: bool,
    pub wakes_owner: bool,
    /// The node's standing, if the operation closed the point.
    pub closed: Option<Searched<Standing>>,
}

/// Told under the lock whenever a point starts or ceases to have room for a helper.
pub(super) trait Advertise: Fn(bool) {}

impl<F: Fn(bool)> Advertise for F {}

/// A place for a split point. Each thread has one for each level, and uses it again and again.
pub(super) struct Point {
    index: usize,
    address: Address,
    state: CachePadded<Lock<Option<Box<State>>>>,
    /// Moves on when the tasks under way lose their worth. It is read far more than the state.
    pub generation: CachePadded<Counter>,
}

impl Point {
    pub fn new(index: usize, address: Address) -> Point {
        let (state, generation) = (Lock::new(address, None), Counter::new(address.plus_lines(1)));
        Point { index, address, state: state.into(), generation: generation.into() }
    }

    /// Opens the point and gives its owner the first task.
    pub fn open(
        &self,
        worker: &Worker,
        split: Split,
        admission: Admission,
        standing: &Standing,
        advertise: impl Advertise,
    ) -> Sequel {
        self.touch_split(worker, Access::Write);
        let (split, generation, standing) =
            (Arc::new(split), self.generation.get(worker), Ok(standing.clone()));
        let mut state = Box::new(State {
            split,
            admission,
            taken: 0,
            running: 0,
            generation,
            standing,
            awaited: false,
        });
        let (task, recruits) = (self.next_task(&mut state), state.has_room());
        self.state.with(worker, |slot| {
            *slot = Some(state);
            if recruits {
                advertise(true);
            }
        });
        Sequel { task, recruits, ..Sequel::default() }
    }

    /// Takes a first task here.
    pub fn join(&self, worker: &Worker, advertise: impl Advertise) -> Sequel {
        let sequel = self.update(worker, advertise, true, |state| {
            let task = state.has_room().then(|| self.next_task(state))?;
            state.admission.seats -= 1;
            task
        });
        if sequel.task.is_some() {
            self.touch_split(worker, Access::Read);
        }
        sequel
    }

    /// Takes in a task's result. Gives the same move again if a better bound cut it short, or else
    /// the next move.
    pub fn finish(
        &self,
        worker: &Worker,
        task: Task,
        result: Searched<Option<Finding>>,
        advertise: impl Advertise,
    ) -> Sequel {
        self.update(worker, advertise, false, |state| {
            state.running -= 1;
            let standing =
                state.standing.as_mut().ok().filter(|standing| !standing.progress.is_cutoff())?;
            // A raised alpha aborts the other tasks too. They start again with it, and the table
            // gives back most of what they had done.
            let outdates_others = match result {
                Ok(finding) => {
                    finding.is_some_and(|finding| standing.record(&finding)) && state.split.restarts
                }
                Err(Aborted) if task.tie.generation != state.generation => {
                    return self.task_for(state, task.candidate);
                }
                Err(Aborted) => {
                    state.standing = Err(Aborted);
                    true
                }
            };
            if (outdates_others || state.is_decided()) && state.running > 0 {
                state.generation += 1;
                self.generation.set(worker, state.generation);
            }
            self.next_task(state)
        })
    }

    /// The owner's look at its point: it takes a task if one is free, and closes the point if none is
    /// left. Otherwise it will be woken when either is so.
    pub fn attend(&self, worker: &Worker, advertise: impl Advertise) -> Sequel {
        let mut closed = None;
        let sequel = self.update(worker, advertise, false, |state| {
            let task = self.next_task(state);
            if state.running == 0 {
                closed = Some(std::mem::replace(&mut state.standing, Err(Aborted)));
            }
            state.awaited = task.is_none() && closed.is_none();
            task
        });
        Sequel { closed, ..sequel }
    }

    fn update(
        &self,
        worker: &Worker,
        advertise: impl Advertise,
        is_joining: bool,
        change: impl FnOnce(&mut State) -> Option<Task>,
    ) -> Sequel {
        self.state.with(worker, |slot| {
            let Some(state) = slot else { return Sequel::default() };
            let had_room = state.has_room();
            let task = change(state);
            let has_room = state.has_room();
            if had_room != has_room {
                advertise(has_room);
            }
            let wakes_owner =
                (state.running == 0 || state.has_task()) && std::mem::take(&mut state.awaited);
            Sequel {
                task,
                recruits: has_room && (is_joining || !had_room),
                wakes_owner,
                closed: None,
            }
        })
    }

    fn next_task(&self, state: &mut State) -> Option<Task> {
        if !state.has_task() {
            return None;
        }
        state.taken += 1;
        self.task_for(state, state.split.moves[state.taken - 1])
    }

    fn task_for(&self, state: &mut State, candidate: Candidate) -> Option<Task> {
        let progress = state.standing.as_ref().ok()?.progress;
        state.running += 1;
        let tie = Tie { point: self.index, generation: state.generation };
        Some(Task { split: state.split.clone(), candidate, progress, tie })
    }

    fn touch_split(&self, worker: &Worker, access: Access) {
        worker.touch(self.address.plus_lines(2), SPLIT_LINES * Address::LINE_BYTES, access);
    }
}

impl State {
    fn is_decided(&self) -> bool {
        self.standing.as_ref().map_or(true, |standing| standing.progress.is_cutoff())
    }

    fn has_task(&self) -> bool {
        self.taken < self.split.moves.len()
            && !self.is_decided()
            && self.admission.allows(self.running, self.taken - self.running)
    }

    fn has_room(&self) -> bool {
        self.admission.seats > 0 && self.has_task()
    }
}
