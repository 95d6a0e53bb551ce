//! The `[[match]]` tables of an experiment, and those that flags or a results folder stand for.

use std::path::Path;

use plyscale_results::Series;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{Experiment, Keys, Overrides, Value};
use crate::Error;
use crate::matches::side;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct MatchKeys {
    pub player: Option<Value>,
    pub opponent: Option<Value>,
    pub games: Option<Value>,
    pub clock: Option<Value>,
    pub movetime: Option<Value>,
    pub depth: Option<Value>,
    pub nodes: Option<Value>,
    pub margin: Option<Value>,
    pub sprt: Option<Value>,
    pub adjudicate: bool,
}

/// One match as the command line gives it. Each field is the key of the same name.
#[derive(Clone, Debug, Default)]
pub struct MatchFlags {
    pub player: String,
    pub opponents: Vec<String>,
    pub openings: Option<String>,
    pub opening_plies: Option<String>,
    pub clock: Option<String>,
    pub movetime: Option<String>,
    pub depth: Option<String>,
    pub nodes: Option<String>,
    pub margin: Option<String>,
    /// With commas between its numbers.
    pub sprt: Option<String>,
    pub adjudicate: bool,
}

impl Experiment {
    pub fn of_match(flags: MatchFlags) -> Self {
        let sprt: Vec<_> =
            flags.sprt.iter().flat_map(|text| text.split(',')).map(str::to_owned).collect();
        let table = MatchKeys {
            player: Some(Value::one(flags.player)),
            opponent: Value::from_words(&flags.opponents),
            games: None,
            clock: flags.clock.map(Value::one),
            movetime: flags.movetime.map(Value::one),
            depth: flags.depth.map(Value::one),
            nodes: flags.nodes.map(Value::one),
            margin: flags.margin.map(Value::one),
            sprt: Value::from_words(&sprt),
            adjudicate: flags.adjudicate,
        };
        let keys = Keys {
            openings: flags.openings.map(Value::one),
            opening_plies: flags.opening_plies.map(Value::one),
            matches: vec![Spanned::new(0..0, table)],
            ..Keys::default()
        };
        Self { keys, ..Self::default() }
    }

    /// Refuses what is meant for the other kind of experiment, which would else be passed over.
    pub(super) fn check_kind(&self, flags: &Overrides) -> Result<(), Error> {
        let keys = &self.keys;
        let lists = [
            &flags.algorithm,
            &flags.eval,
            &flags.variant,
            &flags.workers,
            &flags.depth,
            &flags.nodes,
            &flags.movetime,
            &flags.simulate,
            &flags.set,
        ];
        let (strangers, kind) = if keys.matches.is_empty() {
            let strangers = vec![
                ("games", keys.games.is_some()),
                ("openings", keys.openings.is_some()),
                ("opening_plies", keys.opening_plies.is_some()),
            ];
            (strangers, "[[series]]")
        } else {
            let strangers = vec![
                ("[[series]]", !keys.series.is_empty()),
                ("suite", keys.suite.is_some()),
                ("positions", keys.positions.is_some()),
                ("repeats", keys.repeats.is_some()),
                ("timeline", keys.timeline.is_some()),
                ("measure", flags.measure || keys.measure.is_some()),
                ("a flag that changes series", lists.iter().any(|words| !words.is_empty())),
            ];
            (strangers, "[[match]]")
        };
        match strangers.into_iter().find(|(_, is_given)| *is_given) {
            Some((what, _)) => {
                let file =
                    if self.file.is_empty() { String::new() } else { format!("{}: ", self.file) };
                Err(Error::refused(format!(
                    "{file}{what} has no place in an experiment of {kind} tables"
                )))
            }
            None => Ok(()),
        }
    }
}

/// The table that would give `series`, a match of the results folder `dir`.
pub(super) fn keys_of(series: &Series, dir: &Path) -> Option<MatchKeys> {
    let contest = series.contest.as_ref()?;
    let sprt = contest.sprt.iter().flat_map(|test| [test.elo0, test.elo1, test.alpha, test.beta]);
    Some(MatchKeys {
        player: Some(Value::one(side::write(series, dir))),
        opponent: Some(Value::one(side::write(&contest.opponent, dir))),
        games: Some(Value::one(series.positions.len())),
        margin: Some(Value::one(contest.margin_ms)),
        sprt: Value::from_words(&sprt.map(|number| number.to_string()).collect::<Vec<_>>()),
        adjudicate: contest.adjudicate,
        ..MatchKeys::default()
    })
}
