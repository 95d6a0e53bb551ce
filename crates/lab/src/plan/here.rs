//! Whether a plan can run on the machine at hand.

use std::path::Path;

use plyscale_engine::Player;
use plyscale_results::{Family, Series, Source};

use super::describe;
use crate::{Binary, Error, Plan};

impl Plan {
    /// Refuses to time more workers than the `granted` cores, unless the experiment allows it, and
    /// refuses an outside engine that is not here.
    pub fn check_here(&self, binary: &Binary, granted: usize) -> Result<(), Error> {
        let manifest = &self.manifest;
        if manifest.holds_matches() {
            return manifest
                .series
                .iter()
                .try_for_each(|series| self.check_match(series, binary, granted));
        }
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

    /// Outside engines are started, since only they know which options they take.
    fn check_match(&self, series: &Series, binary: &Binary, granted: usize) -> Result<(), Error> {
        let Some(point) = series.points.last() else { return Ok(()) };
        // A player does not report what a launcher gave its ranks, so they count as being here.
        if series.cores(point) > granted && !self.manifest.oversubscribe {
            return Err(Error::refused(format!(
                "a game of `{}` keeps {} cores busy, and only {granted} can be had here; use fewer workers, simulate=bridges2, or --oversubscribe",
                series.name,
                series.cores(point)
            )));
        }
        binary.build_of(series)?;
        for (side, point) in series.sides(point).filter(|(side, _)| side.family == Family::Outside)
        {
            let config =
                describe::player(side, point, None, Path::new("")).map_err(Error::refused)?;
            Player::start(&config, &binary.path).map_err(Error::refused)?;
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
