//! Configurations drawn from the registry, and short ways to search with them.

use std::env;
use std::path::PathBuf;

use plyscale_engine::{
    Algorithm, Config, Family, Game, Kind, Limits, Outcome, Registry, Session, Setting, Stop,
    Variant,
};
use plyscale_notation::{Entry, Suite};

pub const EXACT: [Algorithm; 3] = [Algorithm::Minimax, Algorithm::Alphabeta, Algorithm::Pvs];

pub trait Adjust {
    fn set(self, key: &str, value: impl ToString) -> Config;
    fn simulated(self) -> Config;
    /// On at least this many workers, in whole ranks.
    fn on(self, workers: usize) -> Config;
}

impl Adjust for Config {
    fn set(mut self, key: &str, value: impl ToString) -> Config {
        self.options.insert(key.to_owned(), value.to_string());
        self
    }

    fn simulated(self) -> Config {
        Config { simulate: Some("bridges2".to_owned()), ..self }
    }

    fn on(self, workers: usize) -> Config {
        let threads = self.options.get("threads").map_or(1, |text| text.parse().unwrap());
        Config { workers: workers.next_multiple_of(threads), ..self }
    }
}

pub fn config(algorithm: Algorithm, variant: &str) -> Config {
    Config { algorithm, variant: variant.to_owned(), ..Config::default() }.set("hash", 1)
}

pub fn serial(algorithm: Algorithm) -> Config {
    config(algorithm, "serial")
}

pub fn variants(families: &[Family]) -> Vec<Variant> {
    let all = Registry::standard().variants().to_vec();
    all.into_iter().filter(|variant| families.contains(&variant.family)).collect()
}

pub fn simulated_variants() -> Vec<Variant> {
    let parallel = variants(&[Family::Threads, Family::Ranks]);
    parallel.into_iter().filter(|variant| variant.simulates).collect()
}

/// Those that can have several threads in each rank.
pub fn hybrid_variants() -> Vec<Variant> {
    let has_threads = |variant: &Variant| variant.settings.iter().any(|own| own.name == "threads");
    let hybrids: Vec<_> = variants(&[Family::Ranks]).into_iter().filter(has_threads).collect();
    assert!(!hybrids.is_empty());
    hybrids
}

/// Every choice, or a number's default and smallest values.
pub fn values(setting: &Setting) -> Vec<String> {
    match setting.kind {
        Kind::Choice(words) => words.iter().map(|&word| word.to_owned()).collect(),
        Kind::Number { default, min, max } => {
            let others = (min..=max).take(3).filter(|&number| number != default);
            [default].into_iter().chain(others).map(|number| number.to_string()).collect()
        }
        Kind::Path => Vec::new(),
    }
}

/// A variant with each algorithm that suits it, in every combination of its own options.
pub fn combinations(variant: &Variant, algorithms: &[Algorithm]) -> Vec<Config> {
    let suited =
        algorithms.iter().filter(|algorithm| algorithm.has_table() || !variant.needs_table);
    let mut configs: Vec<_> = suited.map(|&algorithm| config(algorithm, variant.name)).collect();
    for setting in variant.settings {
        let with_value =
            |value: String| configs.clone().into_iter().map(move |c| c.set(setting.name, &value));
        configs = values(setting).into_iter().flat_map(with_value).collect();
    }
    configs
}

pub fn to_depth(depth: u8) -> Limits {
    Limits { depth: Some(depth), ..Limits::default() }
}

pub fn open(config: &Config) -> Session {
    Session::open(&Registry::standard(), config)
        .unwrap_or_else(|error| panic!("{config:?}: {error}"))
}

pub fn ask(session: &mut Session, game: &Game, limits: &Limits) -> Outcome {
    session.search(game, limits, &Stop::new(), &mut |_| {}).unwrap()
}

pub fn search(config: &Config, game: &Game, limits: &Limits) -> Outcome {
    ask(&mut open(config), game, limits)
}

/// A FEN, then after a `|` the moves played from it.
pub fn game(text: &str) -> Game {
    let (fen, moves) = text.split_once('|').unwrap_or((text, ""));
    let mut game = Game::from_fen(fen).unwrap_or_else(|error| panic!("{text}: {error}"));
    moves.split_whitespace().for_each(|text| game.play(text).unwrap());
    game
}

pub fn middlegame() -> Game {
    game("r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/2N1PN2/PP2BPPP/R1BQ1RK1 w - - 0 8")
}

/// Says that a test is left out, which continuous integration does not allow.
pub fn skip(reason: &str) {
    assert!(env::var("CI").as_deref() != Ok("true"), "{reason}");
    eprintln!("skipped: {reason}");
}

/// A suite of the public test data, or `None` after saying that the test is skipped.
pub fn public_suite(name: &str) -> Option<Vec<Entry>> {
    let Some(folder) = env::var_os("PLYSCALE_DATA") else {
        skip(&format!("set PLYSCALE_DATA to the folder that holds suites/{name}"));
        return None;
    };
    Some(Suite::read(PathBuf::from(folder).join("suites").join(name), false).unwrap().entries)
}
