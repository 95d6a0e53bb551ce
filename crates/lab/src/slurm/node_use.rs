//! Keeping times from shared nodes apart from those of exclusive ones.

use std::collections::BTreeMap;

use plyscale_results::Folder;

use super::{Batch, Role, Schedule};
use crate::{Error, Work};

impl Schedule {
    /// Refuses to put times from shared nodes and from exclusive ones into one series or speedup.
    pub fn check_node_use(&self, work: &Work, folder: &Folder) -> Result<(), Error> {
        let timed =
            self.batches.iter().filter(|batch| matches!(batch.role, Role::Measure | Role::Pilot));
        let Some(ours) = timed.clone().next().map(Batch::node_use) else { return Ok(()) };
        let mut compared = BTreeMap::new();
        for task in timed.flat_map(|batch| batch.jobs.iter().flatten()) {
            compared.extend(
                [&task.series, &task.locate(&work.manifest).1.baseline]
                    .map(|name| (name, &task.series)),
            );
        }
        let mut clash = None;
        folder.for_each_row(|row| {
            let unlike =
                row.node_use.filter(|&theirs| theirs != ours && !work.redo.contains(&row.series));
            if let Some((theirs, series)) = unlike.zip(compared.get(&row.series)) {
                clash = Some((row.series, theirs, series));
            }
        })?;
        clash.map_or(Ok(()), |(held, theirs, series)| {
            Err(Error::refused(format!(
                "series `{held}` has rows from {theirs} nodes, and these would be {ours}; keep to {theirs} nodes, choose another --out, or --redo `{series}`"
            )))
        })
    }
}
