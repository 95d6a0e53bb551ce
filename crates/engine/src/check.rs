//! Checks a variant against the serial search, on schedules that are each drawn from one seed.

use std::fmt;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use plyscale_notation::Suite;
use plyscale_sim::Profile;

use crate::registry::threads_in_a_rank;
use crate::session::Backend;
use crate::simulated::Simulated;
use crate::{
    Algorithm, Config, ConfigError, Error, Eval, Family, Game, Kind, Limits, Registry, Session,
    Source, Stop, Variant, granted_cores, search,
};

const SUITES: [&str; 4] =
    ["builtin:opening", "builtin:middlegame", "builtin:endgame", "builtin:endgame"];
const PROFILE: &str = "bridges2";
const MOST_SIMULATED_WORKERS: usize = 128;
const MOST_REAL_RANKS: usize = 5;
/// Real threads are the granted cores and up to this many more.
const MOST_SURPLUS_THREADS: usize = 14;
/// The range of the serial search's size. It sets a schedule's depth.
const SERIAL_NODES: (usize, usize) = (10_000, 400_000);
/// Deeper, the serial search of a simple ending is small only by grace of its table.
const DEEPEST: u8 = 8;
const LATENCY_FACTORS: [f64; 6] = [0.1, 0.3, 1.0, 3.0, 10.0, 30.0];
const STACK_BYTES: usize = 16 << 20;

pub struct Checker {
    registry: Registry,
    variant: Variant,
    games: Vec<Game>,
    /// A schedule that takes longer has hung.
    pub patience: Duration,
}

/// One trial. If it is simulated, it runs the same way every time.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub config: Config,
    pub game: Game,
    /// The search goes as deep as the serial one gets with this many nodes.
    pub serial_nodes: u64,
    /// If set, a search that is cut short after this many nodes comes first.
    pub cut_short_at: Option<u64>,
    /// What the profile's memory and network latencies are multiplied by.
    pub latency_factors: [f64; 2],
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Wrong(String),
    #[error("it panicked: {0}")]
    Panicked(String),
    /// Its threads can't be ended, and stay until the process does.
    #[error("it hung: no result after {0:?}")]
    Hung(Duration),
    #[error(transparent)]
    Failed(#[from] Error),
}

impl Checker {
    pub fn new(registry: &Registry, variant: &str) -> Result<Checker, ConfigError> {
        let variant = *registry.variant(variant)?;
        if variant.family == Family::Outside {
            let cause = format!("{} has no serial score to be checked against", variant.name);
            return Err(ConfigError::new("variant", cause));
        }
        let suites = SUITES.map(|name| Suite::read(name, false).expect("it is built in"));
        let games = suites.into_iter().flat_map(|suite| suite.entries).map(|entry| entry.game);
        let patience = Duration::from_secs(60);
        Ok(Checker { registry: registry.clone(), variant, games: games.collect(), patience })
    }

    /// The schedule that `seed` names, unless the variant can't run from this source in this build.
    pub fn schedule(&self, seed: u64, source: Source) -> Result<Schedule, ConfigError> {
        let random = &mut Rng::with_seed(seed);
        let config = self.draw_config(random, seed, source)?;
        let mut game = self.games[random.usize(..self.games.len())].clone();
        for _ in 0..random.u8(..8) {
            let Some(text) = random.choice(game.legal_moves()) else { break };
            game.play(&text).expect("the move is legal");
        }
        // Many workers search many more nodes than one, and the other evaluators make each node slow.
        let cost = config.workers.div_ceil(16) * if config.eval.is_some() { 16 } else { 1 };
        let serial_nodes = (log_uniform(random, SERIAL_NODES) / cost) as u64 + 1;
        let cut_short_at = (random.u8(..4) == 0).then(|| random.u64(1..=serial_nodes));
        let latency_factors = [(); 2].map(|()| random.choice(LATENCY_FACTORS).unwrap_or(1.0));
        Ok(Schedule { config, game, serial_nodes, cut_short_at, latency_factors })
    }

    fn draw_config(
        &self,
        random: &mut Rng,
        seed: u64,
        from: Source,
    ) -> Result<Config, ConfigError> {
        let (variant, simulated) = (self.variant, from == Source::Simulated);
        let suits = |a: &Algorithm| a.is_exact() && (a.has_table() || !variant.needs_table);
        let algorithms: Vec<_> = Algorithm::ALL.into_iter().filter(suits).collect();
        let mut config = Config {
            algorithm: algorithms[random.usize(..algorithms.len())],
            eval: (random.u8(..10) == 0).then(|| Eval::ALL[random.usize(1..Eval::ALL.len())]),
            variant: variant.name.to_owned(),
            options: [("hash".to_owned(), "1".to_owned())].into(),
            simulate: simulated.then(|| PROFILE.to_owned()),
            seed,
            ..Config::default()
        };
        for setting in self.registry.settings(&config)? {
            let is_its_own = variant.settings.iter().any(|own| own.name == setting.name);
            let value = match setting.kind {
                // Pinning would keep real workers from being moved about.
                _ if setting.name == "placement" && !simulated => continue,
                _ if random.u8(..4) < if is_its_own { 1 } else { 3 } => continue,
                Kind::Choice(words) => words[random.usize(..words.len())].to_owned(),
                Kind::Number { default, min, max } if is_its_own => {
                    let reach = if simulated && random.u8(..6) == 0 { 32 } else { 4 };
                    let most = default.saturating_mul(2).max(min.saturating_add(reach));
                    random.u32(min..=most.min(max)).to_string()
                }
                _ => continue,
            };
            config.options.insert(setting.name.to_owned(), value);
        }
        let threads = threads_in_a_rank(&self.registry.options(&config, &variant)?);
        config.workers = match variant.family {
            Family::Serial | Family::Outside => 1,
            _ if simulated => {
                log_uniform(random, (1, MOST_SIMULATED_WORKERS)).next_multiple_of(threads)
            }
            Family::Threads => granted_cores() + random.usize(1..=MOST_SURPLUS_THREADS),
            Family::Ranks => random.usize(2..=MOST_REAL_RANKS) * threads,
        };
        self.registry.check(&config).map(|checked| checked.config)
    }

