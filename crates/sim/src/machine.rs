//! One simulation: its workers, where they sit, and everything they share.

use std::cell::RefCell;
use std::rc::Rc;

use plyscale_runtime::{CacheCounts, Communicator, Placement, Team};

use crate::costs::Costs;
use crate::memory::MemorySystem;
use crate::network::{Fabric, Group};
use crate::scheduler::Scheduler;
use crate::team::{RankTeam, Threads};
use crate::{Profile, Topology};

/// What to simulate. The same values and the same job give the same result, to the bit.
#[derive(Clone, Copy)]
pub struct Simulation<'a> {
    pub profile: &'a Profile,
    pub ranks: usize,
    /// In each rank.
    pub threads: usize,
    pub placement: Placement,
    /// Seeds the jitter of each worker's costs.
    pub seed: u64,
    /// Without the cache model, only what a variant shares between threads is charged for.
    pub models_caches: bool,
}

/// A worker and the core it runs on. Nodes, sockets and caches are numbered across the machine.
pub(crate) struct Core {
    pub worker: usize,
    pub rank: usize,
    pub node: usize,
    pub socket: usize,
    pub l3: usize,
    pub costs: Costs,
}

pub(crate) struct Machine {
    pub scheduler: Scheduler,
    /// Rank by rank, and thread by thread.
    pub cores: Vec<Core>,
    pub threads_per_rank: usize,
    pub models_caches: bool,
    pub memory: RefCell<MemorySystem>,
    pub threads: Threads,
    pub fabric: Fabric,
}

thread_local! {
    /// Teams and communicators must be `Sync`, so they are plain numbers that find the machine here.
    static MACHINE: RefCell<Option<Rc<Machine>>> = const { RefCell::new(None) };
}

impl Machine {
    pub fn current() -> Rc<Machine> {
        MACHINE
            .with_borrow(Clone::clone)
            .expect("a simulated worker is used outside its simulation")
    }

    pub fn running(&self) -> &Core {
        &self.cores[self.scheduler.running()]
    }

    pub fn cores_of(&self, rank: usize) -> &[Core] {
        &self.cores[rank * self.threads_per_rank..][..self.threads_per_rank]
    }
}

impl Simulation<'_> {
    /// Runs `job` as every rank. Returns each rank's result, and the modelled cache misses.
    pub fn run<T>(
        &self,
        job: &dyn Fn(&dyn Team, &dyn Communicator) -> T,
    ) -> (Vec<T>, Option<CacheCounts>) {
        let cores = self.cores();
        let machine = Rc::new(Machine {
            scheduler: Scheduler::new(cores.len()),
            memory: RefCell::new(MemorySystem::new(
                &self.profile.topology,
                &cores,
                cores.len() + 2 * self.ranks,
            )),
            threads: Threads::new(cores.len(), self.ranks),
            fabric: Fabric::new(self.ranks),
            threads_per_rank: self.threads,
            models_caches: self.models_caches,
            cores,
        });
        MACHINE.set(Some(machine.clone()));
        let mut results: Vec<Option<T>> = (0..self.ranks).map(|_| None).collect();
        for (rank, result) in results.iter_mut().enumerate() {
            let (team, world) =
                (RankTeam { rank, size: self.threads }, Group::world(rank, self.ranks));
            let body = move || *result = Some(job(&team, &world));
            // SAFETY: only `run` below resumes workers, and all that they borrow outlives that call.
            unsafe { machine.scheduler.spawn(rank * self.threads, 0, body) };
        }
        machine.scheduler.run();
        MACHINE.take();
        let counts = self.models_caches.then(|| machine.memory.borrow().counts());
        (results.into_iter().flatten().collect(), counts)
    }

    /// Fills as few nodes as hold the workers, with whole ranks. A rank too large for a node gets
    /// an imaginary one with more sockets.
    fn cores(&self) -> Vec<Core> {
        let Topology { cores_per_socket, cores_per_l3, .. } = self.profile.topology;
        let node_cores =
            self.profile.topology.cores().max(self.threads.next_multiple_of(cores_per_socket));
        let nodes = self.ranks.div_ceil(node_cores / self.threads);
        let per_node = self.ranks.div_ceil(nodes) * self.threads;
        let mut random = fastrand::Rng::with_seed(self.seed);
        let core = |worker: usize| {
            let node = worker / per_node;
            let slot =
                node * node_cores + self.placement.slot(worker % per_node, per_node, node_cores);
            let socket = slot / cores_per_socket;
            let l3 = socket * cores_per_socket.div_ceil(cores_per_l3)
                + slot % cores_per_socket / cores_per_l3;
            let costs = Costs::jittered(self.profile, &mut random);
            Core { worker, rank: worker / self.threads, node, socket, l3, costs }
        };
        (0..self.ranks * self.threads).map(core).collect()
    }
}
