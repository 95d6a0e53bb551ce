//! The `uci` variant: an outside engine, with its `Threads` option set to the worker count.

use std::cell::Cell;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use plyscale_notation::Game;
use plyscale_runtime::{Family, Kind, Limits, SERIAL, Setting, Stop, Variant};

use super::protocol::is_same_option;
use super::tally::Tally;
use super::{Info, Patience, UciClient, UciError};
use crate::session::Backend;
use crate::settings::HASH;
use crate::{Allowance, Checked, ConfigError, Error, Iteration, Outcome, Reply, Thought};

const ENGINE: Setting = Setting { name: "engine", about: "the engine's program", kind: Kind::Path };
const TIMEOUT: Setting = Setting {
    name: "timeout",
    about: "seconds for the engine to start, get ready or stop",
    kind: Kind::Number { default: 20, min: 1, max: u32::MAX },
};
const SILENCE: Setting = Setting {
    name: "silence",
    about: "seconds that it may say nothing in a search with no time limit",
    kind: Kind::Number { default: 300, min: 1, max: u32::MAX },
};

pub(crate) const UCI: Variant = Variant {
    name: "uci",
    about: "any UCI engine, with its Threads option set to the worker count",
    family: Family::Outside,
    simulates: false,
    settings: &[ENGINE, TIMEOUT, SILENCE],
    search: |_| unreachable!("an outside engine searches for itself"),
    ..SERIAL
};

/// The option that holds the program's arguments, quoted as in a shell.
const ARGUMENTS: &str = "args";
/// What engines call their thread count.
const THREAD_OPTIONS: [&str; 2] = ["Threads", "Number of Threads"];
/// A book answers without a search, and pondering takes cores that were not granted.
const SWITCHED_OFF: [&str; 2] = ["OwnBook", "Ponder"];

/// Engines count nodes in batches, so each thread may run this far past a limit.
const NODE_SLACK: u64 = 200_000;

pub(crate) fn check(checked: &Checked) -> Result<(), ConfigError> {
    let refuse = |key, message: String| Err(ConfigError::new(key, message));
    for (key, _) in own_options(checked) {
        if THREAD_OPTIONS.iter().any(|name| is_same_option(key, name)) {
            return refuse(
                key,
                format!("leave out the option {key}: it is set to the worker count"),
            );
        }
        if is_same_option(key, HASH.name) {
            return refuse(key, format!("write the option {key} as hash"));
        }
    }
    arguments(checked)?;
    match checked.options.get(ENGINE.name) {
        None => refuse(ENGINE.name, "the uci variant needs the option engine=PATH".into()),
        Some(path) if path.contains(std::path::is_separator) && !Path::new(path).is_file() => {
            refuse(ENGINE.name, format!("there is no engine at {path}"))
        }
        Some(_) => Ok(()),
    }
}

pub(crate) fn open(checked: &Checked) -> Result<Box<dyn Backend>, Error> {
    Ok(Box::new(Outside::start(checked, |program| Command::new(program))?))
}

fn arguments(checked: &Checked) -> Result<Vec<String>, ConfigError> {
    shlex::split(checked.options.get(ARGUMENTS).map_or("", String::as_str))
        .ok_or_else(|| ConfigError::new(ARGUMENTS, "args has an unclosed quote"))
}

/// The options that are the engine's rather than ours.
fn own_options(checked: &Checked) -> impl Iterator<Item = (&String, &String)> {
    let is_ours = |key: &str| UCI.settings.iter().chain([&HASH]).any(|setting| setting.name == key);
    checked.options.iter().filter(move |(key, _)| !is_ours(key) && *key != ARGUMENTS)
}

fn connect(program: Command, checked: &Checked) -> Result<UciClient, UciError> {
    let options = checked.values();
    let seconds = |setting: Setting| Duration::from_secs(options.number(setting.name).into());
    let patience = Patience { timeout: seconds(TIMEOUT), silence: seconds(SILENCE) };
    let mut client = UciClient::start(program, patience)?;
    for name in SWITCHED_OFF {
        if client.has_option(name) {
            client.set_option(name, "false")?;
        }
    }
    if let Some(name) = THREAD_OPTIONS.into_iter().find(|name| client.has_option(name)) {
        client.set_option(name, &checked.threads.to_string())?;
    } else if checked.threads > 1 {
        let advice = format!("it cannot run on {} workers", checked.threads);
        return Err(UciError::NoSuchOption { name: "Threads".into(), advice });
    }
    if client.has_option("Hash") || checked.config.options.contains_key(HASH.name) {
        client.set_option("Hash", options.choice(HASH.name))?;
    }
    own_options(checked).try_for_each(|(name, value)| client.set_option(name, value))?;
    client.new_game()?;
    Ok(client)
}

