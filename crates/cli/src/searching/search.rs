use std::io::{self, Write};
use std::time::Duration;

use plyscale_engine::{
    Algorithm, Game, Iteration, Limits, Outcome, Registry, Session, Source, Stop,
};

use super::{EngineFlags, LimitFlags, PositionFlags, engine_error};
use crate::bad_input;

const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);
/// Virtual time passes slowly with many workers, so a simulation's default limit is work.
const DEFAULT_SIMULATED_NODES: u64 = 100_000_000;

/// Search one position, printing a line for each iteration
///
/// The algorithm is pvs unless given. With no limit the search takes one second, or if simulated,
/// 100 million nodes.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plyscale search --moves e4 e5 --algorithm alphabeta --variant loop --workers 2 --depth 7"
)]
pub struct Search {
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    limits: LimitFlags,
    /// Print one JSON object instead
    #[arg(long)]
    json: bool,
}

impl Search {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        let (game, config) = (self.position.game()?, self.engine.config(Algorithm::Pvs)?);
        let caveat = registry.check(&config).map_err(bad_input)?.caveat;
        caveat.inspect(|caveat| eprintln!("warning: {caveat}"));
        let simulated = config.simulate.is_some();
        let mut session = Session::open(registry, &config).map_err(engine_error)?;
        let (workers, cores) = (config.workers, session.granted_cores());
        if !simulated && workers > cores {
            eprintln!(
                "warning: {workers} workers share {cores} granted cores, so the times mean nothing"
            );
        }

        let (mut out, stop) = (io::stdout(), Stop::new());
        if !self.json {
            let unit = if simulated { "simulated s" } else { "seconds" };
            writeln!(out, "depth   score          nodes {unit:>12}  Mnodes/s  line")?;
        }
        let mut print = |iteration: &Iteration| {
            if !self.json && writeln!(out, "{}", iteration_line(iteration, &game)).is_err() {
                stop.request();
            }
        };
        let outcome = session
            .search(&game, &self.limits(simulated), &stop, &mut print)
            .map_err(engine_error)?;
        let last = if self.json {
            serde_json::to_string(&outcome)?
        } else {
            closing_line(&outcome, &game)
        };
        Ok(writeln!(out, "{last}")?)
    }

    fn limits(&self, simulated: bool) -> Limits {
        self.limits.given().unwrap_or(if simulated {
            Limits { nodes: Some(DEFAULT_SIMULATED_NODES), ..Limits::default() }
        } else {
            Limits { movetime: Some(DEFAULT_MOVETIME), ..Limits::default() }
        })
    }
}

fn iteration_line(iteration: &Iteration, game: &Game) -> String {
    let Iteration { depth, score, nodes, seconds, pv, .. } = iteration;
    let rate = if *seconds > 0.0 {
        format!("{:.1}", *nodes as f64 / seconds / 1e6)
    } else {
        String::new()
    };
    format!(
        "{depth:>5} {score:>7} {nodes:>14} {seconds:>12.6} {rate:>9}  {}",
        game.san_line(pv).join(" ")
    )
}

fn closing_line(outcome: &Outcome, game: &Game) -> String {
    let Outcome { score, depth, nodes, seconds, .. } = outcome;
    let verdict = match &outcome.best_move {
        Some(uci) if outcome.from_book => {
            format!("book move {} ({uci})", game.san_line(&[uci]).concat())
        }
        Some(uci) => format!("best move {} ({uci})", game.san_line(&[uci]).concat()),
        None => "no legal move".to_owned(),
    };
    let source = if outcome.source == Source::Simulated { "simulated" } else { "measured" };
    format!("{verdict}, score {score} at depth {depth}; {nodes} nodes in {seconds:.6} s, {source}")
}
