//! `plyscale suite`: shows a suite as it was read.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use plyscale_notation::{Entry, Suite};
use serde::{Serialize, Serializer};

use crate::bad_input;
use crate::text::count;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  plyscale suite builtin:middlegame --json")]
pub struct Args {
    /// An EPD file, or builtin:opening, builtin:middlegame, builtin:endgame or builtin:tactics
    file: PathBuf,
    /// Print a JSON list, with moves in UCI text
    #[arg(long)]
    json: bool,
    /// Leave out lines that cannot be read, instead of refusing the file
    #[arg(long)]
    skip_bad: bool,
}

#[derive(Serialize)]
struct Record<'a> {
    id: &'a str,
    line: usize,
    fen: String,
    best_moves: &'a [String],
    avoid_moves: &'a [String],
    mate: Option<i32>,
    points: &'a BTreeMap<String, u32>,
    perft: &'a BTreeMap<u8, u64>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let suite = read(&args.file, args.skip_bad)?;
    let mut stdout = BufWriter::new(io::stdout().lock());
    if args.json {
        let records = suite.entries.iter().map(record);
        serde_json::Serializer::new(&mut stdout).collect_seq(records).map_err(io::Error::from)?;
        writeln!(stdout)?;
    } else {
        write_table(&mut stdout, &suite.entries)?;
    }
    Ok(stdout.flush()?)
}

/// Reads a suite, and tells the user what was repaired or left out.
pub fn read(source: &Path, skip_bad: bool) -> anyhow::Result<Suite> {
    let suite = Suite::read(source, skip_bad).map_err(bad_input)?;
    let repaired = suite.warnings.iter().map(|note| format!("warning: {note}\n"));
    let skipped = suite.skipped.iter().map(|note| format!("warning: skipped {note}\n"));
    eprint!("{}", repaired.chain(skipped).collect::<String>());
    Ok(suite)
}

fn record(entry: &Entry) -> Record<'_> {
    let Entry { id, line, game, best_moves, avoid_moves, mate, points, perft } = entry;
    Record { id, line: *line, fen: game.fen(), best_moves, avoid_moves, mate: *mate, points, perft }
}

fn write_table(out: &mut impl Write, entries: &[Entry]) -> io::Result<()> {
    const WIDEST_ALIGNED_ID: usize = 32;
    let longest_id = entries.iter().map(|entry| entry.id.chars().count()).max().unwrap_or(0);
    let id_width = longest_id.min(WIDEST_ALIGNED_ID);
    let fens: Vec<String> = entries.iter().map(|entry| entry.game.fen()).collect();
    let fen_width = fens.iter().map(String::len).max().unwrap_or(0);
    writeln!(out, "{:>6}  {:id_width$}  {:fen_width$}  task", "line", "id", "position")?;
    for (entry, fen) in entries.iter().zip(fens) {
        writeln!(
            out,
            "{:>6}  {:id_width$}  {fen:fen_width$}  {}",
            entry.line,
            entry.id,
            task(entry)
        )?;
    }
    writeln!(out, "{}", count(entries.len(), "position"))
}

fn task(entry: &Entry) -> String {
    let san = |uci: &String| entry.game.san_line(&[uci]).concat();
    let mate = entry
        .mate
        .map(|n| format!("{} in {}", if n > 0 { "mate" } else { "mated" }, n.unsigned_abs()));
    let parts: [(&str, Vec<String>); 4] = [
        ("best", entry.best_moves.iter().map(san).collect()),
        ("avoid", entry.avoid_moves.iter().map(san).collect()),
        (
            "points",
            entry.points.iter().map(|(uci, points)| format!("{}={points}", san(uci))).collect(),
        ),
        ("perft", entry.perft.iter().map(|(depth, count)| format!("D{depth}={count}")).collect()),
    ];
    let stated = parts.iter().filter(|(_, items)| !items.is_empty());
    let tasks: Vec<String> =
        stated.map(|(name, items)| format!("{name} {}", items.join(" "))).chain(mate).collect();
    if tasks.is_empty() { "-".into() } else { tasks.join("; ") }
}
