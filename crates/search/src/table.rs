//! The lock-free transposition table.
//!
//! Threads race on it freely. A slot is two words, the entry and the entry XOR the key, so words
//! from different writes verify against no key and read as a miss. A lost write only costs time.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use memmap2::MmapMut;
use serde::{Deserialize, Serialize};

use crate::{Bound, Depth, Move, Ply, Score};

/// What a search found out about a position, packed in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry(u64);

impl Entry {
    const SEARCH_SHIFT: u32 = 42;

    pub(crate) fn new(
        best: Option<Move>,
        score: Score,
        bound: Bound,
        depth: Depth,
        ply: Ply,
    ) -> Self {
        let score = score.seen_from(ply.0 as i32).0 as u16;
        Entry(
            u64::from(Move::pack(best))
                | u64::from(score) << 16
                | (depth.0.clamp(0, 255) as u64) << 32
                | (bound as u64) << 40,
        )
    }

    pub(crate) fn best_move(self) -> Option<Move> {
        Move::unpack(self.0 as u16)
    }

    pub(crate) fn score(self, ply: Ply) -> Score {
        Score((self.0 >> 16) as i16 as i32).seen_from(-(ply.0 as i32))
    }

    pub fn depth(self) -> Depth {
        Depth((self.0 >> 32) as u8 as i32)
    }

    pub fn bound(self) -> Bound {
        Bound::ALL[((self.0 >> 40) as usize & 3).min(2)]
    }

    /// Which search stored it. An empty slot has 0.
    fn search(self) -> u32 {
        (self.0 >> Self::SEARCH_SHIFT) as u32
    }
}

#[repr(C)]
struct Slot {
    check: AtomicU64,
    entry: AtomicU64,
}

impl Slot {
    #[inline(always)]
    fn read(&self) -> (u64, Entry) {
        let entry = self.entry.load(Relaxed);
        (self.check.load(Relaxed) ^ entry, Entry(entry))
    }

    #[inline(always)]
    fn write(&self, key: u64, entry: u64) {
        self.check.store(key ^ entry, Relaxed);
        self.entry.store(entry, Relaxed);
    }
}

/// One cache line.
type Bucket = [Slot; 4];

pub struct Table {
    /// Mapped rather than allocated, to get huge pages and to let the clearing thread place them.
    memory: memmap2::MmapRaw,
    search: AtomicU32,
}

impl Table {
    pub const BUCKET_BYTES: usize = size_of::<Bucket>();

    /// An empty table of about this size.
    ///
    /// # Panics
    /// If the system refuses the memory. [`Table::try_new`] reports that instead.
    pub fn new(bytes: usize) -> Table {
        Self::try_new(bytes).expect("no memory for the transposition table")
    }

