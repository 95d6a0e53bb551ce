//! The tables of a report on matches, and the facts of its set-up.

use plyscale_results::Manifest;
use plyscale_results::stats::{Faults, Standing, Standings};

use super::Match;
use crate::table::Table;
use crate::text;

pub fn results(matches: &[Match]) -> Table {
    let names = [
        "player",
        "opponent",
        "source",
        ">wins",
        ">draws",
        ">losses",
        ">score",
        ">Elo (95% interval)",
    ];
    let row = |each: &Match| {
        let [losses, draws, wins] = each.standing.games.map(|count| Some(text::whole(count)));
        let (score, elo) =
            (each.standing.score().map(text::percent), each.standing.elo().to_string());
        [
            Some(each.player()),
            Some(each.opponent()),
            Some(each.source().into()),
            wins,
            draws,
            losses,
            score,
            Some(elo),
        ]
    };
    Table::new("Results", names, matches.iter().map(row))
        .noted("Elo is logistic, and taken over pairs of games: one opening with both colours.")
}

pub fn effort(matches: &[Match]) -> Table {
    let names = [
        "player",
        "opponent",
        ">time a move",
        ">opponent's",
        ">nodes a move",
        ">opponent's",
        ">adjudicated games",
    ];
    let row = |each: &Match| {
        let sides = each.standing.conduct.each_ref();
        let [our_time, their_time] = sides.map(|side| side.seconds_per_move().map(text::seconds));
        let [our_nodes, their_nodes] = sides.map(|side| side.nodes_per_move().map(text::count));
        let adjudicated = Some(text::whole(each.standing.adjudicated));
        [
            Some(each.player()),
            Some(each.opponent()),
            our_time,
            their_time,
            our_nodes,
            their_nodes,
            adjudicated,
        ]
    };
    Table::new("What each side spent", names, matches.iter().map(row))
        .noted("A simulated side's time is virtual. Outside engines count nodes in their own ways.")
}

pub fn tests(matches: &[Match]) -> Table {
    let names =
        ["player", "opponent", "model", ">H0", ">H1", ">pairs", ">LLR", ">bounds", "verdict"];
    let row = |each: &Match| {
        let state = each.standing.sprt?;
        let cells = [
            each.player(),
            each.opponent(),
            state.model.into(),
            format!("{:+}", state.test.elo0),
            format!("{:+}", state.test.elo1),
            text::whole(state.samples),
            format!("{:.2}", state.llr),
            format!("{:.2} and {:.2}", state.lower, state.upper),
            state.verdict().into(),
        ];
        Some(cells.map(Some))
    };
    Table::new("Sequential tests", names, matches.iter().filter_map(row))
}

/// Only the sides that have any.
pub fn faults(matches: &[Match]) -> Table {
    let rows = matches.iter().flat_map(|each| {
        let names = [[each.player(), each.opponent()], [each.opponent(), each.player()]];
        let sides = names
            .into_iter()
            .zip(&each.standing.conduct)
            .filter(|(_, side)| side.faults != Faults::default());
        sides.map(|([loser, winner], side)| {
            let Faults { crashes, illegal_moves, time_forfeits } = side.faults;
            [
                loser,
                winner,
                text::whole(crashes),
                text::whole(illegal_moves),
                text::whole(time_forfeits),
            ]
            .map(Some)
        })
    });
    Table::new(
        "Games lost by a fault",
        ["side", "against", ">crashes", ">illegal moves", ">time forfeits"],
        rows,
    )
    .noted("Each game's cause is in games.pgn.")
}

pub fn facts(manifest: &Manifest, standings: &Standings) -> Vec<(&'static str, String)> {
    let contests = || manifest.series.iter().filter_map(|series| series.contest.as_ref());
    let points = || {
        manifest
            .series
            .iter()
            .flat_map(|series| series.points.iter().map(move |point| (series, point)))
    };
    let played =
        || points().filter_map(|(series, point)| standings.of(&series.name, point.workers));
    let sides = points().flat_map(|(series, point)| series.sides(point));
    let of_games = |fact: fn(&Standing) -> Vec<String>| text::listed(played().flat_map(fact));
    vec![
        ("Openings", format!("{}, {} used", manifest.suite.name, manifest.positions.len() / 2)),
        ("Openings' SHA-256", manifest.suite.sha256.clone()),
        (
            "Adjudication",
            text::listed(
                contests().map(|rules| if rules.adjudicate { "on" } else { "off" }.into()),
            ),
        ),
        ("Time margin", text::listed(contests().map(|rules| format!("{} ms", rules.margin_ms)))),
        (
            "Table size (MiB)",
            text::listed(sides.filter_map(|(side, _)| side.options.get("hash").cloned())),
        ),
        ("Played on", of_games(|standing| standing.cpus.iter().cloned().collect())),
        ("Programs' hashes", of_games(|standing| standing.builds.iter().cloned().collect())),
    ]
}
