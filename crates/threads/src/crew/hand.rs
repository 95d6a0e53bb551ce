//! One thread's part in a crew: opening split points, joining others, and waiting.

use std::cell::{Cell, RefCell};

use plyscale_runtime::Worker;
use plyscale_search::{
    Aborted, Algorithm, Candidate, Depth, Entry, Finding, Node, Progress, Searched, Searcher,
    Sharing, Standing, Work,
};

use super::{Crew, HELPER_RECRUITS, OWNER_RECRUITS, Split, Task, Tie};

/// A microsecond or two of search.
const EXACT_POLL_INTERVAL: u64 = 128;
const SELECTIVE_POLL_INTERVAL: u64 = 16;
/// With no cutoffs to hear of, only a rank that asks for work is kept waiting.
const MINIMAX_POLL_INTERVAL: u64 = 1024;

/// A thread's link to other processes. `()` is none.
pub trait Outreach {
    /// Called now and then during a search.
    fn poll(&self, _hand: &Hand) {}

    /// The thread opened a point with room for helpers.
    fn opened(&self, _hand: &Hand, _level: usize) {}

    /// Called by a thread that found no task on level `lowest` or above in its own crew. Returns
    /// false if the thread should park, and true if it should look again.
    fn seek(&self, _hand: &Hand, _searcher: &mut Searcher, _lowest: usize) -> bool {
        false
    }

    fn park(&self, hand: &Hand) {
        hand.worker.park();
    }

    /// See [`Sharing::probing`].
    fn probing(&self, _hand: &Hand, _key: u64, _depth: Depth) {}

    fn stored(&self, _hand: &Hand, _key: u64, _entry: Entry) {}
}

impl Outreach for () {}

pub struct Hand<'a> {
    pub crew: &'a Crew<'a>,
    pub worker: &'a Worker<'a>,
    outreach: &'a dyn Outreach,
    /// The task that it is inside, last, and those above that one.
    ties: RefCell<Vec<Tie>>,
    /// The lowest level on which it may open a point.
    floor: Cell<usize>,
    is_leftmost: Cell<bool>,
}

impl<'a> Hand<'a> {
    pub fn new(crew: &'a Crew<'a>, worker: &'a Worker<'a>, outreach: &'a dyn Outreach) -> Hand<'a> {
        Hand {
            crew,
            worker,
            outreach,
            ties: RefCell::default(),
            floor: Cell::new(0),
            is_leftmost: Cell::new(true),
        }
    }

    fn searcher(&self) -> Searcher<'_> {
        let mut searcher = self.worker.searcher();
        searcher.set_sharing(self);
        searcher
    }

    /// Searches the root, then dismisses the crew.
    pub fn lead(&self) -> Searched<Finding> {
        let mut searcher = self.searcher();
        let result =
            self.worker.searching(|| searcher.search(&self.crew.pass.root_node(&searcher)));
        self.crew.dismiss(self.worker);
        result
    }

    /// Helps at any point until the crew is dismissed.
    pub fn serve(&self) {
        let (crew, worker) = (self.crew, self.worker);
        self.help_until(&mut self.searcher(), 0, || crew.is_dismissed(worker).then_some(()));
        worker.waiting(|| crew.wake(worker, 0, HELPER_RECRUITS));
    }

    /// Takes tasks on level `lowest` or above, or parks, until `done` has a value.
    fn help_until<T>(
        &self,
        searcher: &mut Searcher,
        lowest: usize,
        done: impl Fn() -> Option<T>,
    ) -> T {
        let (crew, worker) = (self.crew, self.worker);
        // Whoever opens a point or dismisses the crew looks for idle threads afterwards, and this
        // thread looks for work after listing itself, so one of the two sees the other.
        let is_listed = Cell::new(false);
        let unlist = || is_listed.take().then(|| crew.idle.remove(worker, lowest, worker.index()));
        worker.waiting(|| {
            loop {
                if let Some(value) = done() {
                    unlist();
                    return value;
                }
                if let Some(task) = crew.take(worker, lowest..crew.levels) {
                    unlist();
                    let node = searcher.enter(task.site());
                    self.work(searcher, &node, task);
                } else if self.outreach.seek(self, searcher, lowest) {
                    unlist();
                } else if !is_listed.get() && lowest < crew.levels {
                    crew.idle.insert(worker, lowest, worker.index());
                    is_listed.set(true);
                } else {
                    self.outreach.park(self);
                    unlist();
                }
            }
        })
    }

