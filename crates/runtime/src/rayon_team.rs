//! A team of real threads: a rayon pool.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::{Member, Team, granted_cores, pin_this_thread};

/// Room for the deepest path, with a variant's frames between the node routine's.
const STACK_BYTES: usize = 16 << 20;
/// Waking a sleeping thread takes far longer than most waits in a search, so a thread spins first.
const SPIN: Duration = Duration::from_millis(2);

pub struct RayonTeam {
    pool: ThreadPool,
    bells: Vec<CachePadded<Bell>>,
    /// Spinning would keep the awaited thread off its core.
    crowded: bool,
    started: Instant,
}

struct Bell {
    rung: AtomicBool,
    thread: Thread,
}

struct PoolThread<'a> {
    team: &'a RayonTeam,
    index: usize,
}

/// Whether the caller is one of the threads of a [`RayonTeam`].
pub fn is_pool_thread() -> bool {
    rayon::current_thread_index().is_some()
}

impl RayonTeam {
    /// Starts the threads. Thread `i` is pinned to `cores[i]`, if there is one.
    pub fn new(size: usize, cores: Vec<usize>) -> Result<RayonTeam, ThreadPoolBuildError> {
        let pool = ThreadPoolBuilder::new().num_threads(size).stack_size(STACK_BYTES).build()?;
        let bells = pool.broadcast(|context| {
            if let Some(&core) = cores.get(context.index()) {
                pin_this_thread(&[core]);
            }
            CachePadded::new(Bell { rung: AtomicBool::new(false), thread: thread::current() })
        });
        Ok(RayonTeam { pool, bells, crowded: size > granted_cores(), started: Instant::now() })
    }

    /// Runs `leader` on member 0, so that no pass has to wake the calling thread. What the leader
    /// sends is given to `listen` on the calling thread.
    pub fn lead<T: Send, M: Send>(
        &self,
        leader: impl FnOnce(mpsc::Sender<M>) -> T + Send,
        listen: impl FnMut(M),
    ) -> T {
        let (sender, receiver) = mpsc::channel();
        let (task, result) = (Mutex::new(Some((leader, sender))), Mutex::new(None));
        self.pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, context| {
                if context.index() == 0 {
                    let (leader, sender) = task.lock().unwrap().take().expect("one member leads");
                    *result.lock().unwrap() = Some(leader(sender));
                }
            });
            receiver.into_iter().for_each(listen);
        });
        result.into_inner().unwrap().expect("the leader finished")
    }
}

impl Team for RayonTeam {
    fn size(&self) -> usize {
        self.bells.len()
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn on_each(&self, job: &(dyn Fn(&dyn Member) + Sync)) {
        self.pool.broadcast(|context| job(&PoolThread { team: self, index: context.index() }));
    }

    fn on_caller(&self, job: &mut dyn FnMut(&dyn Member)) {
        let index = self.pool.current_thread_index().expect("called from inside the pool");
        job(&PoolThread { team: self, index });
    }
}

impl Member for PoolThread<'_> {
    fn index(&self) -> usize {
        self.index
    }

    fn park(&self) {
        let rung = &self.team.bells[self.index].rung;
        let began = Instant::now();
        while !rung.load(Ordering::Relaxed) {
            if self.team.crowded || began.elapsed() > SPIN {
                thread::park();
            } else {
                std::hint::spin_loop();
            }
        }
        rung.swap(false, Ordering::Acquire);
    }

    fn unpark(&self, index: usize) {
        let bell = &self.team.bells[index];
        bell.rung.swap(true, Ordering::Release);
        bell.thread.unpark();
    }
}
