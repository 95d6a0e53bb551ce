//! Tasks with their needs, and the ways in which a schedule groups them.

use std::collections::BTreeMap;

use plyscale_results::{Point, Series};

use super::{Basis, Batch, Shape};
use crate::Task;

/// A task with its needs.
pub struct Item<'a> {
    pub task: &'a Task,
    pub series: &'a Series,
    pub point: &'a Point,
    /// `None` for a simulation.
    pub shape: Option<Shape>,
    pub seconds: f64,
    pub basis: Basis,
}

/// The time allowed to one series at one worker count, and its price.
#[derive(Clone, Debug)]
pub struct Share {
    pub series: String,
    pub workers: usize,
    pub is_measured: bool,
    pub tasks: usize,
    pub seconds: f64,
    pub su: f64,
    pub basis: Basis,
}

type Groups<'a, K> = BTreeMap<K, Vec<&'a Item<'a>>>;

/// An array has one shape, and the scheduler would finish one shape's repeats before it began
/// another's. So several shapes go in waves: the first repeat, then two more, then four, and so on.
pub fn waves_and_shapes<'a>(items: &[&'a Item<'a>]) -> Groups<'a, (usize, Option<(usize, usize)>)> {
    let size = |item: &Item| item.shape.as_ref().map(Shape::size);
    let one_shape = items.iter().all(|item| size(item) == size(items[0]));
    let (mut groups, mut wave) = (Groups::new(), 0);
    for (repeat, number) in items.chunk_by(|a, b| a.task.repeat == b.task.repeat).zip(1_usize..) {
        if !one_shape && !repeat[0].task.is_timeline() {
            wave = number.ilog2() as usize;
        }
        repeat.iter().for_each(|&item| groups.entry((wave, size(item))).or_default().push(item));
    }
    groups
}

/// For each series, the first item of each point that fits on so many nodes, or else of its smallest point.
pub fn points_within<'a>(items: &'a [Item<'a>], nodes: usize) -> Groups<'a, &'a str> {
    let mut firsts = BTreeMap::new();
    for item in items {
        firsts.entry((item.series.name.as_str(), item.point.workers)).or_insert(item);
    }
    let mut groups = Groups::new();
    for ((series, _), item) in firsts {
        let points = groups.entry(series).or_default();
        if points.is_empty() || item.shape.as_ref().is_none_or(|shape| shape.nodes <= nodes) {
            points.push(item);
        }
    }
    groups
}

pub fn largest_shape(items: &[&Item]) -> Option<Shape> {
    items.iter().filter_map(|item| item.shape.as_ref()).max_by_key(|shape| shape.size()).cloned()
}

pub fn shares(items: &[Item], simulations: Option<&Batch>) -> Vec<Share> {
    let mut shares = BTreeMap::new();
    for &Item { task, series, ref shape, seconds, basis, .. } in items {
        let blank = || Share {
            series: task.series.clone(),
            workers: task.workers,
            is_measured: shape.is_some(),
            tasks: 0,
            seconds: 0.0,
            su: 0.0,
            basis,
        };
        let share =
            shares.entry((!series.automatic, &task.series, task.workers)).or_insert_with(blank);
        let in_one_lane = || simulations.map(|batch| batch.shape.su(seconds) / batch.lanes as f64);
        share.su += shape
            .as_ref()
            .map(|shape| shape.su(seconds))
            .or_else(in_one_lane)
            .expect("it is in some batch");
        share.seconds += seconds;
        share.tasks += 1;
        share.basis = share.basis.max(basis);
    }
    shares.into_values().collect()
}