    /// Searches moves of one point for as long as there are any.
    fn work(&self, searcher: &mut Searcher, node: &Node, first: Task) {
        self.inside(
            self.crew.level_of(&first),
            [&first.split.above[..], &[first.tie]].concat(),
            || {
                let mut next = Some(first);
                while let Some(task) = next {
                    *self.ties.borrow_mut().last_mut().expect("it has the task's own") = task.tie;
                    self.is_leftmost.set(task.candidate.index == 0);
                    let result = self
                        .worker
                        .searching(|| searcher.search_move(node, task.candidate, task.progress));
                    next = self.crew.finish(self.worker, task, result);
                }
            },
        );
    }

    /// Runs `search` for a point on `level` of another process. This thread's own point on that level is
    /// unused meanwhile, and lends its generation to [`abort_guest`](Self::abort_guest).
    pub fn as_guest<T>(&self, level: usize, search: impl FnOnce() -> T) -> T {
        let point = self.point_on(level);
        let generation = self.crew.points[point].generation.get(self.worker);
        self.inside(level, vec![Tie { point, generation }], search)
    }

    /// Aborts what `thread` is doing in [`as_guest`](Self::as_guest) on `level`.
    pub fn abort_guest(&self, thread: usize, level: usize) {
        self.crew.points[self.crew.point_of(thread, level)].generation.add(self.worker, 1);
    }

    fn inside<T>(&self, level: usize, ties: Vec<Tie>, search: impl FnOnce() -> T) -> T {
        let outer =
            (self.ties.replace(ties), self.floor.replace(level + 1), self.is_leftmost.get());
        let result = search();
        self.ties.replace(outer.0);
        self.floor.set(outer.1);
        self.is_leftmost.set(outer.2);
        result
    }

    fn level_for(&self, node: &Node) -> usize {
        self.floor.get().max((self.crew.pass.depth.0 - node.depth.0).max(0) as usize)
    }

    fn point_on(&self, level: usize) -> usize {
        self.crew.point_of(self.worker.index(), level)
    }
}

impl Sharing for Hand<'_> {
    fn min_depth(&self) -> Depth {
        self.crew.policy.split_depth
    }

    fn wants(&self, node: &Node, next: Candidate, _progress: Progress) -> bool {
        let Crew { pass, policy, levels, .. } = *self.crew;
        policy.is_ripe(pass, node, next)
            && (self.is_leftmost.get() || !policy.leftmost_only)
            && self.level_for(node) < levels
    }

    fn take_over(
        &self,
        searcher: &mut Searcher,
        node: &Node,
        moves: &[Candidate],
        standing: &mut Standing,
    ) -> Searched<()> {
        let (crew, worker, level) = (self.crew, self.worker, self.level_for(node));
        let (index, site, admission) =
            (self.point_on(level), searcher.site(node), crew.policy.admission(crew.pass, node));
        let split = Split {
            site: site.clone(),
            moves: moves.to_vec(),
            above: self.ties.borrow().clone(),
            restarts: crew.pass.algorithm().has_table(),
        };
        worker.charge(Work::Order, moves.len());
        let attend = || {
            let sequel = crew.points[index].attend(worker, crew.advertiser(worker, index));
            (sequel.task.is_some() || sequel.closed.is_some()).then_some(sequel)
        };
        let mut sequel = crew.points[index].open(
            worker,
            split,
            admission,
            standing,
            crew.advertiser(worker, index),
        );
        if sequel.recruits {
            self.outreach.opened(self, level);
        }
        loop {
            if let Some(closed) = sequel.closed {
                *standing = closed?;
                return Ok(());
            }
            if let Some(task) = crew.follow_up(worker, index, sequel, OWNER_RECRUITS) {
                self.work(searcher, node, task);
            }
            sequel = attend().unwrap_or_else(|| {
                let sequel = self.help_until(searcher, level + 1, attend);
                // Helping elsewhere took the searcher off this node's path.
                searcher.enter(&site);
                sequel
            });
        }
    }

    fn poll_interval(&self) -> u64 {
        match self.crew.pass.algorithm() {
            Algorithm::Minimax => MINIMAX_POLL_INTERVAL,
            Algorithm::Alphabeta | Algorithm::Pvs => EXACT_POLL_INTERVAL,
            Algorithm::Selective => SELECTIVE_POLL_INTERVAL,
        }
    }

    fn poll(&self) -> Searched<()> {
        self.outreach.poll(self);
        if self.crew.holds(self.worker, &self.ties.borrow()) { Ok(()) } else { Err(Aborted) }
    }

    fn probing(&self, key: u64, depth: Depth) {
        self.outreach.probing(self, key, depth);
    }

    fn stored(&self, key: u64, entry: Entry) {
        self.outreach.stored(self, key, entry);
    }
}
