//! The engine's side of the conversation.

use plyscale_engine::{Config, Game, Registry, Session};

use super::options::Options;
use super::request::Request;
use super::think::think;
use super::{Job, remark, say};
use crate::searching::engine_error;

pub struct Server<'a> {
    registry: &'a Registry,
    options: Options,
    /// `None` only while it is being replaced.
    session: Option<Session>,
    /// `None` after a bad `position`: a move for the previous one would be worse than none.
    game: Option<Game>,
}

impl<'a> Server<'a> {
    pub fn open(registry: &'a Registry, config: Config) -> anyhow::Result<Self> {
        let mut server = Self {
            registry,
            options: Options::new(config),
            session: None,
            game: Some(Game::start()),
        };
        server.session()?;
        Ok(server)
    }

    pub fn serve(&mut self, job: Job) -> anyhow::Result<()> {
        let served = match job {
            Job::Request(request) => self.answer(request),
            Job::Think(turn) => {
                let (game, overhead) = (self.game.clone(), self.options.overhead);
                think(self.session()?, game.as_ref(), &turn, overhead)
            }
        };
        // Many clients hide standard error.
        served.inspect_err(|error| drop(remark(format!("error: {error:#}"))))
    }

    fn answer(&mut self, request: Request) -> anyhow::Result<()> {
        match request {
            Request::Uci => {
                say(concat!("id name plyscale ", env!("CARGO_PKG_VERSION")))?;
                say("id author the plyscale project")?;
                self.options.declarations(self.registry)?.into_iter().try_for_each(say)?;
                say("uciok")?;
            }
            Request::IsReady => say("readyok")?,
            Request::NewGame => self.session()?.clear()?,
            Request::SetOption { name, value } => {
                if let Err(cause) = self.set_option(&name, &value) {
                    remark(format!("error: {name} is unchanged: {cause:#}"))?;
                    self.session()?;
                }
            }
            Request::Position(game) => {
                game.as_ref()
                    .err()
                    .map_or(Ok(()), |cause| remark(format!("error: bad position: {cause}")))?;
                self.game = game.ok().map(|game| *game);
            }
            Request::Unknown(word) => remark(format!("error: unknown command {word:?}"))?,
            Request::Go(_)
            | Request::Stop
            | Request::PonderHit
            | Request::Quit
            | Request::Ignored => {}
        }
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) -> anyhow::Result<()> {
        let changed = self.options.with(name, value)?;
        let (old, new) = (self.options.config(self.registry), changed.config(self.registry));
        if new != old {
            self.registry.check(&new)?;
            // The old table and ranks go first, or both sets would have to fit at once.
            self.session = None;
            let cores = self.session.insert(Session::open(self.registry, &new)?).granted_cores();
            if (&new.variant, new.workers) != (&old.variant, old.workers) {
                remark(format!(
                    "variant {}, workers {}, granted cores {cores}",
                    new.variant, new.workers
                ))?;
            }
        }
        self.options = changed;
        Ok(())
    }

    fn session(&mut self) -> anyhow::Result<&mut Session> {
        let session = match self.session.take() {
            Some(session) => session,
            None => Session::open(self.registry, &self.options.config(self.registry))
                .map_err(engine_error)?,
        };
        Ok(self.session.insert(session))
    }
}