    pub fn try_new(bytes: usize) -> std::io::Result<Table> {
        let memory = MmapMut::map_anon((bytes / Self::BUCKET_BYTES).max(1) * Self::BUCKET_BYTES)?;
        // Only advice: the table works the same on small pages.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Table { memory: memory.into(), search: AtomicU32::new(1) })
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        let count = self.memory.len() / Self::BUCKET_BYTES;
        // SAFETY: the mapping is writable, page-aligned, zero-filled and lives as long as `self`.
        // Any bits are a valid bucket, and every access to it goes through these atomics.
        unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast(), count) }
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets().len() as u128) >> 64) as usize
    }

    /// The byte offset of the key's bucket.
    #[inline(always)]
    pub fn offset(&self, key: u64) -> usize {
        self.index(key) * Self::BUCKET_BYTES
    }

    /// Starts fetching the key's bucket from memory.
    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        let _bucket = self.memory.as_ptr().wrapping_add(self.offset(key));
        // SAFETY: every x86-64 processor has the instruction, and it faults on no address.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(_bucket.cast());
        }
    }

    /// The first word of the key's bucket, for timing memory.
    pub fn first_word(&self, key: u64) -> u64 {
        self.buckets()[self.index(key)][0].entry.load(Relaxed)
    }

    /// Empties one of `parts` equal parts, so that threads can share the job.
    pub fn clear_part(&self, part: usize, parts: usize) {
        let buckets = self.buckets();
        let range = buckets.len() * part / parts..buckets.len() * (part + 1) / parts;
        buckets[range].as_flattened().iter().for_each(|slot| slot.write(0, 0));
    }

    /// Marks all entries as coming from an earlier root.
    pub fn begin_search(&self) {
        if self.search.fetch_add(1, Relaxed) + 1 == 1 << (u64::BITS - Entry::SEARCH_SHIFT) {
            self.clear_part(0, 1);
            self.search.store(1, Relaxed);
        }
    }

    #[inline(always)]
    pub fn is_from_this_root(&self, entry: Entry) -> bool {
        entry.search() == self.search.load(Relaxed)
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        let slots = self.buckets()[self.index(key)].iter().map(Slot::read);
        slots
            .into_iter()
            .find(|&(stored, entry)| stored == key && entry.0 != 0)
            .map(|(_, entry)| entry)
    }

    /// Replaces the key's own entry, or else the bucket's oldest and shallowest.
    #[inline(always)]
    pub fn store(&self, key: u64, entry: Entry) {
        let search = self.search.load(Relaxed);
        let mut word =
            entry.0 & ((1 << Entry::SEARCH_SHIFT) - 1) | u64::from(search) << Entry::SEARCH_SHIFT;
        let bucket = &self.buckets()[self.index(key)];
        let (mut victim, mut least_worth) = (&bucket[0], i32::MAX);
        for slot in bucket {
            let (stored, old) = slot.read();
            if stored == key {
                if entry.best_move().is_none() {
                    word |= u64::from(Move::pack(old.best_move()));
                }
                victim = slot;
                break;
            }
            let worth = old.depth().0 - 8 * search.wrapping_sub(old.search()).min(64) as i32;
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        victim.write(key, word);
    }

    /// The share of slots that this search has written, from a sample.
    pub fn fill(&self) -> f64 {
        let slots = self.buckets().as_flattened();
        let sample = &slots[..slots.len().min(4096)];
        let used = sample.iter().filter(|slot| self.is_from_this_root(slot.read().1)).count();
        used as f64 / sample.len() as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry_for(key: u64) -> Entry {
        Entry::new(None, Score(key as i32 & 0xfff), Bound::Exact, Depth(key as i32 & 31), Ply::ROOT)
    }

    #[test]
    fn a_mate_is_stored_relative_to_its_node() {
        let table = Table::new(4096);
        table.store(7, Entry::new(None, Score::mated_at(Ply(9)), Bound::Upper, Depth(5), Ply(4)));
        let entry = table.probe(7).unwrap();
        assert_eq!(entry.score(Ply(2)), Score::mated_at(Ply(7)));
        assert_eq!((entry.bound(), entry.depth()), (Bound::Upper, Depth(5)));
        assert!(table.is_from_this_root(entry));
        table.begin_search();
        assert!(!table.is_from_this_root(entry));
    }

    #[test]
    fn all_64_key_bits_are_verified() {
        let table = Table::new(0);
        table.store(1 << 20 | 5, entry_for(5));
        assert!((0..64).all(|bit| table.probe((1 << 20 | 5) ^ 1 << bit).is_none()));
    }

    #[test]
    fn racing_writers_never_tear_an_entry() {
        let table = Table::new(0);
        let keys: Vec<u64> = (1..=16u64).map(|n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15)).collect();
        let hammer = |stride: usize| {
            let mut hits = 0;
            for &key in keys.iter().cycle().step_by(stride).take(300_000) {
                table.store(key, entry_for(key));
                for (key, found) in keys.iter().filter_map(|&key| Some((key, table.probe(key)?))) {
                    assert_eq!(found.score(Ply::ROOT), entry_for(key).score(Ply::ROOT));
                    hits += 1;
                }
            }
            assert!(hits > 0);
        };
        std::thread::scope(|scope| {
            scope.spawn(|| hammer(3));
            hammer(5);
        });
    }
}
