//! One `[[match]]` table becomes a series for each player against each opponent.

use plyscale_engine::Registry;
use plyscale_notation::Entry;
use plyscale_results::stats::elo::Sprt;
use plyscale_results::{Contest, Series, SuiteRecord};

use super::openings::{self, Openings};
use super::side;
use crate::experiment::{MatchKeys, Value};
use crate::machine::sha256;
use crate::plan::expand::Expander;
use crate::plan::{Positions, Size, names, words};
use crate::{Error, Experiment};

const DEFAULT_GAMES: usize = 100;
const DEFAULT_MARGIN_MS: u64 = 100;
const DEFAULT_ERROR_RATE: f64 = 0.05;

/// The games that the experiment's openings allow.
pub fn games(experiment: &Experiment, seed: u64) -> Result<Positions, Error> {
    let keys = &experiment.keys;
    let given = keys.openings.clone().unwrap_or_else(|| Value::one(openings::BUILT_IN));
    let (name, source) = experiment.source("openings", &given)?;
    let plies = experiment.optional("opening_plies", &keys.opening_plies, |value| {
        words::number(value.word()?, 0..=u64::MAX)
    })?;
    let plies = plies.map_or(usize::MAX, |plies| plies as usize);
    let read = experiment
        .interpret("openings", &given, |_| Openings::read(&source, plies, keys.skip_bad))?;
    let frozen = read.frozen_text().into_bytes();
    Ok(Positions {
        record: SuiteRecord {
            name: name.into(),
            sha256: sha256(&frozen),
            skipped: read.skipped.clone(),
        },
        warnings: read.warnings.clone(),
        file: (openings::FROZEN.into(), frozen),
        entries: read.dealt(seed),
    })
}

pub struct Matchmaker<'a, 'b> {
    pub experiment: &'a Experiment,
    pub registry: &'a Registry,
    pub expander: &'b mut Expander<'a>,
    pub size: &'b mut Size,
    pub games: &'b [Entry],
}

impl Matchmaker<'_, '_> {
    /// `offset` is the table's place in the file.
    pub fn series(&mut self, keys: &MatchKeys, offset: usize) -> Result<Vec<Series>, Error> {
        let experiment = self.experiment;
        let margin = experiment.optional("margin", &keys.margin, |value| {
            words::number(value.word()?, 0..=3_600_000)
        })?;
        let rules = Contest {
            adjudicate: keys.adjudicate,
            margin_ms: margin.unwrap_or(DEFAULT_MARGIN_MS),
            sprt: experiment.optional("sprt", &keys.sprt, sprt)?,
            ..Contest::default()
        };
        let wanted = keys.games.clone().or(experiment.keys.games.clone());
        let count =
            experiment.optional("games", &wanted, |value| game_count(value, self.games.len()))?;
        let count = count.unwrap_or(if rules.sprt.is_some() { usize::MAX } else { DEFAULT_GAMES });
        let games = &self.games[..count.min(self.games.len())];

        let players = self.sides("player", &keys.player, keys, offset)?;
        let mut all = Vec::new();
        for field in self.sides("opponent", &keys.opponent, keys, offset)? {
            for (point, player) in field
                .points
                .iter()
                .flat_map(|point| players.iter().map(move |player| (point, player)))
            {
                let workers =
                    if point.workers > 1 { format!("-w{}", point.workers) } else { String::new() };
                let name = field.name.clone() + &workers;
                let opponent = Series { name, points: vec![point.clone()], ..field.clone() };
                self.size.add(player, games.len())?;
                all.push(Series {
                    name: format!("{}-vs-{}", player.name, opponent.name),
                    positions: games.iter().map(|game| game.id.clone()).collect(),
                    contest: Some(Box::new(Contest { opponent, ..rules.clone() })),
                    ..player.clone()
                });
            }
        }
        Ok(all)
    }

    fn sides(
        &mut self,
        key: &str,
        value: &Option<Value>,
        table: &MatchKeys,
        offset: usize,
    ) -> Result<Vec<Series>, Error> {
        let experiment = self.experiment;
        let value = value.as_ref();
        let value =
            value.ok_or_else(|| experiment.refuse_at(offset, format!("the match has no {key}")))?;
        let refuse = |cause: String| {
            experiment.refuse_at(value.offset.unwrap_or(offset), format!("{key}: {cause}"))
        };
        let mut all = Vec::new();
        for text in value.words().map_err(refuse)? {
            let mut keys = side::read(text, value.offset, self.registry).map_err(refuse)?;
            let own = [&mut keys.depth, &mut keys.nodes, &mut keys.movetime, &mut keys.clock];
            let shared = [&table.depth, &table.nodes, &table.movetime, &table.clock];
            if own.iter().all(|limit| limit.is_none()) {
                if shared.iter().all(|limit| limit.is_none()) {
                    return Err(refuse(format!(
                        "nothing ends a move of `{text}`: give clock, movetime, depth or nodes"
                    )));
                }
                for ((own, shared), name) in
                    own.into_iter().zip(shared).zip(["depth", "nodes", "movetime", "clock"])
                {
                    // A list here would pit each value against every other.
                    experiment.optional(name, shared, |value| match value.word() {
                        Ok(word) if !word.contains("..") => Ok(()),
                        _ => Err(
                            "both sides share one value; put a list in the player or the opponent"
                                .into(),
                        ),
                    })?;
                    own.clone_from(shared);
                }
            }
            let drafts = self.expander.expand(&keys, offset)?;
            let titles: Vec<_> = drafts
                .iter()
                .map(|draft| side::title(&draft.series, keys.name.as_deref()))
                .collect();
            let are_alike = titles.iter().all(|title| *title == titles[0]);
            for (draft, title) in drafts.into_iter().zip(titles) {
                let label = match keys.label.clone() {
                    Some(name) if are_alike => name,
                    Some(name) => format!("{name} ({title})"),
                    None => title,
                };
                let name = names::automatic(&draft.series);
                all.push(Series { name, label, labelled: true, repeats: 1, ..draft.series });
            }
        }
        Ok(all)
    }
}

fn game_count(value: &Value, most: usize) -> Result<usize, String> {
    match words::number(value.word()?, 2..=u64::MAX)? as usize {
        count if count % 2 == 1 => {
            Err(format!("{count} is odd, and each opening is played with both colours"))
        }
        count if count > most => Err(format!(
            "the openings allow {most} games, two for each; games played again would make the interval look narrower than it is"
        )),
        count => Ok(count),
    }
}

fn sprt(value: &Value) -> Result<Sprt, String> {
    let numbers: Option<Vec<f64>> =
        value.words()?.iter().map(|word| word.trim().parse().ok()).collect();
    let test = match numbers.as_deref() {
        Some(&[elo0, elo1]) => {
            Sprt { elo0, elo1, alpha: DEFAULT_ERROR_RATE, beta: DEFAULT_ERROR_RATE }
        }
        Some(&[elo0, elo1, alpha, beta]) => Sprt { elo0, elo1, alpha, beta },
        _ => {
            return Err(
                "expected two Elo bounds, such as 0,5, and then perhaps alpha and beta".into()
            );
        }
    };
    test.check()?;
    Ok(test)
}
