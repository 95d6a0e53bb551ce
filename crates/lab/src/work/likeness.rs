//! Keeping unlike rows out of one series, and out of one speedup.

use std::collections::BTreeSet;

use plyscale_results::{Manifest, Series};

use super::Ledger;
use crate::{Assignment, Binary, Error};

impl Ledger {
    /// Refuses `assignments` if the rows of their series, or of its baselines, came from another binary or
    /// processor. `cpu` is `None` where it is not known yet, as on a login node.
    pub(crate) fn check_like(
        &self,
        manifest: &Manifest,
        assignments: &[Assignment],
        binary: &Binary,
        cpu: Option<&str>,
    ) -> Result<(), Error> {
        let names: BTreeSet<_> =
            assignments.iter().map(|assignment| &assignment.task.series).collect();
        let growing = manifest.series.iter().filter(|series| names.contains(&series.name));
        // Baselines stand first, and a refusal is clearer if it names a series that the user asked for.
        growing.rev().try_for_each(|series| self.check_series(series, binary, cpu))
    }

    fn check_series(
        &self,
        series: &Series,
        binary: &Binary,
        cpu: Option<&str>,
    ) -> Result<(), Error> {
        let build = binary.build_of(series)?;
        // Simulated time does not depend on the processor that computes it.
        let cpu =
            cpu.filter(|_| series.points.iter().any(|point| series.widest_side(point).is_some()));
        let baselines: BTreeSet<_> = series.points.iter().map(|point| &point.baseline).collect();
        for name in [&series.name].into_iter().chain(baselines) {
            for maker in self.makers(name) {
                let unlike = match cpu {
                    _ if maker.build != build => {
                        format!("another binary ({}; this is {build})", maker.build)
                    }
                    Some(cpu) if maker.cpu != cpu => {
                        format!("another CPU ({}; this is {cpu})", maker.cpu)
                    }
                    _ => continue,
                };
                let role = if *name == series.name {
                    String::new()
                } else {
                    format!(", the baseline of `{}`,", series.name)
                };
                return Err(Error::refused(format!(
                    "series `{name}`{role} has rows from {unlike}; {}",
                    remedy(&series.name)
                )));
            }
        }
        Ok(())
    }
}

pub(super) fn remedy(series: &str) -> String {
    let word = shlex::try_quote(series).unwrap_or(series.into());
    format!("choose another --out, or set the old rows aside with --redo {word}")
}
