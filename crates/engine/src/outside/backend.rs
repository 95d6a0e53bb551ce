//! The `uci` variant: an outside engine, with its `Threads` option set to the worker count.

use std::cell::Cell;
use std::path::Path;
use std::time::Duration;

use plyscale_notation::{Ending, Game};
use plyscale_runtime::{Family, Kind, Limits, Options, SERIAL, Setting, Stop, Variant};
use plyscale_search::Score;

use super::{Answer, Info, Patience, UciClient, UciError};
use crate::session::Backend;
use crate::settings::HASH;
use crate::{Checked, ConfigError, Error, Iteration, Outcome};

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

/// Engines count nodes in batches, so each thread may run this far past a limit.
const NODE_SLACK: u64 = 200_000;

pub(crate) fn check(checked: &Checked) -> Result<(), ConfigError> {
    let refuse = |key, message: String| Err(ConfigError::new(key, message));
    for (key, _) in own_options(checked) {
        match key.to_lowercase().as_str() {
            "threads" => {
                return refuse(
                    key,
                    format!("leave out the option {key}: it is set to the worker count"),
                );
            }
            "hash" => return refuse(key, format!("write the option {key} as hash")),
            _ => {}
        }
    }
    match checked.options.get(ENGINE.name) {
        None => refuse(ENGINE.name, "the uci variant needs the option engine=PATH".into()),
        Some(path) if path.contains(std::path::is_separator) && !Path::new(path).is_file() => {
            refuse(ENGINE.name, format!("there is no engine at {path}"))
        }
        Some(_) => Ok(()),
    }
}

pub(crate) fn open(checked: &Checked) -> Result<Box<dyn Backend>, Error> {
    let program = checked.options[ENGINE.name].clone();
    let client = start(&program, checked).map_err(|cause| blame(&program, cause))?;
    Ok(Box::new(Outside { program, client, threads: checked.threads as u64 }))
}

/// The options that are the engine's rather than ours.
fn own_options(checked: &Checked) -> impl Iterator<Item = (&String, &String)> {
    let is_ours = |key: &str| UCI.settings.iter().chain([&HASH]).any(|setting| setting.name == key);
    checked.options.iter().filter(move |(key, _)| !is_ours(key))
}

fn start(program: &str, checked: &Checked) -> Result<UciClient, UciError> {
    let options = Options(checked.options.clone());
    let seconds = |setting: Setting| Duration::from_secs(options.number(setting.name).into());
    let patience = Patience { timeout: seconds(TIMEOUT), silence: seconds(SILENCE) };
    let mut client = UciClient::start(Path::new(program), patience)?;
    if client.has_option("Threads") {
        client.set_option("Threads", &checked.threads.to_string())?;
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

struct Outside {
    program: String,
    client: UciClient,
    threads: u64,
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
        let arguments = go_arguments(limits);
        let time =
            if arguments.starts_with("infinite") { Some(Duration::MAX) } else { limits.movetime };
        let mut tally = Tally {
            on_iteration,
            finished: Vec::new(),
            latest: None,
            nodes: None,
            hash_permille: None,
        };
        let is_late = Cell::new(false);
        let answer = self.client.search(
            game,
            &arguments,
            time,
            || stop.is_requested() || is_late.get(),
            |info, elapsed| {
                if let Some((limit, reported)) = limits.nodes.zip(info.nodes)
                    && reported / 2 > limit.saturating_add(NODE_SLACK * self.threads)
                {
                    return Err(UciError::IgnoresNodeLimit { limit, reported });
                }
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

fn go_arguments(limits: &Limits) -> String {
    let given = [
        ("depth", limits.depth.map(u128::from)),
        ("nodes", limits.nodes.map(u128::from)),
        ("movetime", limits.movetime.map(|time| time.as_millis())),
        ("mate", limits.mate.map(u128::from)),
    ];
    // To many engines a limit of 0 means no limit.
    let mut words: Vec<String> = given
        .iter()
        .filter_map(|(name, value)| Some(format!("{name} {}", (*value)?.max(1))))
        .collect();
    if words.is_empty() {
        words.push("infinite".into());
    }
    if !limits.root_moves.is_empty() {
        words.push(format!("searchmoves {}", limits.root_moves.join(" ")));
    }
    words.join(" ")
}

/// Turns an engine's running totals into iterations.
struct Tally<'a> {
    on_iteration: &'a mut dyn FnMut(&Iteration),
    finished: Vec<Iteration>,
    /// An engine may report one depth several times, so it is over only when a deeper one begins.
    latest: Option<Iteration>,
    nodes: Option<u64>,
    hash_permille: Option<u32>,
}

impl Tally<'_> {
    fn hear(&mut self, info: Info, elapsed: Duration) {
        self.nodes = self.nodes.max(info.nodes);
        self.hash_permille = info.hash_permille.or(self.hash_permille);
        let Some(depth) = info.depth.map(|depth| depth.min(u8::MAX.into()) as u8) else { return };
        if self.latest.as_ref().is_some_and(|latest| depth > latest.depth) {
            self.finish_latest();
        }
        let Some(score) = info.score else { return };
        let earlier_nodes: u64 = self.finished.iter().map(|iteration| iteration.nodes).sum();
        let earlier_seconds: f64 = self.finished.iter().map(|iteration| iteration.seconds).sum();
        self.latest = Some(Iteration {
            depth,
            score,
            nodes: self.nodes.unwrap_or(0) - earlier_nodes,
            leaves: None,
            seconds: elapsed.as_secs_f64() - earlier_seconds,
            pv: info.pv,
        });
    }

    fn finish_latest(&mut self) {
        let is_new =
            |latest: &Iteration| self.finished.last().is_none_or(|last| latest.depth > last.depth);
        if let Some(iteration) = self.latest.take().filter(is_new) {
            (self.on_iteration)(&iteration);
            self.finished.push(iteration);
        }
    }

    fn outcome(mut self, answer: Answer, game: &Game) -> Result<Outcome, UciError> {
        let last = self.latest.clone().or_else(|| self.finished.last().cloned());
        self.finish_latest();
        let (Iteration { score, depth, pv, .. }, nodes) = if answer.best_move.is_some() {
            (
                last.ok_or(UciError::Unreported("score"))?,
                self.nodes.ok_or(UciError::Unreported("node count"))?,
            )
        } else {
            // With no move to search, engines say what they like; the rules give the score.
            let score = if matches!(game.ending(), Some(Ending::Checkmate { .. })) {
                Score::from_mate_in(0)
            } else {
                Score::DRAW
            };
            (Iteration { score, ..Iteration::default() }, self.nodes.unwrap_or(0))
        };
        Ok(Outcome {
            pv: if pv.first() == answer.best_move.as_ref() {
                pv
            } else {
                Vec::from_iter(answer.best_move.clone())
            },
            best_move: answer.best_move,
            score,
            depth,
            nodes,
            seconds: answer.elapsed.as_secs_f64(),
            iterations: self.finished,
            table_fill: self.hash_permille.map(|permille| f64::from(permille) / 1000.0),
            cache_absent: Some("cache misses are not counted for outside engines".into()),
            ..Outcome::default()
        })
    }
}