fn blame(program: &str, cause: UciError) -> Error {
    let message = format!("the engine {program} {cause}");
    match cause {
        UciError::NoSuchOption { name, .. } | UciError::BadValue { name, .. } => {
            ConfigError::new(&name, message).into()
        }
        UciError::Start(_) => ConfigError::new(ENGINE.name, message).into(),
        _ => Error::Failed(message),
    }
}

pub(crate) struct Outside {
    program: String,
    pub client: UciClient,
    threads: u64,
}

impl Outside {
    /// `command` makes the command that starts a program.
    pub fn start(checked: &Checked, command: fn(&Path) -> Command) -> Result<Self, Error> {
        let program = checked.options[ENGINE.name].clone();
        let mut command = command(program.as_ref());
        command.args(arguments(checked)?);
        let client = connect(command, checked).map_err(|cause| blame(&program, cause))?;
        Ok(Self { program, client, threads: checked.threads as u64 })
    }

    /// One move of a game. Unlike in a measured search, the engine need report nothing but the move.
    pub fn play(
        &mut self,
        game: &Game,
        allowance: &Allowance,
        patience: Option<Duration>,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Reply, UciError> {
        let (limits, mut thought) = (&allowance.limits, Thought::default());
        let mut words = Vec::new();
        for (side, clock) in ['w', 'b'].iter().zip(allowance.clocks.iter().flatten()) {
            let (left, increment) = (clock.left.as_millis().max(1), clock.increment.as_millis());
            words.push(format!("{side}time {left} {side}inc {increment}"));
        }
        let moves_to_go = allowance.clock_of_mover(game).and_then(|clock| clock.moves_to_go);
        words.extend(moves_to_go.map(|moves| format!("movestogo {moves}")));
        let arguments = go_arguments(words, limits);
        let answer = self.client.search(game, &arguments, patience, should_stop, |info, _| {
            check_nodes(limits, &info, self.threads)?;
            thought.nodes = thought.nodes.max(info.nodes);
            if info.score.is_some() {
                (thought.score, thought.depth) = (info.score, info.depth);
            }
            Ok(())
        })?;
        thought.seconds = answer.elapsed.as_secs_f64();
        Ok(Reply { played: answer.best_move, thought })
    }
}

impl Backend for Outside {
    fn clear(&mut self) -> Result<(), Error> {
        self.client.new_game().map_err(|cause| blame(&self.program, cause))
    }

    fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        on_iteration: &mut dyn FnMut(&Iteration),
    ) -> Result<Outcome, Error> {
        let arguments = go_arguments(Vec::new(), limits);
        let time =
            if arguments.starts_with("infinite") { Some(Duration::MAX) } else { limits.movetime };
        let time = time.map(|time| time.saturating_add(self.client.patience.timeout));
        let mut tally = Tally::new(on_iteration);
        let is_late = Cell::new(false);
        let answer = self.client.search(
            game,
            &arguments,
            time,
            || stop.is_requested() || is_late.get(),
            |info, elapsed| {
                check_nodes(limits, &info, self.threads)?;
                is_late.set(
                    info.score.is_some() && limits.soft_time.is_some_and(|soft| elapsed >= soft),
                );
                tally.hear(info, elapsed);
                Ok(())
            },
        );
        answer
            .and_then(|answer| tally.outcome(answer, game))
            .map_err(|cause| blame(&self.program, cause))
    }
}

fn check_nodes(limits: &Limits, info: &Info, threads: u64) -> Result<(), UciError> {
    match limits.nodes.zip(info.nodes) {
        Some((limit, reported)) if reported / 2 > limit.saturating_add(NODE_SLACK * threads) => {
            Err(UciError::IgnoresNodeLimit { limit, reported })
        }
        _ => Ok(()),
    }
}

/// The arguments of `go`: `words`, and then the limits.
fn go_arguments(mut words: Vec<String>, limits: &Limits) -> String {
    let given = [
        ("depth", limits.depth.map(u128::from)),
        ("nodes", limits.nodes.map(u128::from)),
        ("movetime", limits.movetime.map(|time| time.as_millis())),
        ("mate", limits.mate.map(u128::from)),
    ];
    // To many engines a limit of 0 means no limit.
    words.extend(
        given.iter().filter_map(|(name, value)| Some(format!("{name} {}", (*value)?.max(1)))),
    );
    if words.is_empty() {
        words.push("infinite".into());
    }
    if !limits.root_moves.is_empty() {
        words.push(format!("searchmoves {}", limits.root_moves.join(" ")));
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use crate::{Config, Registry};

    #[test]
    fn no_spelling_of_the_thread_option_overrides_the_workers() {
        for key in ["Threads", "threads", "Number of Threads", "number_of_threads"] {
            let options = [("engine".into(), "any".into()), (key.into(), "4".into())].into();
            let config = Config { variant: "uci".into(), options, ..Config::default() };
            let refusal = Registry::standard().check(&config).err().expect(key);
            assert!(refusal.message.contains("it is set to the worker count"), "{refusal}");
        }
    }
}
