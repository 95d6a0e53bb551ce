//! `plyscale play`: a game in the terminal.

mod diagram;
mod sitting;

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use plyscale_engine::{Depth, Family, Limits, Registry, Session};
use shakmaty::{Color, Position};
use sitting::Sitting;

use crate::bad_input;
use crate::searching::{EngineFlags, PositionFlags, engine_error};

const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = "Example:\n  plyscale play --colour black --movetime 200 --pgn games.pgn")]
pub struct Args {
    /// Your side, white or black [default: the side to move]
    #[arg(long, visible_alias = "color", value_name = "SIDE")]
    colour: Option<Color>,
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    engine: EngineFlags,
    /// The engine's depth for each move
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u8).range(1..=Depth::MAX.0 as i64))]
    depth: Option<u8>,
    /// The engine's milliseconds for each move [default: 1000, with no other limit]
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,
    /// The engine's nodes for each move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Add the game to this PGN file when you leave
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
}

pub fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    let (game, config) = (args.position.game()?, super::playing_config(&args.engine)?);
    let checked = registry.check(&config).map_err(bad_input)?;
    let opponent = match checked.family {
        Family::Outside => checked.options["engine"].clone(),
        _ => format!("plyscale {} {} {}", config.algorithm, checked.eval, config.variant),
    };
    let has_other_limit = args.depth.is_some() || args.nodes.is_some();
    let movetime =
        args.movetime.map(Duration::from_millis).or((!has_other_limit).then_some(DEFAULT_MOVETIME));
    let mut sitting = Sitting {
        session: Session::open(registry, &config).map_err(engine_error)?,
        limits: Limits { depth: args.depth, nodes: args.nodes, movetime, ..Limits::default() },
        human: args.colour.unwrap_or(game.position().turn()),
        game,
        opponent,
        has_resigned: false,
        in_colour: io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
    };
    // Opened now, so that a bad path is found before the game rather than after it.
    let record = args.pgn.as_deref().map(sitting::open_record).transpose().map_err(bad_input)?;
    let played = converse(&mut sitting);
    record.map_or(Ok(()), |mut file| file.write_all(sitting.pgn().as_bytes()))?;
    played
}

fn converse(sitting: &mut Sitting) -> anyhow::Result<()> {
    let mut out = io::stdout();
    writeln!(
        out,
        "You play {} against {}. Type a move, or `help`.",
        sitting.human, sitting.opponent
    )?;
    sitting.go_on()?;
    let mut lines = io::stdin().lock().split(b'\n');
    loop {
        write!(out, "> ")?;
        out.flush()?;
        let Some(line) = lines.next().transpose()? else { return Ok(writeln!(out)?) };
        if sitting.obey(String::from_utf8_lossy(&line).trim())?.is_break() {
            return Ok(());
        }
    }
}
