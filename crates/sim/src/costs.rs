//! A profile's costs as one worker pays them, in whole picoseconds.

use fastrand::Rng;
use plyscale_search::{Work, WorkDone};

use crate::Profile;

/// Virtual time. Whole numbers make a simulation repeat to the bit.
pub type Picos = u64;

const JITTER: f64 = 0.02;

#[derive(Clone)]
pub struct Costs {
    work: [Picos; Work::ALL.len()],
    pub l2_hit: Picos,
    pub l3_hit: Picos,
    same_socket: Picos,
    other_socket: Picos,
    within_node: Picos,
    between_nodes: Picos,
    pub per_kilobyte: Picos,
    pub call: Picos,
    pub split: Picos,
}

impl Costs {
    /// Each cost is moved by up to 2% either way.
    pub fn jittered(profile: &Profile, random: &mut Rng) -> Costs {
        let mut picos =
            |ns: f64| (ns * 1e3 * (1.0 + JITTER * (2.0 * random.f64() - 1.0))).round() as Picos;
        let (memory, network) = (profile.memory_ns, profile.network);
        Costs {
            work: Work::ALL.map(|(_, name)| picos(profile.work_ns[name])),
            l2_hit: picos(memory.l2_hit),
            l3_hit: picos(memory.l3_hit),
            same_socket: picos(memory.same_socket),
            other_socket: picos(memory.other_socket),
            within_node: picos(network.within_node_ns),
            between_nodes: picos(network.between_nodes_ns),
            per_kilobyte: picos(1e3 / network.gigabytes_per_second),
            call: picos(network.call_ns),
            split: picos(network.split_ns),
        }
    }

    #[inline]
    pub fn of(&self, done: &WorkDone) -> Picos {
        self.work.iter().zip(done.0).map(|(cost, count)| cost * Picos::from(count)).sum()
    }

    /// Fetching a line from memory or from another core.
    pub fn fetch(&self, crosses_sockets: bool) -> Picos {
        if crosses_sockets { self.other_socket } else { self.same_socket }
    }

    pub fn latency(&self, crosses_nodes: bool) -> Picos {
        if crosses_nodes { self.between_nodes } else { self.within_node }
    }

    pub fn transfer(&self, bytes: usize) -> Picos {
        self.per_kilobyte * bytes as Picos / 1000
    }
}

/// The steps of a binary tree over `members`.
pub fn tree_steps(members: usize) -> Picos {
    members.next_power_of_two().ilog2().into()
}
