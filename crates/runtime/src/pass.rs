//! What a variant is given: one search of the root, to one depth, with one window.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use plyscale_search::{Algorithm, Depth, Move, Node, Root, Searcher, Window};

use crate::limits::Watch;
use crate::{Address, Communicator, Member, Options, Process, Team, Worker};

pub struct Pass<'a> {
    pub depth: Depth,
    pub window: Window,
    /// All ranks. A variant on threads alone has a world of one.
    pub world: &'a dyn Communicator,
    pub(crate) team: &'a dyn Team,
    pub(crate) process: &'a Process,
    pub(crate) root: &'a Root,
    pub(crate) root_hint: Option<Move>,
    pub(crate) watch: Watch<'a>,
    /// The team's clock when the search began.
    pub(crate) began: Duration,
    pub(crate) allocated_lines: AtomicUsize,
}

impl Pass<'_> {
    /// The threads of this process.
    pub fn threads(&self) -> usize {
        self.team.size()
    }

    pub fn algorithm(&self) -> Algorithm {
        self.process.setup.algorithm
    }

    pub fn options(&self) -> &Options {
        &self.process.options
    }

    pub fn root_node(&self, searcher: &Searcher) -> Node {
        searcher.root_node(self.depth, self.window)
    }

    /// An address for shared data that no other data of this pass has, aligned to a cache line.
    pub fn allocate(&self, lines: usize) -> Address {
        Address(0).plus_lines(self.allocated_lines.fetch_add(lines, Ordering::Relaxed))
    }

    /// Runs `job` on every thread at once and returns when all have finished.
    pub fn on_each_thread(&self, job: impl Fn(&Worker) + Sync) {
        self.team.on_each(&|member| self.as_worker(member, &job));
    }

    /// Runs `lead` on thread 0 and `help` on each other thread, and returns when all have finished.
    pub fn lead_and_help<T: Send>(
        &self,
        lead: impl Fn(&Worker) -> T + Sync,
        help: impl Fn(&Worker) + Sync,
    ) -> T {
        let result = std::sync::Mutex::new(None);
        self.on_each_thread(|worker| match worker.index() {
            0 => *result.lock().unwrap() = Some(lead(worker)),
            _ => help(worker),
        });
        result.into_inner().unwrap().expect("a team has a thread 0")
    }

    /// Runs `job` on the calling thread.
    pub fn on_this_thread<T>(&self, job: impl FnOnce(&Worker) -> T) -> T {
        let (mut job, mut result) = (Some(job), None);
        self.team
            .on_caller(&mut |member| result = job.take().map(|job| self.as_worker(member, job)));
        result.expect("a team runs the job it is given")
    }

    fn as_worker<T>(&self, member: &dyn Member, job: impl FnOnce(&Worker) -> T) -> T {
        let worker = Worker::new(self, member);
        let result = job(&worker);
        worker.retire();
        result
    }

    pub(crate) fn now(&self) -> Duration {
        self.team.now().saturating_sub(self.began)
    }
}
