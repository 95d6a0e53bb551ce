//! `plyscale match`: an experiment of one `[[match]]` table, written as flags.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use plyscale_engine::Registry;
use plyscale_lab::{Experiment, MatchFlags, Overrides, Plan};
use plyscale_results::file_stem;

use crate::experiments::{Execution, lab_error};

const LIMITS: &str = "Limits, for each side that gives none of its own";

/// Play games between two engines, or one against a field, and estimate the Elo difference
///
/// A side is some words in quotes. Ours: any of an algorithm (selective unless given), an evaluator
/// and a variant. Or a UCI engine's command. Then KEY=VALUE for workers, simulate, clock, movetime,
/// depth, nodes, name, or any option. Games reach disk as they finish, and the same command again
/// plays only what is missing.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  plyscale match selective 'gnuchess --uci' toga2 --clock 2+0.02 --games 200 --adjudicate
  plyscale match 'alphabeta depth=5' 'stockfish nodes=200'
  plyscale match 'ybwc workers=16 simulate=bridges2' 'serial simulate=bridges2' --movetime 2
  plyscale match './new uci' './old uci' --clock 1+0.01 --sprt 0,10 --adjudicate")]
pub struct Args {
    /// The side whose Elo is estimated
    player: String,
    /// Each plays its own match against the player
    #[arg(required = true, value_name = "OPPONENT")]
    opponents: Vec<String>,
    /// Games in each match, two for each opening [default: 100, or with --sprt all that the openings allow]
    #[arg(long, value_name = "N")]
    games: Option<String>,
    /// Stop once a test tells these two Elo differences apart; alpha and beta may follow [default: 0.05]
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<String>,
    /// End a game once both sides agree that it is won or drawn
    #[arg(long)]
    adjudicate: bool,
    /// An EPD file, or a file named .pgn [default: builtin:openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<String>,
    /// Take only the first plies of each PGN game
    #[arg(long, value_name = "N")]
    opening_plies: Option<String>,
    /// Leave out the bad lines of an EPD file, and record them
    #[arg(long)]
    skip_bad: bool,
    /// Shuffles the openings [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<String>,
    /// The most games to play side by side [default: as many as the cores hold]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Allow a side more workers than there are cores; the report says so
    #[arg(long)]
    oversubscribe: bool,
    /// The results folder, which gets games.pgn [default: runs/PLAYER-vs-OPPONENT]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Set aside the games of this series, and play it again
    #[arg(long, value_name = "SERIES")]
    redo: Vec<String>,
    /// Show the plan, and play nothing
    #[arg(long)]
    dry_run: bool,
    /// Print a JSON list with an object for each match in the folder
    #[arg(long, conflicts_with = "dry_run")]
    json: bool,

    /// Seconds for the game and for each move, as in 2+0.02; or 40/60 for 40 moves
    #[arg(long, value_name = "BASE+INC", help_heading = LIMITS)]
    clock: Option<String>,
    /// Milliseconds for each move
    #[arg(long, value_name = "MS", help_heading = LIMITS)]
    movetime: Option<String>,
    /// The depth of each move
    #[arg(long, value_name = "D", help_heading = LIMITS)]
    depth: Option<String>,
    /// Nodes for each move
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    nodes: Option<String>,
    /// Milliseconds by which any side may overstep its time without forfeiting [default: 100]
    #[arg(long, value_name = "MS", help_heading = LIMITS)]
    margin: Option<String>,
}

pub fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    let Args { player, opponents, sprt, adjudicate, openings, opening_plies, .. } = args;
    let Args { clock, movetime, depth, nodes, margin, .. } = args;
    let flags = MatchFlags {
        player,
        opponents,
        sprt,
        adjudicate,
        openings,
        opening_plies,
        clock,
        movetime,
        depth,
        nodes,
        margin,
    };
    let Args { games, seed, skip_bad, oversubscribe, .. } = args;
    let overrides = Overrides { games, seed, skip_bad, oversubscribe, ..Overrides::default() };
    let plan = Experiment::of_match(flags)
        .with(&overrides)
        .and_then(|experiment| Plan::new(&experiment, registry, plyscale_engine::physical_cores()))
        .map_err(lab_error)?;
    for warning in &plan.warnings {
        eprintln!("warning: {warning}");
    }
    let dir = args
        .out
        .unwrap_or_else(|| Path::new("runs").join(file_stem(&plan.manifest.series[0].name)));
    Execution { dry_run: args.dry_run, jobs: args.jobs, redo: &args.redo, json: args.json }
        .run(plan, &dir)
}