    /// Runs a schedule on a thread of its own, so that a panic or a hang is a result too.
    pub fn run(&self, schedule: &Schedule) -> Result<(), Fault> {
        let (registry, schedule) = (self.registry.clone(), schedule.clone());
        let (sender, verdict) = mpsc::channel();
        let trial = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || drop(sender.send(schedule.compare(&registry))))
            .map_err(Error::failed)?;
        match verdict.recv_timeout(self.patience) {
            Ok(verdict) => verdict,
            Err(RecvTimeoutError::Timeout) => Err(Fault::Hung(self.patience)),
            Err(RecvTimeoutError::Disconnected) => {
                let panic = trial.join().expect_err("only a panic leaves no verdict");
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied());
                Err(Fault::Panicked(text.unwrap_or("no message").to_owned()))
            }
        }
    }
}

impl Schedule {
    fn compare(&self, registry: &Registry) -> Result<(), Fault> {
        let mut checked = registry.check(&self.config).map_err(Error::from)?;
        let mut baseline = Config { simulate: None, ..checked.baseline() };
        baseline.options.remove("cache_model");
        let serial = |limits| search(registry, &baseline, &self.game, &limits);
        let to_depth = |depth| Limits { depth: Some(depth), ..Limits::default() };
        let expected = serial(Limits { nodes: Some(self.serial_nodes), ..to_depth(DEEPEST) })?;

        let (game, stop) = (&self.game, &Stop::new());
        let mut parallel: Box<dyn FnMut(&Limits) -> _> = if let Some(profile) = &mut checked.profile
        {
            self.scale_latencies(profile);
            let mut simulated = Simulated::open(&checked)?;
            Box::new(move |limits| simulated.search(game, limits, stop, &mut |_| {}))
        } else {
            let mut session = Session::open(registry, &self.config)?;
            Box::new(move |limits| session.search(game, limits, stop, &mut |_| {}))
        };
        for nodes in self.cut_short_at.map(Some).into_iter().chain([None]) {
            let found = parallel(&Limits { nodes, ..to_depth(expected.depth) })?;
            let (depth, score) = (found.depth, found.score);
            if nodes.is_none() && depth != expected.depth {
                return Err(Fault::Wrong(format!(
                    "it stopped at depth {depth} of {}",
                    expected.depth
                )));
            }
            let mut pairs = found.iterations.iter().zip(&expected.iterations);
            if let Some((its, right)) = pairs.find(|(its, right)| its.score != right.score) {
                return Err(Fault::Wrong(format!(
                    "at depth {} it scored {}, and the serial search {}",
                    its.depth, its.score, right.score
                )));
            }
            match found.best_move {
                None if game.legal_moves().is_empty() => {}
                Some(text) if game.legal_moves().contains(&text) => {
                    let worth =
                        serial(Limits { root_moves: vec![text.clone()], ..to_depth(depth) })?.score;
                    if worth != score {
                        return Err(Fault::Wrong(format!(
                            "at depth {depth} its move {text} is worth {worth}, not its score of {score}"
                        )));
                    }
                }
                _ => return Err(Fault::Wrong(format!("at depth {depth} it gave no legal move"))),
            }
        }
        Ok(())
    }

    fn scale_latencies(&self, Profile { memory_ns, network, .. }: &mut Profile) {
        let [memory_factor, network_factor] = self.latency_factors;
        memory_ns.same_socket *= memory_factor;
        memory_ns.other_socket *= memory_factor;
        network.within_node_ns *= network_factor;
        network.between_nodes_ns *= network_factor;
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Config { algorithm, variant, workers, options, simulate, .. } = &self.config;
        write!(f, "{algorithm}, {}, {variant}, workers={workers}", self.config.eval_or_default())?;
        options.iter().try_for_each(|(key, value)| write!(f, " {key}={value}"))?;
        if let Some(profile) = simulate {
            let [memory, network] = self.latency_factors;
            write!(
                f,
                "\nsimulated on {profile} with memory latency ×{memory} and network latency ×{network}"
            )?;
        }
        if let Some(nodes) = self.cut_short_at {
            write!(f, "\nsearched twice, first with a limit of {nodes} nodes")?;
        }
        write!(f, "\nfrom {}", self.game.start_fen())?;
        let moves = self.game.uci_moves();
        if moves.is_empty() { Ok(()) } else { write!(f, " after {}", moves.join(" ")) }
    }
}

/// As likely to fall in one doubling as in another.
fn log_uniform(random: &mut Rng, (least, most): (usize, usize)) -> usize {
    let low = least << random.u32(..=(most / least).ilog2());
    random.usize(low..2 * low).min(most)
}
