//! Hardware event counters for a process, on Linux.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CacheSource {
    Hardware,
    Modelled,
}

/// Totals over all workers for one search. What the source doesn't know is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CacheCounts {
    pub source: CacheSource,
    /// Misses of the last-level cache.
    pub misses: u64,
    /// Accesses that reached the last-level cache.
    pub references: Option<u64>,
    pub l1d_misses: Option<u64>,
    pub instructions: Option<u64>,
    pub cycles: Option<u64>,
    pub cold: Option<u64>,
    pub capacity: Option<u64>,
    pub coherence: Option<u64>,
}

impl CacheCounts {
    pub fn new(source: CacheSource, misses: u64) -> CacheCounts {
        CacheCounts {
            source,
            misses,
            references: None,
            l1d_misses: None,
            instructions: None,
            cycles: None,
            cold: None,
            capacity: None,
            coherence: None,
        }
    }

    /// The totals of two processes.
    pub fn plus(self, other: CacheCounts) -> CacheCounts {
        let both = |count: fn(CacheCounts) -> Option<u64>| Some(count(self)? + count(other)?);
        CacheCounts {
            source: self.source,
            misses: self.misses + other.misses,
            references: both(|c| c.references),
            l1d_misses: both(|c| c.l1d_misses),
            instructions: both(|c| c.instructions),
            cycles: both(|c| c.cycles),
            cold: both(|c| c.cold),
            capacity: both(|c| c.capacity),
            coherence: both(|c| c.coherence),
        }
    }
}

/// Counts events in the thread that opens it and in the threads that this one starts afterwards.
pub struct Counters {
    /// Misses first, then references, L1d misses, instructions and cycles.
    events: [Result<Event, String>; 5],
}

impl Counters {
    /// Why there will be no counts, and what to do about it.
    pub fn absence(&self) -> Option<&str> {
        self.events[0].as_ref().err().map(String::as_str)
    }

    /// Counts the events during `work`.
    pub fn measure<T>(&mut self, work: impl FnOnce() -> T) -> (T, Result<CacheCounts, String>) {
        let read = |event: &mut Result<Event, String>| event.as_mut().ok()?.read();
        let before = self.events.each_mut().map(read);
        let result = work();
        let after = self.events.each_mut().map(read);
        let [misses, references, l1d_misses, instructions, cycles] =
            std::array::from_fn(|index| after[index]?.scaled_since(before[index]?));
        let counts = misses.map(|misses| CacheCounts {
            references,
            l1d_misses,
            instructions,
            cycles,
            ..CacheCounts::new(CacheSource::Hardware, misses)
        });
        let too_short =
            "the search was too short for the hardware counters to get a turn; search deeper";
        (result, counts.ok_or_else(|| self.absence().unwrap_or(too_short).to_owned()))
    }
}

#[derive(Clone, Copy)]
struct Reading {
    count: u64,
    nanos_enabled: u64,
    /// Less than the time enabled where events take turns on too few counters.
    nanos_running: u64,
}

impl Reading {
    fn scaled_since(self, earlier: Reading) -> Option<u64> {
        let scaled = u128::from(self.count - earlier.count)
            * u128::from(self.nanos_enabled - earlier.nanos_enabled);
        scaled
            .checked_div((self.nanos_running - earlier.nanos_running).into())
            .map(|count| count as u64)
    }
}

use system::Event;

#[cfg(target_os = "linux")]
mod system {
    use std::io::ErrorKind;

    use perf_event::events::{Cache, CacheId, CacheOp, CacheResult, Hardware};
    use perf_event::{Builder, ReadFormat};

    use super::{Counters, Reading};

    pub struct Event(perf_event::Counter);

    impl Counters {
        pub fn open() -> Counters {
            let l1d =
                Cache { which: CacheId::L1D, operation: CacheOp::READ, result: CacheResult::MISS };
            let events = [
                Event::open(Hardware::CACHE_MISSES),
                Event::open(Hardware::CACHE_REFERENCES),
                Event::open(l1d),
                Event::open(Hardware::INSTRUCTIONS),
                Event::open(Hardware::CPU_CYCLES),
            ];
            Counters { events }
        }
    }

    impl Event {
        pub fn open(event: impl perf_event::events::Event) -> Result<Event, String> {
            let times = ReadFormat::TOTAL_TIME_ENABLED | ReadFormat::TOTAL_TIME_RUNNING;
            let mut builder = Builder::new(event);
            let counter =
                builder.inherit(true).exclude_kernel(true).read_format(times).enabled(true).build();
            counter.map(Event).map_err(|error| {
                let (cause, remedy) = match error.kind() {
                    ErrorKind::PermissionDenied => ("this user may not open them", "set kernel.perf_event_paranoid to 2 or less"),
                    _ => ("this machine offers none, as is usual in a virtual one", "run on bare metal"),
                };
                format!("no hardware counters: {cause}; {remedy}, or use --simulate for modelled cache misses")
            })
        }

        pub(super) fn read(&mut self) -> Option<Reading> {
            let read = self.0.read_count_and_time().ok()?;
            Some(Reading {
                count: read.count,
                nanos_enabled: read.time_enabled,
                nanos_running: read.time_running,
            })
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use super::{Counters, Reading};

    pub enum Event {}

    impl Counters {
        pub fn open() -> Counters {
            let why = "no hardware counters: they are read on Linux only; use --simulate for modelled cache misses";
            Counters { events: std::array::from_fn(|_| Err(why.to_owned())) }
        }
    }

    impl Event {
        pub(super) fn read(&mut self) -> Option<Reading> {
            match *self {}
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use perf_event::events::Software;

    use super::*;
    use crate::{RayonTeam, Team};

    #[test]
    fn multiplexed_counts_are_scaled() {
        let earlier = Reading { count: 10, nanos_enabled: 100, nanos_running: 100 };
        let later = Reading { count: 40, nanos_enabled: 500, nanos_running: 200 };
        assert_eq!(later.scaled_since(earlier), Some(120));
        assert_eq!(Reading { nanos_running: 100, ..later }.scaled_since(earlier), None);
    }

    /// Page faults go through the same calls as cache misses, and every machine has them.
    #[test]
    fn all_threads_of_a_pool_are_counted_and_only_while_measuring() {
        const BYTES: usize = 1 << 20;
        let mut counters =
            Counters { events: std::array::from_fn(|_| Event::open(Software::PAGE_FAULTS)) };
        if let Some(why) = counters.absence() {
            assert!(std::env::var("CI").as_deref() != Ok("true"), "{why}");
            return eprintln!("skipped: {why}");
        }
        let team = RayonTeam::new(3, Vec::new()).unwrap();
        let fault = || team.on_each(&|_| plyscale_search::Table::new(BYTES).clear_part(0, 1));
        fault();
        let faults = counters.measure(fault).1.unwrap().misses as usize;
        let pages = 3 * BYTES / rustix::param::page_size();
        assert!((pages..pages * 3 / 2).contains(&faults), "{faults} faults for {pages} pages");
    }
}
