//! How the serial searches grow with depth.

use std::collections::{BTreeMap, HashSet};

use plyscale_results::stats::{Case, Iteration};

use super::common::{self, MAX_PANELS};
use crate::plot::{Axis, Figure, Mark, Panel, Point, Scale, Unit};
use crate::view::{Entry, View, with_pens};

/// A depth that fewer searches finished would be a mean over the easy positions.
const MIN_SHARE_FINISHED: f64 = 0.9;

pub fn nodes(view: &View) -> Vec<Figure> {
    let (entries, left_out) = deepest(view);
    let mut marks = marks(&entries, |iteration| iteration.nodes);
    let depths = marks.iter().flat_map(|mark| &mark.points).map(|point| point.x as i32);
    if let Some(&(_, case)) = entries.first() {
        let mut move_counts = BTreeMap::new();
        for position in case.searches.all().positions() {
            *move_counts
                .entry(view.study.positions[position as usize].root_moves)
                .or_insert(0.0) += 1.0;
        }
        let mean = |depth: i32| {
            let sizes =
                move_counts.iter().map(|(&moves, count)| count * minimal_tree(moves.into(), depth));
            (f64::from(depth), sizes.sum::<f64>() / move_counts.values().sum::<f64>())
        };
        marks.insert(0, Mark::guide("minimal tree", (1..=depths.max().unwrap_or(0)).map(mean)));
    }
    let caption = format!(
        "Each iteration alone, as a mean over positions. The minimal tree is what alpha-beta visits \
         with perfect move order, if every node has as many moves as the root (Knuth and Moore). It is \
         an estimate: real trees are uneven, and a table or pruning can go below it.{left_out}"
    );
    figure(
        &entries,
        "Nodes by depth",
        Axis::new("Nodes per position", Scale::Log10, Unit::Count),
        marks,
        caption,
    )
}

pub fn time(view: &View) -> Vec<Figure> {
    let (entries, left_out) = deepest(view);
    let simulated = entries.iter().filter(|(entry, _)| entry.is_simulated()).count();
    if simulated.max(entries.len() - simulated) < 2 {
        return Vec::new();
    }
    let marks = marks(&entries, |iteration| iteration.seconds);
    let caption = format!("Each iteration alone, as a mean over positions and repeats.{left_out}");
    figure(
        &entries,
        "Time by depth",
        Axis::new("Time per position", Scale::Log10, Unit::Seconds),
        marks,
        caption,
    )
}

/// The nodes at every ply of a uniform minimal tree.
fn minimal_tree(moves: f64, depth: i32) -> f64 {
    (0..=depth).map(|ply| moves.powi((ply + 1) / 2) + moves.powi(ply / 2) - 1.0).sum()
}

/// The serial series, less those that only stop earlier than another on the same positions.
fn deepest<'v, 'a>(view: &'v View<'a>) -> (Vec<(&'v Entry<'a>, &'a Case<'a>)>, String) {
    let mut all: Vec<_> =
        view.serial().filter_map(|entry| Some((entry, entry.curve.case(1)?))).collect();
    all.retain(|(_, case)| case.searches.iterations.len() > 1);
    all.sort_by_key(|(_, case)| std::cmp::Reverse(case.searches.iterations.len()));
    let mut seen = HashSet::new();
    all.retain(|(entry, case)| {
        let s = case.series;
        seen.insert((entry.curve.folder, &s.algorithm, &s.eval, &s.options, s.source, &s.positions))
    });
    let left_out = common::keep_first(&mut all, MAX_PANELS);
    (all, left_out)
}

fn marks(entries: &[(&Entry, &Case)], sum: fn(&Iteration) -> f64) -> Vec<Mark> {
    // With no parallel series beside them, these can have the clearest pens.
    let repenned = with_pens(entries.iter().map(|&(entry, _)| entry.clone()).collect());
    let marks = repenned.iter().zip(entries).map(|(entry, (_, case))| {
        let iterations = &case.searches.iterations;
        let most = iterations.values().map(|iteration| iteration.searches).max().unwrap_or(0);
        let common = iterations
            .iter()
            .filter(|(_, i)| i.searches as f64 >= MIN_SHARE_FINISHED * most as f64);
        entry.mark(
            common
                .map(|(&depth, i)| Point::new(depth.into(), sum(i) / i.searches as f64))
                .collect(),
        )
    });
    marks.collect()
}

fn figure(
    entries: &[(&Entry, &Case)],
    title: &str,
    y: Axis,
    marks: Vec<Mark>,
    caption: String,
) -> Vec<Figure> {
    let guides = marks.iter().filter(|mark| mark.source.is_empty()).flat_map(|mark| &mark.points);
    let y = Axis { reach: guides.map(|point| point.y).collect(), ..y };
    let panel = Panel::new(Axis::new("Depth (plies)", Scale::Linear, Unit::Whole), y, marks);
    vec![
        Figure::new(title, caption, vec![panel])
            .subtitled(common::subtitle(entries.iter().map(|e| e.1))),
    ]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_minimal_tree_has_knuth_and_moores_size() {
        // With 3 moves: the root, 3 children, 5 grandchildren, 11 at the third ply.
        assert_eq!(super::minimal_tree(3.0, 3), 20.0);
    }
}
