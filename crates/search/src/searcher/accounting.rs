//! Counting nodes, polling for an abort, and keeping the meter informed.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

use super::{Rules, Searcher};
use crate::{Access, Memory, Move, Node, Score, Searched, Visit, Work};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Positions visited.
    pub nodes: u64,
    /// Nodes that were scored without children.
    pub leaves: u64,
}

impl Add for Counts {
    type Output = Counts;
    fn add(self, other: Counts) -> Counts {
        Counts { nodes: self.nodes + other.nodes, leaves: self.leaves + other.leaves }
    }
}

impl Sub for Counts {
    type Output = Counts;
    fn sub(self, other: Counts) -> Counts {
        Counts { nodes: self.nodes - other.nodes, leaves: self.leaves - other.leaves }
    }
}

impl Searcher<'_> {
    pub fn counts(&self) -> Counts {
        self.counts
    }

    #[inline(always)]
    pub(super) fn count_node<R: Rules>(&mut self) -> Searched<()> {
        if R::METERED {
            self.report_work();
        }
        if self.counts.nodes >= self.next_poll {
            self.poll()?;
        }
        self.counts.nodes += 1;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn leaf(&mut self, score: Score) -> Score {
        self.counts.leaves += 1;
        score
    }

    #[cold]
    fn poll(&mut self) -> Searched<()> {
        let nodes = self.counts.nodes;
        if nodes >= self.next_check {
            let fresh = self.counts - std::mem::replace(&mut self.refereed, self.counts);
            self.next_check = nodes.saturating_add(self.in_nodes(self.referee.check(fresh)?));
        }
        self.sharing.poll()?;
        let interval = self.in_nodes(self.sharing.poll_interval());
        self.next_poll = self.next_check.min(nodes.saturating_add(interval));
        Ok(())
    }

    /// Shortens an interval where nodes are slow.
    fn in_nodes(&self, interval: u64) -> u64 {
        self.setup
            .evaluator
            .as_ref()
            .map_or(interval, |evaluator| interval / evaluator.effort().max(1))
    }

    #[inline(always)]
    pub(crate) fn charge<R: Rules>(&mut self, work: Work, count: usize) {
        if R::METERED {
            self.unreported.add(work, count as u32);
        }
    }

    #[inline(always)]
    pub(crate) fn touch<R: Rules>(&self, start: Memory, bytes: usize, access: Access) {
        if R::METERED
            && let Some(meter) = self.meter
        {
            meter.touch(start, bytes, access);
        }
    }

    #[inline(always)]
    pub(super) fn best_updated<R: Rules>(&self, times: u32) {
        if R::METERED
            && let Some(meter) = self.meter
        {
            meter.best_updated(times);
        }
    }

    #[inline(always)]
    pub(super) fn report_work(&mut self) {
        if let Some(meter) = self.meter {
            meter.work(&self.unreported);
        }
        self.unreported = Default::default();
    }

    /// Reports `node` to the trace, or with `leaf`, the child that this move leads to.
    #[inline(always)]
    pub(super) fn record_visit(&self, node: &Node, leaf: Option<Move>, score: Score) {
        let Some(trace) = self.trace else { return };
        let mut path = self.path[..node.ply.0].to_vec();
        path.extend(leaf.map(Some));
        let depth = node.depth - i32::from(leaf.is_some());
        trace.visited(Visit { path, depth, window: node.window, score });
    }
}

impl Drop for Searcher<'_> {
    fn drop(&mut self) {
        self.referee.settle(self.counts - self.refereed);
    }
}
