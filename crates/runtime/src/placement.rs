//! Which core each worker runs on. Pinning works on Linux only.

/// How workers are laid over more cores than they need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// On neighbouring cores, which share caches.
    Compact,
    /// As far apart as they go, with the most cache and memory bandwidth each.
    Spread,
}

impl Placement {
    /// Which of `cores` cores, numbered socket by socket, gets the worker `index` of `workers`.
    pub fn slot(self, index: usize, workers: usize, cores: usize) -> usize {
        match self {
            Placement::Spread if workers < cores => index * cores / workers,
            _ => index % cores,
        }
    }
}

/// How many cores this process may use, by its affinity mask and its control group's quota.
pub fn granted_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// As [`granted_cores`], with the hardware threads of one core counted once where that can be read.
pub fn physical_cores() -> usize {
    match Cores::granted().physical {
        0 => granted_cores(),
        physical => physical.min(granted_cores()),
    }
}

/// The cores in this thread's affinity mask. Empty where that can't be read.
pub struct Cores {
    /// Socket by socket, and second hardware threads after all first ones.
    pub ids: Vec<usize>,
    physical: usize,
}

impl Cores {
    #[cfg(not(target_os = "linux"))]
    pub fn granted() -> Cores {
        Cores { ids: Vec::new(), physical: 0 }
    }

    #[cfg(target_os = "linux")]
    pub fn granted() -> Cores {
        use rustix::thread::{CpuSet, sched_getaffinity};
        let mask = sched_getaffinity(None).unwrap_or_default();
        let topology = |cpu: usize, name: &str| {
            let text = std::fs::read_to_string(format!(
                "/sys/devices/system/cpu/cpu{cpu}/topology/{name}"
            ));
            text.ok().and_then(|text| text.trim().parse::<usize>().ok())
        };
        let mut seen = std::collections::HashSet::new();
        let mut cpus: Vec<_> = (0..CpuSet::MAX_CPU)
            .filter(|&cpu| mask.is_set(cpu))
            .map(|cpu| {
                let core =
                    (topology(cpu, "physical_package_id"), topology(cpu, "core_id").unwrap_or(cpu));
                (!seen.insert(core), core, cpu)
            })
            .collect();
        cpus.sort_unstable();
        Cores { ids: cpus.into_iter().map(|(.., cpu)| cpu).collect(), physical: seen.len() }
    }

    /// A core for each of `workers`, or none at all if there are too few to go round.
    pub fn assign(&self, placement: Placement, workers: usize) -> Vec<usize> {
        if workers > self.ids.len() {
            return Vec::new();
        }
        let usable = self.physical.max(workers);
        (0..workers).map(|index| self.ids[placement.slot(index, workers, usable)]).collect()
    }
}

/// Keeps the calling thread on these cores, which [`Cores::granted`] once listed.
pub fn pin_this_thread(cores: &[usize]) {
    #[cfg(target_os = "linux")]
    {
        let mut mask = rustix::thread::CpuSet::new();
        cores.iter().for_each(|&core| mask.set(core));
        rustix::thread::sched_setaffinity(None, &mask).expect("a granted core can be used");
    }
    #[cfg(not(target_os = "linux"))]
    let _ = cores;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn second_hardware_threads_are_used_last() {
        let cores = Cores { ids: vec![0, 2, 4, 6, 1, 3, 5, 7], physical: 4 };
        assert_eq!(cores.assign(Placement::Compact, 2), [0, 2]);
        assert_eq!(cores.assign(Placement::Spread, 2), [0, 4]);
        assert_eq!(cores.assign(Placement::Spread, 5), [0, 2, 4, 6, 1]);
        assert!(cores.assign(Placement::Compact, 9).is_empty());
    }
}
