//! What the words of a key mean: numbers, worker counts, times and positions.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;

use plyscale_notation::Entry;
use plyscale_results::TimeControl;

use crate::error::suggest;
use crate::experiment::{Shape, Value};

const WORKERS: RangeInclusive<u64> = 1..=plyscale_engine::MOST_WORKERS as u64;
const LONGEST_SECONDS: f64 = 366.0 * 86_400.0;

pub fn number(word: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let number = word.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| match range.into_inner() {
        (least, u64::MAX) => format!("`{word}` is not a whole number of {least} or more"),
        (least, most) => format!("`{word}` is not a whole number from {least} to {most}"),
    })
}

/// `7`, or `20..48` with both ends.
fn numbers(word: &str, range: RangeInclusive<u64>) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = word.split_once("..").unwrap_or((word, word));
    let span = number(first, range.clone())?..=number(last.trim_start_matches('='), range)?;
    if span.is_empty() { Err(format!("`{word}` runs backwards")) } else { Ok(span) }
}

/// Counts, ranges and `auto`, as distinct counts in rising order.
pub fn worker_counts(value: &Value, cores: usize) -> Result<Vec<usize>, String> {
    let mut counts = BTreeSet::new();
    for word in value.words()? {
        if word == "auto" {
            counts.extend(powers_of_two(cores));
        } else {
            let span = numbers(word, WORKERS)
                .map_err(|cause| cause + "; write 8, a range such as 20..48, or auto")?;
            counts.extend(span.map(|count| count as usize));
        }
    }
    Ok(counts.into_iter().collect())
}

pub fn powers_of_two(most: usize) -> impl Iterator<Item = usize> {
    (0..=most.max(1).ilog2()).map(|power| 1 << power)
}

/// One kind of limit in one series.
#[derive(Clone, Debug)]
pub enum Limit {
    Fixed(u64),
    /// Weak scaling.
    ByWorkers(BTreeMap<usize, u64>),
}

/// A list gives a limit for each of several series, and a table a limit for each worker count.
pub fn limits(value: &Value, range: RangeInclusive<u64>) -> Result<Vec<Limit>, String> {
    if let Shape::Table(table) = &value.shape {
        let pair = |(workers, limit): (&String, &String)| {
            Ok::<_, String>((number(workers, WORKERS)? as usize, number(limit, range.clone())?))
        };
        let table = table.iter().map(pair).collect::<Result<BTreeMap<_, _>, _>>()?;
        return if table.is_empty() {
            Err("the table is empty".into())
        } else {
            Ok(vec![Limit::ByWorkers(table)])
        };
    }
    let mut limits = Vec::new();
    for word in value.words()? {
        limits.extend(numbers(word, range.clone())?.take(super::MAX_SERIES + 1).map(Limit::Fixed));
        if limits.len() > super::MAX_SERIES {
            return Err(format!("more than {} values", super::MAX_SERIES));
        }
    }
    Ok(limits)
}

/// A number of seconds, or a time such as `90s` or `1h 30m`.
pub fn seconds(value: &Value) -> Result<f64, String> {
    let word = value.word()?;
    let seconds =
        word.parse().ok().or_else(|| Some(humantime::parse_duration(word).ok()?.as_secs_f64()));
    let seconds = seconds.filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("`{word}` is not a time of up to a year, such as 90s, 10m or 2h"))
}

/// `BASE`, `BASE+INCREMENT` or `MOVES/BASE+INCREMENT`, in seconds.
pub fn clock(word: &str) -> Result<TimeControl, String> {
    let read = || {
        let (moves, times) =
            word.split_once('/').map_or((None, word), |(moves, rest)| (Some(moves), rest));
        let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
        let micros = |text: &str| {
            let seconds = text
                .trim()
                .parse::<f64>()
                .ok()
                .filter(|seconds| (0.0..=86_400.0).contains(seconds))?;
            Some((seconds * 1e6).round() as u64)
        };
        Some(TimeControl {
            moves: moves
                .map(|moves| number(moves, 1..=1000))
                .transpose()
                .ok()?
                .map(|moves| moves as u32),
            base_micros: micros(base).filter(|&micros| micros > 0)?,
            increment_micros: micros(increment)?,
        })
    };
    read().ok_or_else(|| {
        format!("`{word}` is not a clock in seconds of up to a day, such as 2+0.02 or 40/60")
    })
}

/// A command line, or a list of its words.
pub fn command(value: &Value) -> Result<Vec<String>, String> {
    let Shape::One(line) = &value.shape else { return Ok(value.words()?.to_vec()) };
    shlex::split(line)
        .filter(|words| !words.is_empty())
        .ok_or_else(|| format!("`{line}` is not a command"))
}

/// `all`, the first N, or ids, as indices in the suite's order.
pub fn positions(value: &Value, suite: &[Entry]) -> Result<Vec<usize>, String> {
    match &value.shape {
        Shape::One(word) if word == "all" => Ok((0..suite.len()).collect()),
        Shape::One(word) if word.parse::<f64>().is_ok() => {
            Ok((0..suite.len()).take(number(word, 1..=u64::MAX)? as usize).collect())
        }
        _ => positions_named(value.words()?, suite),
    }
}

pub fn positions_named(ids: &[String], suite: &[Entry]) -> Result<Vec<usize>, String> {
    let indices: HashMap<_, _> =
        suite.iter().enumerate().map(|(index, entry)| (&entry.id, index)).collect();
    let find = |id: &String| {
        let all = || suite.iter().map(|entry| entry.id.as_str()).collect::<Vec<_>>();
        indices
            .get(id)
            .copied()
            .ok_or_else(|| format!("the suite has no position `{id}`; {}", suggest(id, &all())))
    };
    Ok(ids.iter().map(find).collect::<Result<BTreeSet<_>, _>>()?.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(words: &[&str], cores: usize) -> Result<Vec<usize>, String> {
        worker_counts(
            &Shape::List(words.iter().map(|&word| word.to_owned()).collect()).into(),
            cores,
        )
    }

    #[test]
    fn worker_counts_mix_numbers_ranges_and_auto() {
        assert_eq!(counts(&["auto"], 12).unwrap(), [1, 2, 4, 8]);
        assert_eq!(counts(&["22", "20..23", "1"], 2).unwrap(), [1, 20, 21, 22, 23]);
        for bad in ["0", "8..4", "1..", "two", "-1", "1..60000"] {
            assert!(counts(&[bad], 2).is_err(), "{bad}");
        }
    }

    #[test]
    fn times_are_seconds_or_have_units() {
        assert_eq!(seconds(&Value::one("1h 30m")), Ok(5400.0));
        assert_eq!(seconds(&Value::one(0.5)), Ok(0.5));
        for bad in ["-1", "nan", "inf", "soon", "1e300"] {
            assert!(seconds(&Value::one(bad)).is_err(), "{bad}");
        }
    }
}
