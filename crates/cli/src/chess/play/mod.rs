//! `plyscale play`: a game in the terminal.

mod diagram;
mod keepsake;
mod sitting;

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use keepsake::Keepsake;
use plyscale_engine::{Family, Limits, Registry, Session};
use shakmaty::{Color, Position};
use sitting::Sitting;

use crate::bad_input;
use crate::searching::{EngineFlags, LimitFlags, PositionFlags, engine_error};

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
    /// Add the game to this PGN file when you leave, even by Ctrl-C
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Limits of each engine move [default: one second]")]
    limits: LimitFlags,
}

pub fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    let (game, config) = (args.position.game()?, super::playing_config(&args.engine)?);
    let checked = registry.check(&config).map_err(bad_input)?;
    let opponent = match checked.family {
        Family::Outside => checked.options["engine"].clone(),
        _ => format!("plyscale {} {} {}", config.algorithm, checked.eval, config.variant),
    };
    let mut sitting = Sitting {
        session: Session::open(registry, &config).map_err(engine_error)?,
        limits: args
            .limits
            .given()
            .unwrap_or(Limits { movetime: Some(DEFAULT_MOVETIME), ..Limits::default() }),
        keepsake: Keepsake::default(),
        human: args.colour.unwrap_or(game.position().turn()),
        game,
        opponent,
        has_resigned: false,
        in_colour: io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
    };
    // Opened now, so that a bad path is found before the game rather than after it.
    if let Some(path) = &args.pgn {
        sitting.keepsake = Keepsake::in_file(sitting::open_record(path).map_err(bad_input)?)?;
    }
    let played = converse(&mut sitting);
    sitting.keepsake.update(sitting.pgn());
    sitting.keepsake.write()?;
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
        sitting.keepsake.update(sitting.pgn());
        write!(out, "> ")?;
        out.flush()?;
        let Some(line) = lines.next().transpose()? else { return Ok(writeln!(out)?) };
        if sitting.obey(String::from_utf8_lossy(&line).trim())?.is_break() {
            return Ok(());
        }
    }
}
