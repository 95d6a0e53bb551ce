//! The memory system: private first and second levels, a shared third, and coherence between them.

use plyscale_runtime::{CacheCounts, CacheSource};
use plyscale_search::Access;

use crate::Topology;
use crate::cache::{Cache, Lookup, Tag};
use crate::costs::Picos;
use crate::machine::Core;

/// A cache line of one of the structures in [`MemorySystem::regions`].
#[derive(Clone, Copy)]
pub struct Line {
    pub region: usize,
    pub index: usize,
    /// The socket whose memory holds it, unless it lives wherever it was last used.
    pub home: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct LineState {
    /// The third-level caches that have ever held it, modulo 64.
    seen_by: u64,
    version: u16,
    /// The worker that last fetched it, plus one, and its socket.
    holder: u16,
    holder_socket: u8,
    /// Whether the holder has written to it and no one has read it since.
    dirty: bool,
    /// The sockets, modulo 8, on which other cores may have copies.
    shared_on: u8,
}

#[derive(Default)]
struct Misses {
    l1: u64,
    l2: u64,
    cold: u64,
    capacity: u64,
    coherence: u64,
}

pub struct MemorySystem {
    private: Vec<(Cache<8>, Cache<8>)>,
    shared: Vec<Cache<16>>,
    /// The lines of each table, history and block of shared data, as far as they have been used.
    regions: Vec<Vec<LineState>>,
    misses: Misses,
}

impl MemorySystem {
    pub fn new(shape: &Topology, cores: &[Core], regions: usize) -> MemorySystem {
        let groups = cores.iter().map(|core| core.l3 + 1).max().unwrap_or(0);
        MemorySystem {
            private: cores
                .iter()
                .map(|_| (Cache::new(shape.l1_kib), Cache::new(shape.l2_kib)))
                .collect(),
            shared: (0..groups).map(|_| Cache::new(shape.l3_kib)).collect(),
            regions: vec![Vec::new(); regions],
            misses: Misses::default(),
        }
    }

    /// What the access costs `core`.
    pub fn access(&mut self, core: &Core, line: Line, access: Access) -> Picos {
        let region = &mut self.regions[line.region];
        if line.index >= region.len() {
            region.resize((line.index + 1).next_power_of_two(), LineState::default());
        }
        let state = &mut region[line.index];
        let identity = (line.region as u64 + 1) << 32 | line.index as u64;
        // Regions start at unrelated addresses.
        let place =
            (line.index as u32).wrapping_add((line.region as u32).wrapping_mul(0x9e37_79b9));
        let (l1, l2) = &mut self.private[core.worker];
        let l3 = &mut self.shared[core.l3];

        let tag = Tag::new(identity, state.version);
        let mut cost = 0;
        if l1.access(place, tag) != Lookup::Hit {
            self.misses.l1 += 1;
            cost = core.costs.l2_hit;
            if l2.access(place, tag) != Lookup::Hit {
                self.misses.l2 += 1;
                let lookup = l3.access(place, tag);
                self.misses.count_last_level(lookup, state.seen_by >> (core.l3 % 64) & 1 == 1);
                cost = state.fetch(core, line.home, lookup);
            }
        }
        if access == Access::Write {
            if state.shared_on != 0 {
                cost = cost.max(state.invalidate_others(core));
                let tag = Tag::new(identity, state.version);
                l1.access(place, tag);
                l2.access(place, tag);
                l3.access(place, tag);
            }
            state.hold(core);
            state.dirty = true;
        }
        cost
    }

    pub fn counts(&self) -> CacheCounts {
        let Misses { l1, l2, cold, capacity, coherence } = self.misses;
        CacheCounts {
            references: Some(l2),
            l1d_misses: Some(l1),
            cold: Some(cold),
            capacity: Some(capacity),
            coherence: Some(coherence),
            ..CacheCounts::new(CacheSource::Modelled, cold + capacity + coherence)
        }
    }
}

impl Misses {
    fn count_last_level(&mut self, lookup: Lookup, seen_before: bool) {
        match lookup {
            Lookup::Hit => {}
            Lookup::Invalidated => self.coherence += 1,
            Lookup::Absent if seen_before => self.capacity += 1,
            Lookup::Absent => self.cold += 1,
        }
    }
}

impl LineState {
    /// Brings the line into a core's private caches, given what its third level had.
    fn fetch(&mut self, core: &Core, home: Option<usize>, lookup: Lookup) -> Picos {
        let held_elsewhere = self.holder != 0 && usize::from(self.holder) != core.worker + 1;
        let holder_is_far = held_elsewhere && self.holder_socket != core.socket as u8;
        let cost = if held_elsewhere && self.dirty {
            core.costs.fetch(holder_is_far)
        } else if lookup == Lookup::Hit {
            core.costs.l3_hit
        } else {
            core.costs.fetch(home.map_or(holder_is_far, |home| home != core.socket))
        };
        if held_elsewhere {
            self.shared_on |= 1 << (self.holder_socket % 8);
            self.dirty = false;
        }
        self.seen_by |= 1 << (core.l3 % 64);
        self.hold(core);
        cost
    }

    fn hold(&mut self, core: &Core) {
        (self.holder, self.holder_socket) = (core.worker as u16 + 1, core.socket as u8);
    }

    fn invalidate_others(&mut self, core: &Core) -> Picos {
        let sockets = std::mem::take(&mut self.shared_on) | 1 << (self.holder_socket % 8);
        self.version = self.version.wrapping_add(1);
        core.costs.fetch(sockets != 1 << (core.socket % 8))
    }
}
