//! The shape and the memory latencies of this machine.

use std::hint::black_box;
use std::time::Instant;

use plyscale_search::Table;
use plyscale_sim::Topology;

const PROBES: u32 = 400_000;
const ROUNDS: usize = 5;

/// From Linux's description of the processors.
pub(super) fn topology() -> Option<Topology> {
    let read =
        |path: &str| std::fs::read_to_string(format!("/sys/devices/system/cpu/cpu0/{path}")).ok();
    let kib = |index: usize| {
        read(&format!("cache/index{index}/size"))?.trim().strip_suffix('K')?.parse().ok()
    };
    let count_in_mask = |path: &str| {
        let digits = read(path)?;
        Some(
            digits
                .chars()
                .filter_map(|digit| digit.to_digit(16))
                .map(|bits| bits.count_ones() as usize)
                .sum::<usize>(),
        )
    };
    let (per_core, per_socket) =
        (count_in_mask("topology/thread_siblings")?, count_in_mask("topology/core_siblings")?);
    let processors = std::fs::read_to_string("/proc/cpuinfo")
        .ok()?
        .lines()
        .filter(|line| line.starts_with("processor"))
        .count();
    Some(Topology {
        sockets: (processors / per_socket).max(1),
        cores_per_socket: per_socket / per_core,
        l1_kib: kib(0)?,
        l2_kib: kib(2)?,
        l3_kib: kib(3)?,
        cores_per_l3: count_in_mask("cache/index3/shared_cpu_map")?.min(per_socket) / per_core,
    })
}

/// The nanoseconds that a probe takes beyond a first-level hit: in the second level, the third, and memory.
pub(super) fn probe_latencies(shape: &Topology) -> [f64; 3] {
    let in_l1 = probe_nanos(shape.l1_kib / 4);
    let beyond_l2 = (shape.l2_kib * 4).min(shape.l3_kib / 2);
    [shape.l2_kib / 3, beyond_l2, shape.l3_kib * 8].map(|kib| (probe_nanos(kib) - in_l1).max(0.0))
}

fn probe_nanos(table_kib: usize) -> f64 {
    let table = Table::new(table_kib << 10);
    table.clear_part(0, 1);
    let mut key = 1u64;
    let mut round = || {
        let began = Instant::now();
        for _ in 0..PROBES {
            // Each key depends on the word just read, so no two misses overlap.
            key = key.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1) ^ table.first_word(key);
        }
        black_box(key);
        began.elapsed().as_secs_f64() * 1e9 / f64::from(PROBES)
    };
    super::work::median((0..ROUNDS).map(|_| round()).collect())
}
