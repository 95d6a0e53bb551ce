use std::ops::Range;

/// Block `index` of `blocks` consecutive blocks of `0..items`. Their sizes differ by at most one,
/// and the longer ones come first.
pub fn block(index: usize, blocks: usize, items: usize) -> Range<usize> {
    let start = |index: usize| index * (items / blocks) + index.min(items % blocks);
    start(index)..start(index + 1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_cover_all_items_evenly() {
        let deal = |blocks, items| {
            (0..blocks).map(|index| super::block(index, blocks, items)).collect::<Vec<_>>()
        };
        assert_eq!(deal(3, 8), [0..3, 3..6, 6..8]);
        assert_eq!(deal(3, 2), [0..1, 1..2, 2..2]);
    }
}
