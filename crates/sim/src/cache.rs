//! One set-associative cache that replaces the least recently used line.

use plyscale_runtime::Address;

/// A line's identity in the high bits and its version in the low 16. A write by another core
/// invalidates a copy simply by moving the line on to its next version.
#[derive(Clone, Copy)]
pub struct Tag(u64);

impl Tag {
    /// `line` is not 0.
    pub fn new(line: u64, version: u16) -> Tag {
        Tag(line << 16 | u64::from(version))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    Hit,
    Invalidated,
    Absent,
}

pub struct Cache<const WAYS: usize> {
    /// Set after set, each with its most recent line first.
    tags: Vec<u64>,
    sets: u32,
}

impl<const WAYS: usize> Cache<WAYS> {
    pub fn new(kib: usize) -> Self {
        let sets = (kib * 1024 / Address::LINE_BYTES / WAYS).max(1);
        Cache { tags: vec![0; sets * WAYS], sets: sets as u32 }
    }

    /// Looks a line up and leaves it in the cache. `place` stands for its physical address.
    #[inline]
    pub fn access(&mut self, place: u32, tag: Tag) -> Lookup {
        let set = &mut self.tags[(place % self.sets) as usize * WAYS..][..WAYS];
        let mut carried = tag.0;
        for way in set {
            carried = std::mem::replace(way, carried);
            if carried >> 16 == tag.0 >> 16 {
                return if carried == tag.0 { Lookup::Hit } else { Lookup::Invalidated };
            }
            if carried == 0 {
                break;
            }
        }
        Lookup::Absent
    }
}

#[cfg(test)]
mod tests {
    use super::Lookup::*;
    use super::*;

    #[test]
    fn the_least_recent_line_of_a_set_goes_first() {
        let mut cache = Cache::<2>::new(1);
        let seen = [1, 2, 1, 3, 1, 2].map(|line| cache.access(0, Tag::new(line, 0)));
        assert_eq!(seen, [Absent, Absent, Hit, Absent, Hit, Absent]);
        assert_eq!(cache.access(0, Tag::new(2, 1)), Invalidated);
    }
}
