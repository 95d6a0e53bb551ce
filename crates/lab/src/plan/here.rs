//! Whether a plan can run on the machine at hand.

use plyscale_results::{Family, Series, Source};

use crate::{Binary, Error, Plan};

impl Plan {
    /// Refuses to time more workers than the `granted` cores, unless the experiment allows it, and
    /// refuses an outside engine that is not here.
    pub fn check_here(&self, binary: &Binary, granted: usize) -> Result<(), Error> {
        let manifest = &self.manifest;
        // A launcher of the user's own may reach other machines. Each task checks what its ranks get.
        let is_local =
            |series: &Series| series.family != Family::Ranks || manifest.launcher.is_none();
        for series in manifest.series.iter().filter(|series| series.source == Source::Measured) {
            let most = series.points.last().map_or(1, |point| point.workers);
            if most > granted && is_local(series) && !manifest.oversubscribe {
                return Err(Error::Refused(too_few_cores(&series.name, most, granted)));
            }
            binary.build_of(series)?;
        }
        Ok(())
    }
}

pub fn too_few_cores(series: &str, workers: usize, granted: usize) -> String {
    let cores = if granted == 1 { "one core was".into() } else { format!("{granted} cores were") };
    format!(
        "series `{series}` has {workers} workers, but {cores} granted, so its times would mean nothing; \
         use fewer workers, --simulate bridges2, or --oversubscribe for node counts alone"
    )
}
