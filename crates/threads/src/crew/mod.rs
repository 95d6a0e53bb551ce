//! The split points of one process and the threads that work at them.
//!
//! Points are sorted into levels, from 0 at the root. A free thread joins a point on the lowest level,
//! where subtrees are largest. An owner waiting for its helpers joins only points on higher levels than
//! its own. So levels rise along every thread's stack, which bounds its memory and rules out deadlock.

mod hand;
mod point;
mod policy;
mod roster;

pub use hand::{Hand, Outreach};
use plyscale_runtime::{Counter, Pass, Worker};
use plyscale_search::{Depth, Finding, Searched};
pub use point::Task;
use point::{Advertise, Point, Sequel, Split, Tie};
pub use policy::Policy;
pub(crate) use policy::suited_split_depth;
use roster::Roster;

/// Extensions let a node keep its parent's depth, and it still needs a higher level.
const SPARE_LEVELS: usize = 4;
/// How many idle threads an owner calls to a new point, and how many more each of them calls.
const OWNER_RECRUITS: usize = 4;
const HELPER_RECRUITS: usize = 2;

pub struct Crew<'a> {
    pass: &'a Pass<'a>,
    policy: Policy,
    levels: usize,
    /// Thread by thread, and level by level.
    points: Vec<Point>,
    /// The threads that own a point with room for a helper, by level.
    open: Roster,
    /// The parked threads, by the lowest level they may join.
    idle: Roster,
    dismissed: Counter,
}

impl<'a> Crew<'a> {
    pub fn new(pass: &'a Pass<'a>, policy: Policy) -> Crew<'a> {
        let spare = if pass.algorithm().is_exact() { 0 } else { SPARE_LEVELS };
        let policy = Policy { split_depth: policy.split_depth.max(Depth(2)), ..policy };
        let levels = (pass.depth.0 - policy.split_depth.0).max(0) as usize + 1 + spare;
        let points = (0..pass.threads() * levels)
            .map(|index| Point::new(index, pass.allocate(point::LINES)));
        Crew {
            pass,
            policy,
            levels,
            points: points.collect(),
            open: Roster::new(pass, levels),
            idle: Roster::new(pass, levels),
            dismissed: Counter::new(pass.allocate(1)),
        }
    }

    /// Searches the root with all the threads of this process.
    pub fn search(&self) -> Searched<Finding> {
        let lead = |worker: &Worker| Hand::new(self, worker, &()).lead();
        self.pass.lead_and_help(lead, |worker| Hand::new(self, worker, &()).serve())
    }

    pub fn levels(&self) -> usize {
        self.levels
    }

    pub fn level_of(&self, task: &Task) -> usize {
        task.tie.point % self.levels
    }

    fn point_of(&self, thread: usize, level: usize) -> usize {
        thread * self.levels + level
    }

    /// Takes a task from the lowest point with room on one of `levels`.
    pub fn take(&self, worker: &Worker, levels: std::ops::Range<usize>) -> Option<Task> {
        levels.into_iter().find_map(|level| {
            self.open.find(worker, level, |owner| {
                let index = self.point_of(owner, level);
                let sequel = self.points[index].join(worker, self.advertiser(worker, index));
                self.follow_up(worker, index, sequel, HELPER_RECRUITS)
            })
        })
    }

    /// The lowest of `levels` on which a point has room.
    pub fn room_on(&self, worker: &Worker, mut levels: std::ops::Range<usize>) -> Option<usize> {
        levels.find(|&level| self.open.find(worker, level, Some).is_some())
    }

    /// Hands in a result. Returns the task to do next: the same move with a better bound, or else
    /// the point's next move.
    pub fn finish(
        &self,
        worker: &Worker,
        task: Task,
        result: Searched<Option<Finding>>,
    ) -> Option<Task> {
        let index = task.tie.point;
        let sequel =
            self.points[index].finish(worker, task, result, self.advertiser(worker, index));
        self.follow_up(worker, index, sequel, HELPER_RECRUITS)
    }

    /// Whether a task's result is still wanted, here and at every point above.
    pub fn wants(&self, worker: &Worker, task: &Task) -> bool {
        self.holds(worker, &[task.tie]) && self.holds(worker, &task.split.above)
    }

    fn holds(&self, worker: &Worker, ties: &[Tie]) -> bool {
        ties.iter().all(|tie| self.points[tie.point].generation.get(worker) == tie.generation)
    }

    /// Lets the threads in [`Hand::serve`] go.
    pub fn dismiss(&self, worker: &Worker) {
        self.dismissed.set(worker, 1);
        self.wake(worker, 0, OWNER_RECRUITS);
    }

    pub fn is_dismissed(&self, worker: &Worker) -> bool {
        self.dismissed.get(worker) != 0
    }

    fn advertiser(&self, worker: &Worker, index: usize) -> impl Advertise {
        let (owner, level) = (index / self.levels, index % self.levels);
        move |has_room| match has_room {
            true => self.open.insert(worker, level, owner),
            false => self.open.remove(worker, level, owner),
        }
    }

    fn follow_up(
        &self,
        worker: &Worker,
        index: usize,
        sequel: Sequel,
        recruits: usize,
    ) -> Option<Task> {
        if sequel.wakes_owner {
            worker.unpark(index / self.levels);
        }
        if sequel.recruits {
            self.wake(worker, index % self.levels, recruits);
        }
        sequel.task
    }

    /// Wakes up to `count` threads that may join on `level`.
    pub fn wake(&self, worker: &Worker, level: usize, count: usize) {
        (0..=level).fold(count, |left, lowest| {
            left - self.idle.claim(worker, lowest, left, |thread| worker.unpark(thread))
        });
    }
}
