//! A side of a match as users write it: `selective ybwc workers=4`, or `gnuchess --uci depth=5`.

use std::path::Path;

use plyscale_engine::{Config, Eval, Registry};
use plyscale_results::{Family, Limits, Series};

use crate::experiment::{SeriesKeys, Value};
use crate::plan::describe::profile_argument;

const OUTSIDE: &str = "uci";

/// The keys of the series that `text` stands for. A value keeps `offset`, the text's place in the file.
///
/// An outside engine's `name` is its command, and the `label` is a name that the user gave.
pub fn read(text: &str, offset: Option<usize>, registry: &Registry) -> Result<SeriesKeys, String> {
    let words = shlex::split(text).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| format!("`{text}` is empty, or has an unclosed quote"))?;
    let one = |word: &str| Value { offset, ..Value::one(word) };
    let list = |text: &str| {
        let words: Vec<_> = text.split(',').map(str::to_owned).collect();
        Value { offset, ..Value::from_words(&words).expect("a split has a first part") }
    };
    let (mut keys, mut command) = (SeriesKeys::default(), Vec::new());
    for word in &words {
        let (key, value) = match word.split_once('=').filter(|_| !word.starts_with('-')) {
            Some(setting) => setting,
            None if command.is_empty() => (kind_of(word, registry), word.as_str()),
            None => ("engine", word.as_str()),
        };
        let slot = match key {
            "algorithm" => &mut keys.algorithm,
            "eval" => &mut keys.eval,
            "variant" => &mut keys.variant,
            "workers" => &mut keys.workers,
            "simulate" => &mut keys.simulate,
            "depth" => &mut keys.depth,
            "nodes" => &mut keys.nodes,
            "movetime" => &mut keys.movetime,
            "clock" => &mut keys.clock,
            other => {
                match other {
                    "engine" => command.push(value),
                    "name" => {
                        keys.label = Some(value.split_whitespace().collect::<Vec<_>>().join(" "))
                    }
                    "args" => drop(keys.options.insert(other.into(), one(value))),
                    option => drop(keys.options.insert(option.into(), list(value))),
                }
                continue;
            }
        };
        if slot.replace(list(value)).is_some() {
            return Err(format!("`{text}` gives {key} twice; a list has commas, as in a,b"));
        }
    }
    let Some((engine, arguments)) = command.split_first() else {
        keys.algorithm.get_or_insert_with(|| one("selective"));
        return Ok(keys);
    };
    let is_ours = keys.variant.as_ref().is_some_and(|variant| variant.word() != Ok(OUTSIDE));
    if is_ours || keys.algorithm.is_some() || keys.eval.is_some() {
        return Err(format!("in `{text}`, `{engine}` is no algorithm, evaluator or variant"));
    }
    keys.variant = Some(one(OUTSIDE));
    keys.workers.get_or_insert_with(|| one("1"));
    keys.options.insert("engine".into(), one(engine));
    if !arguments.is_empty() {
        keys.options.insert("args".into(), one(&quoted(arguments.iter().copied())));
    }
    keys.name = Some(command.join(" "));
    Ok(keys)
}

/// The key that a word on its own is a value of.
fn kind_of(word: &str, registry: &Registry) -> &'static str {
    match word.split(',').next().unwrap_or(word) {
        first if Config::algorithm_named(first).is_ok() => "algorithm",
        first if first.parse::<Eval>().is_ok() => "eval",
        first if registry.variant(first).is_ok() => "variant",
        _ => "engine",
    }
}

fn quoted<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).expect("nothing else is refused")
}

/// What sets a side apart from any other, leaving out its workers, limits and source.
/// `command` is an outside engine's.
pub fn title(side: &Series, command: Option<&str>) -> String {
    let variant = if side.family == Family::Serial { "" } else { &side.variant };
    let start = command
        .map_or_else(|| format!("{} {} {variant}", side.algorithm, side.eval), str::to_owned);
    let options =
        side.chosen_options.iter().filter(|(key, _)| !["engine", "args"].contains(&key.as_str()));
    options
        .fold(start.trim_end().to_owned(), |title, (key, value)| format!("{title} {key}={value}"))
}

/// The text that [`read`] would turn into `side`, a series of the results folder `dir`.
pub fn write(side: &Series, dir: &Path) -> String {
    let Limits { depth, nodes, movetime_ms, clock } = side.points[0].limits;
    let workers: Vec<_> = side.points.iter().map(|point| point.workers.to_string()).collect();
    let settings = [
        ("name", Some(side.label.clone())),
        ("algorithm", Some(side.algorithm.clone())),
        ("eval", Some(side.eval.clone())),
        ("variant", Some(side.variant.clone())),
        ("workers", Some(workers.join(","))),
        ("simulate", side.profile.as_ref().map(|profile| profile_argument(profile, dir))),
        ("depth", depth.map(|depth| depth.to_string())),
        ("nodes", nodes.map(|nodes| nodes.to_string())),
        ("movetime", movetime_ms.map(|ms| ms.to_string())),
        ("clock", clock.map(|clock| clock.to_string())),
    ];
    let options =
        side.chosen_options.iter().map(|(key, value)| (key.as_str(), Some(value.clone())));
    let words = settings.into_iter().chain(options).filter_map(|(key, value)| {
        Some(format!("{key}={}", value.filter(|value| !value.is_empty())?))
    });
    quoted(words.collect::<Vec<_>>().iter().map(String::as_str))
}
