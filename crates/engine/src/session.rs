//! An engine that is ready to search, however its workers are made.

use plyscale_notation::Game;
use plyscale_runtime::{Family, Limits, Stop};
use plyscale_search::Root;

use crate::launch::Launched;
use crate::local::Local;
use crate::simulated::Simulated;
use crate::{Config, Error, Iteration, Outcome, Registry, knowledge, outside};

/// One way of running searches.
pub(crate) trait Backend {
    fn clear(&mut self) -> Result<(), Error>;

    fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        on_iteration: &mut dyn FnMut(&Iteration),
    ) -> Result<Outcome, Error>;

    /// The cores that the workers may use, if they aren't simply this process's.
    fn granted_cores(&self) -> Option<usize> {
        None
    }
}

pub struct Session {
    backend: Box<dyn Backend>,
    granted_cores: usize,
}

impl Session {
    /// Starts the threads, the ranks or the outside engine, in a cleared state. Ranks are copies of
    /// the running program, which must answer [`RANK_COMMAND`](crate::RANK_COMMAND).
    pub fn open(registry: &Registry, config: &Config) -> Result<Session, Error> {
        let checked = registry.check(config)?;
        // Asked first, since opening may pin this thread.
        let own_cores = crate::granted_cores();
        let backend: Box<dyn Backend> = match checked.family {
            // Its options are its own, even one that is named `book`.
            Family::Outside => {
                return Ok(Session { backend: outside::open(&checked)?, granted_cores: own_cores });
            }
            _ if checked.profile.is_some() => Box::new(Simulated::open(&checked)?),
            Family::Ranks => Box::new(Launched::open(&checked)?),
            Family::Serial | Family::Threads => Box::new(Local::open(&checked)?),
        };
        let granted_cores = backend.granted_cores().unwrap_or(own_cores);
        Ok(Session { backend: knowledge::wrap(&checked, backend)?, granted_cores })
    }

    /// The cores that the workers were really given, over all nodes.
    pub fn granted_cores(&self) -> usize {
        self.granted_cores
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) -> Result<(), Error> {
        self.backend.clear()
    }

    /// Searches the game's current position until a limit or the stop.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        on_iteration: &mut dyn FnMut(&Iteration),
    ) -> Result<Outcome, Error> {
        self.backend.search(game, limits, stop, on_iteration)
    }
}

/// One search in a session of its own.
pub fn search(
    registry: &Registry,
    config: &Config,
    game: &Game,
    limits: &Limits,
) -> Result<Outcome, Error> {
    Session::open(registry, config)?.search(game, limits, &Stop::new(), &mut |_| {})
}

pub(crate) fn root_of(game: &Game, limits: &Limits) -> Root {
    Root::new(&game.boards()).restricted_to(&limits.root_moves)
}
