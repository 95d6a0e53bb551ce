//! The report of folders that hold matches.

mod figures;
mod summary;
mod tables;

use std::path::Path;

use plyscale_results::stats::{Standing, Standings};
use plyscale_results::{Failure, Folder, Point, Series, Source};
pub use summary::MatchSummary;

use crate::cautions::{Caution, debug_builds, failed_tasks};
use crate::page::{self, Contents, Setup};
use crate::view::folder_names;
use crate::{Error, MAX_TERMINAL_ROWS, Report, output, text};

/// One series at one worker count, with its games.
pub struct Match<'a> {
    pub series: &'a Series,
    pub point: &'a Point,
    pub opponent: (&'a Series, &'a Point),
    pub standing: &'a Standing,
    /// The player's, with its folder's name if there are several.
    pub label: String,
}

impl Match<'_> {
    pub fn is_simulated(&self) -> bool {
        self.series.source_of_games() == Source::Simulated
    }

    pub fn source(&self) -> &'static str {
        if self.is_simulated() { "simulated" } else { "measured" }
    }

    pub fn player(&self) -> String {
        text::printable(&format!("{} ({})", self.label, self.series.conditions(self.point)))
    }

    pub fn opponent(&self) -> String {
        let (side, point) = self.opponent;
        text::printable(&format!("{} ({})", side.label, side.conditions(point)))
    }

    fn title(&self) -> String {
        format!("{} against {}", self.player(), self.opponent())
    }

    pub fn is_unfinished(&self) -> bool {
        self.standing.played() < self.standing.planned() && !self.standing.is_decided()
    }

    /// Its result in one sentence, and the test's in another.
    fn finding(&self) -> String {
        let Standing { games: [losses, draws, wins], pairs, sprt, .. } = self.standing;
        let score = self.standing.score().map(text::percent).unwrap_or("no score".into());
        let pairs = text::counted(pairs.iter().sum::<u64>() as usize, "pair");
        let test = sprt.map(|state| format!(" {state}.")).unwrap_or_default();
        let (title, source, elo) = (self.title(), self.source(), self.standing.elo());
        format!(
            "{title}: won {wins}, drew {draws} and lost {losses}, for {score}; {source} Elo {elo} over {pairs}.{test}"
        )
    }
}

pub fn write(
    folders: &[Folder],
    failures: &[(usize, Failure)],
    out: &Path,
) -> Result<Report, Error> {
    let standings = folders.iter().map(Standings::read).collect::<Result<Vec<_>, _>>()?;
    let (names, mut matches) = (folder_names(folders), Vec::new());
    for ((folder, standings), name) in folders.iter().zip(&standings).zip(&names) {
        for series in &folder.manifest().series {
            let label = if folders.len() > 1 {
                format!("{}, {name}", series.label)
            } else {
                series.label.clone()
            };
            matches.extend(series.points.iter().filter_map(|point| {
                let (opponent, standing) =
                    (series.sides(point).nth(1)?, standings.of(&series.name, point.workers)?);
                Some(Match { series, point, opponent, standing, label: label.clone() })
            }));
        }
    }
    let summaries: Vec<_> = matches.iter().map(MatchSummary::new).collect();
    output::save(&out.join("summary.csv"), &summary::encode(&summaries))?;
    let figures = output::save_figures(out, figures::all(&matches))?;
    let cautions = cautions(folders, &matches, failures);
    let setup = |((folder, standings), name): ((&Folder, _), &String)| {
        Setup::new(folder.manifest(), name, tables::facts(folder.manifest(), standings))
    };
    let contents = Contents {
        measured: matches.iter().any(|each| !each.is_simulated()),
        simulated: matches.iter().any(Match::is_simulated),
        cautions: &cautions,
        findings: matches.iter().take(MAX_TERMINAL_ROWS).map(Match::finding).collect(),
        incidents: tables::faults(&matches),
        tables: vec![tables::results(&matches), tables::effort(&matches), tables::tests(&matches)],
        setups: folders.iter().zip(&standings).zip(&names).map(setup).collect(),
    };
    let shown = [&contents.tables[0], &contents.tables[2], &contents.incidents];
    let table = crate::terminal_text(shown);
    let page = out.join("report.html");
    output::save(&page, page::fill(folders, contents, &figures)?.as_bytes())?;
    let warnings = cautions.into_iter().map(|caution| caution.text).collect();
    Ok(Report { table, warnings, page, matches: summaries })
}

fn cautions(folders: &[Folder], matches: &[Match], failures: &[(usize, Failure)]) -> Vec<Caution> {
    let those = |applies: &dyn Fn(&Match) -> bool| {
        let names = matches
            .iter()
            .filter(|each| applies(each))
            .map(|each| text::printable(&each.series.name));
        Some(text::listed(names)).filter(|names| !names.is_empty())
    };
    let debug = debug_builds(folders);
    let is_timed = |each: &Match| {
        each.series.sides(each.point).any(|(side, point)| {
            side.source == Source::Measured
                && (point.limits.clock.is_some() || point.limits.movetime_ms.is_some())
        })
    };
    let is_debug = |each: &Match| {
        each.standing.builds.iter().any(|both| debug.iter().any(|id| both.contains(*id)))
    };
    let grave = [
        failed_tasks(failures),
        those(&|each| each.is_unfinished()).map(|names| {
            format!("Games are missing in {names}; run the experiment again to play them.")
        }),
    ];
    let doubts = [
        those(&|each| each.standing.conduct.iter().any(|side| side.faults != Default::default()))
            .map(|names| format!("Crashes, illegal moves or time forfeits decided games of {names}, and count as losses in the Elo.")),
        those(&|each| each.standing.oversubscribed).map(|names| format!("More workers than cores in {names}: the Elo says nothing of what more cores gain.")),
        those(&|each| is_timed(each) && is_debug(each)).map(|_| "A debug build plays weakly against time: build with --release.".into()),
        those(&|each| is_timed(each) && each.standing.shared_nodes).map(|names| format!("Shared nodes ran {names}, so other jobs may have slowed a side.")),
        those(&|each| each.standing.is_decided()).map(|_| "A match that an SPRT stopped tends to overstate its Elo; play a fixed number of games for a figure to publish.".into()),
    ];
    Caution::all(grave, doubts)
}
