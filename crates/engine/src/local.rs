//! Searches on the real threads of this process.

use plyscale_notation::Game;
use plyscale_runtime::{
    CacheCounts, Communicator, Cores, Counters, Family, Finished, Limits, Process, RayonTeam,
    Report, Solo, Stop, Team, pin_this_thread,
};
use plyscale_search::Root;

use crate::session::{Backend, root_of};
use crate::{Checked, Error, Iteration, Outcome, Source};

pub(crate) struct Local {
    process: Process,
    /// Without a pool, the search runs on the calling thread.
    pool: Option<RayonTeam>,
    counters: Counters,
    /// The cores that the calling thread had, if it was pinned.
    former_cores: Option<Vec<usize>>,
}

/// Otherwise threads started later would inherit one core.
impl Drop for Local {
    fn drop(&mut self) {
        self.former_cores.iter().for_each(|cores| pin_this_thread(cores));
    }
}

impl Local {
    pub fn open(checked: &Checked) -> Result<Local, Error> {
        let cores =
            checked.pins().then(|| Cores::granted().assign(checked.placement(), checked.threads));
        Self::on_cores(checked, cores.unwrap_or_default())
    }

    /// Pins thread `i` to `cores[i]`, if there is one.
    pub fn on_cores(checked: &Checked, cores: Vec<usize>) -> Result<Local, Error> {
        // Counters follow only the threads that start after them.
        let counters = Counters::open();
        let mut former_cores = None;
        let pool = if checked.family == Family::Threads || checked.threads > 1 {
            let cannot_start =
                |error| Error::Failed(format!("cannot start {} threads: {error}", checked.threads));
            Some(RayonTeam::new(checked.threads, cores).map_err(cannot_start)?)
        } else {
            if let Some(&core) = cores.first() {
                former_cores = Some(Cores::granted().ids);
                pin_this_thread(&[core]);
            }
            None
        };
        let mut local =
            Local { process: checked.process(checked.setup()?)?, pool, counters, former_cores };
        // Clearing takes the table's page faults before any clock starts.
        local.clear()?;
        Ok(local)
    }

    /// This process's part in a search, and its hardware counts.
    pub fn run(
        &mut self,
        world: &dyn Communicator,
        root: &Root,
        limits: &Limits,
        stop: &Stop,
        on_iteration: &mut dyn FnMut(&Iteration),
    ) -> (Report, Result<CacheCounts, String>) {
        let process = &self.process;
        let mut announce = |finished: &Finished| on_iteration(&Iteration::of(finished, root));
        self.counters.measure(|| match &self.pool {
            None => process.search(&Solo::new(), world, root, limits, stop, &mut announce),
            Some(pool) => pool.lead(
                |news| {
                    process.search(pool, world, root, limits, stop, &mut |finished| {
                        drop(news.send(finished.clone()))
                    })
                },
                |finished| announce(&finished),
            ),
        })
    }
}

impl Backend for Local {
    fn clear(&mut self) -> Result<(), Error> {
        let solo = Solo::new();
        self.process.clear(self.pool.as_ref().map_or(&solo as &dyn Team, |pool| pool));
        Ok(())
    }

    fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        on_iteration: &mut dyn FnMut(&Iteration),
    ) -> Result<Outcome, Error> {
        let root = root_of(game, limits);
        let (report, counts) = self.run(&Solo::new(), &root, limits, stop, on_iteration);
        Ok(Outcome::of(&[report], &root, Source::Measured).with_counters(counts))
    }
}
