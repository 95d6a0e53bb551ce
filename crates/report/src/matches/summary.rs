//! A match's result as one record, for `summary.csv` and for JSON.

use plyscale_results::as_text;
use plyscale_results::stats::elo::Hypothesis;
use serde::Serialize;

use super::Match;

/// Everything is from the player's side. What is unknown or unbounded is `None`.
#[derive(Clone, Debug, Serialize)]
pub struct MatchSummary {
    series: String,
    player: String,
    opponent: String,
    source: &'static str,
    workers: usize,
    games: u64,
    games_planned: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    score: Option<f64>,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    /// The pairs with no half point, one, and so on.
    pairs_0: u64,
    pairs_1: u64,
    pairs_2: u64,
    pairs_3: u64,
    pairs_4: u64,
    adjudicated: u64,
    crashes: u64,
    illegal_moves: u64,
    time_forfeits: u64,
    opponent_crashes: u64,
    opponent_illegal_moves: u64,
    opponent_time_forfeits: u64,
    seconds_per_move: Option<f64>,
    nodes_per_move: Option<f64>,
    opponent_seconds_per_move: Option<f64>,
    opponent_nodes_per_move: Option<f64>,
    limit_depth: Option<u8>,
    limit_nodes: Option<u64>,
    limit_ms: Option<u64>,
    limit_clock: Option<String>,
    oversubscribed: bool,
    sprt_model: Option<&'static str>,
    sprt_elo0: Option<f64>,
    sprt_elo1: Option<f64>,
    sprt_pairs: Option<u64>,
    sprt_llr: Option<f64>,
    sprt_lower: Option<f64>,
    sprt_upper: Option<f64>,
    sprt_accepted: Option<Hypothesis>,
}

impl MatchSummary {
    pub(super) fn new(of: &Match) -> Self {
        let (standing, limits) = (of.standing, of.point.limits);
        let ([losses, draws, wins], [ours, theirs]) = (standing.games, &standing.conduct);
        let [pairs_0, pairs_1, pairs_2, pairs_3, pairs_4] = standing.pairs;
        let (elo, sprt) = (standing.elo(), standing.sprt);
        Self {
            series: of.series.name.clone(),
            player: of.player(),
            opponent: of.opponent(),
            source: of.source(),
            workers: of.point.workers,
            games: standing.played(),
            games_planned: standing.planned(),
            wins,
            draws,
            losses,
            score: standing.score(),
            elo: elo.value,
            elo_low: elo.low,
            elo_high: elo.high,
            pairs_0,
            pairs_1,
            pairs_2,
            pairs_3,
            pairs_4,
            adjudicated: standing.adjudicated,
            crashes: ours.faults.crashes,
            illegal_moves: ours.faults.illegal_moves,
            time_forfeits: ours.faults.time_forfeits,
            opponent_crashes: theirs.faults.crashes,
            opponent_illegal_moves: theirs.faults.illegal_moves,
            opponent_time_forfeits: theirs.faults.time_forfeits,
            seconds_per_move: ours.seconds_per_move(),
            nodes_per_move: ours.nodes_per_move(),
            opponent_seconds_per_move: theirs.seconds_per_move(),
            opponent_nodes_per_move: theirs.nodes_per_move(),
            limit_depth: limits.depth,
            limit_nodes: limits.nodes,
            limit_ms: limits.movetime_ms,
            limit_clock: limits.clock.map(|clock| clock.to_string()),
            oversubscribed: standing.oversubscribed,
            sprt_model: sprt.map(|state| state.model),
            sprt_elo0: sprt.map(|state| state.test.elo0),
            sprt_elo1: sprt.map(|state| state.test.elo1),
            sprt_pairs: sprt.map(|state| state.samples),
            sprt_llr: sprt.map(|state| state.llr),
            sprt_lower: sprt.map(|state| state.lower),
            sprt_upper: sprt.map(|state| state.upper),
            sprt_accepted: sprt.and_then(|state| state.accepted),
        }
    }
}

pub fn encode(summaries: &[MatchSummary]) -> Vec<u8> {
    let mut out = csv::Writer::from_writer(Vec::new());
    for mut summary in summaries.iter().cloned() {
        for cell in [&mut summary.series, &mut summary.player, &mut summary.opponent] {
            *cell = as_text(cell).into_owned();
        }
        out.serialize(summary).expect("a summary is flat");
    }
    out.into_inner().expect("writing to memory succeeds")
}
