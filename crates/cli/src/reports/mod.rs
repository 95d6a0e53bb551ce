//! `report` and `compare`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use plyscale_lab::GAMES_FILE;
use plyscale_report::{Error, Options};

use crate::bad_input;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Rebuild summary.csv, the plots and report.html from the rows of one or more results folders
    #[command(after_help = "Examples:
  plyscale report runs/quick
  plyscale report runs/quick --against pvs-ybwc-d9
  plyscale report runs/laptop runs/cluster --out runs/both")]
    Report {
        /// Results folders; several are overlaid, each series keeping its own baseline
        #[arg(required = true, value_name = "DIR")]
        folders: Vec<PathBuf>,
        /// Where to write [default: the folder itself, or runs/overlay for several]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Compare every series with this one, position by position
        #[arg(long, value_name = "SERIES")]
        against: Option<String>,
        /// Series, labels, axes and size of the figures [default: figures.toml in the folder]
        #[arg(long, value_name = "FILE")]
        figures: Option<PathBuf>,
    },
    /// Say what changed between two results folders, and whether it exceeds the noise
    #[command(after_help = "Example:
  plyscale compare runs/before runs/after")]
    Compare {
        /// The earlier results folder
        before: PathBuf,
        /// The later one
        after: PathBuf,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Report { folders, out, against, figures } => {
                report(&folders, &Options { out, against, figures })
            }
            Command::Compare { before, after } => {
                let changes = plyscale_report::compare(&before, &after).map_err(blame)?;
                print(&changes.table, &changes.warnings)
            }
        }
    }
}

/// Builds a folder's own report and prints its table.
pub fn rebuild(folder: &Path) -> anyhow::Result<()> {
    report(&[folder], &Options::default())
}

/// Builds the report of a folder of matches, and prints their standings as JSON.
pub fn rebuild_as_json(folder: &Path) -> anyhow::Result<()> {
    let report = plyscale_report::write(&[folder], &Options::default()).map_err(blame)?;
    print(&serde_json::to_string_pretty(&report.matches)?, &report.warnings)
}

fn report(folders: &[impl AsRef<Path>], options: &Options) -> anyhow::Result<()> {
    let report = plyscale_report::write(folders, options).map_err(blame)?;
    let games =
        folders.iter().map(|folder| folder.as_ref().join(GAMES_FILE)).filter(|file| file.exists());
    let games: String = games.map(|file| format!("Games: {}\n", file.display())).collect();
    print(
        &format!("{}\n\n{games}Report: {}", report.table, report.page.display()),
        &report.warnings,
    )
}

/// The warnings come last, where they are seen, and even if nobody reads the table.
fn print(table: &str, warnings: &[String]) -> anyhow::Result<()> {
    let printed = writeln!(io::stdout(), "{table}");
    for warning in warnings {
        eprintln!("warning: {warning}");
    }
    Ok(printed?)
}

fn blame(error: Error) -> anyhow::Error {
    match error {
        Error::Input(_) => bad_input(error),
        Error::Output(_) => error.into(),
    }
}
