//! `plyscale perft`: counts the leaves of the full tree, to check and time move generation.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::ensure;
use plyscale_notation::Game;

use crate::bad_input;
use crate::searching::PositionFlags;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  plyscale perft --depth 5 --divide\n  plyscale perft --suite perftsuite.epd --depth 4"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionFlags,
    /// Check the counts (;D1 20 ;D2 400) that an EPD file states, up to the depth
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    suite: Option<PathBuf>,
    /// Plies to count
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=64))]
    depth: u8,
    /// Show the count below each move
    #[arg(long, conflicts_with = "suite")]
    divide: bool,
    /// Leave out lines of the suite that cannot be read
    #[arg(long, requires = "suite")]
    skip_bad: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    let started = Instant::now();
    let leaves = match &args.suite {
        Some(file) => check_suite(&mut stdout, file, &args)?,
        None => {
            let game = args.position.game()?;
            let leaves = if args.divide {
                divide(&mut stdout, &game, args.depth)?
            } else {
                count(&game, args.depth)
            };
            writeln!(stdout, "{leaves}")?;
            leaves
        }
    };
    let seconds = started.elapsed().as_secs_f64();
    eprintln!(
        "{leaves} leaves in {seconds:.3} s, {:.1} million a second",
        leaves as f64 / seconds / 1e6
    );
    Ok(())
}

fn count(game: &Game, depth: u8) -> u64 {
    plyscale_search::perft(game.boards().last().expect("a game has a position"), depth)
}

fn divide(out: &mut impl Write, game: &Game, depth: u8) -> anyhow::Result<u64> {
    let mut moves = game.legal_moves();
    moves.sort();
    let mut total = 0;
    for text in moves {
        let mut after = game.clone();
        after.play(&text)?;
        let leaves = count(&after, depth - 1);
        writeln!(out, "{text}: {leaves}")?;
        total += leaves;
    }
    Ok(total)
}

fn check_suite(out: &mut impl Write, file: &Path, args: &Args) -> anyhow::Result<u64> {
    let suite = super::suite::read(file, args.skip_bad)?;
    let (mut total, mut checked, mut wrong, mut too_deep) = (0, 0, 0, 0);
    for entry in &suite.entries {
        let name = format!("line {}, {}", entry.line, entry.id);
        if entry.perft.is_empty() {
            let leaves = count(&entry.game, args.depth);
            writeln!(out, "{name}, depth {}: {leaves} (none stated)", args.depth)?;
            total += leaves;
        }
        too_deep += entry.perft.range(args.depth + 1..).count();
        for (&depth, &stated) in entry.perft.range(..=args.depth) {
            let leaves = count(&entry.game, depth);
            let verdict = if leaves == stated {
                "ok".into()
            } else {
                format!("WRONG, the file says {stated}")
            };
            writeln!(out, "{name}, depth {depth}: {leaves} {verdict}")?;
            total += leaves;
            checked += 1;
            wrong += u32::from(leaves != stated);
        }
    }
    if checked == 0 && too_deep > 0 {
        return Err(bad_input(format!(
            "every count in {} is deeper than --depth {}",
            file.display(),
            args.depth
        )));
    }
    writeln!(out, "{checked} counts checked, {wrong} wrong, {too_deep} deeper ones left out")?;
    ensure!(wrong == 0, "{wrong} of {checked} counts differ from {}", file.display());
    Ok(total)
}
