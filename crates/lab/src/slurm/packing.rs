//! Cutting a list of tasks into a few jobs of like length, keeping their order.

/// The lengths of consecutive runs of `seconds`, with the longest run's total.
///
/// There are as few runs as fit within `room`, where one item that is too long stands alone. All
/// jobs of an array have one time limit, so the longest run is then made as short as it can be.
pub fn cut(seconds: &[u64], room: u64) -> (Vec<usize>, u64) {
    let longest_item = seconds.iter().copied().max().unwrap_or(0);
    let (mut low, mut high) = (longest_item, room.max(longest_item));
    let fewest = fill(seconds, high).len();
    while low < high {
        let middle = low.midpoint(high);
        if fill(seconds, middle).len() <= fewest { high = middle } else { low = middle + 1 }
    }
    (fill(seconds, high), high)
}

fn fill(seconds: &[u64], room: u64) -> Vec<usize> {
    let (mut runs, mut used) = (Vec::new(), 0);
    for &item in seconds {
        match runs.last_mut() {
            Some(length) if used + item <= room => (*length, used) = (*length + 1, used + item),
            _ => {
                runs.push(1);
                used = item;
            }
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_evened_out() {
        assert_eq!(cut(&[10; 10], 90), (vec![5, 5], 50));
        assert_eq!(cut(&[1, 500, 1, 1], 60), (vec![1, 1, 2], 500));
    }

    #[test]
    fn every_item_is_in_one_run_that_fits() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let seconds: Vec<_> = (0..random.usize(1..60)).map(|_| random.u64(1..=100)).collect();
            let room = random.u64(100..1000);
            let (runs, longest) = cut(&seconds, room);
            let mut rest = seconds.iter();
            let totals: Vec<u64> =
                runs.iter().map(|&length| rest.by_ref().take(length).sum()).collect();
            assert_eq!(runs.iter().sum::<usize>(), seconds.len());
            assert!(totals.iter().max() == Some(&longest) && longest <= room);
        }
    }
}
