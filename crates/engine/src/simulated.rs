//! Searches in virtual time.

use std::cell::RefCell;

use plyscale_notation::Game;
use plyscale_runtime::{Limits, Process, Stop};
use plyscale_sim::Simulation;

use crate::session::{Backend, root_of};
use crate::{Checked, Error, Iteration, Outcome, Source};

pub(crate) struct Simulated {
    checked: Checked,
    /// One for each rank.
    processes: Vec<Process>,
}

impl Simulated {
    pub fn open(checked: &Checked) -> Result<Simulated, Error> {
        let mut simulated = Simulated { checked: checked.clone(), processes: Vec::new() };
        simulated.clear()?;
        Ok(simulated)
    }
}

impl Backend for Simulated {
    /// Fresh tables cost memory only where they are used, which matters with thousands of ranks.
    fn clear(&mut self) -> Result<(), Error> {
        let setup = self.checked.setup()?;
        self.processes = (0..self.checked.ranks)
            .map(|_| self.checked.process(setup.clone()))
            .collect::<Result<_, _>>()?;
        Ok(())
    }

    fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        on_iteration: &mut dyn FnMut(&Iteration),
    ) -> Result<Outcome, Error> {
        let (checked, root, on_iteration) =
            (&self.checked, root_of(game, limits), RefCell::new(on_iteration));
        let simulation = Simulation {
            profile: checked.profile.as_ref().expect("a simulated session has a profile"),
            ranks: checked.ranks,
            threads: checked.threads,
            placement: checked.placement(),
            seed: checked.config.seed,
            models_caches: checked.models_caches(),
        };
        let (reports, cache) = simulation.run(&|team, world| {
            self.processes[world.rank()].search(team, world, &root, limits, stop, &mut |finished| {
                if world.rank() == 0 {
                    on_iteration.borrow_mut()(&Iteration::of(finished, &root));
                }
            })
        });
        Ok(Outcome { cache, ..Outcome::of(&reports, &root, Source::Simulated) })
    }
}
