//! Turns results folders into `summary.csv`, figures and one HTML page. Of plyscale's crates it
//! depends only on `plyscale-results`, so a report needs nothing but the folder.
//!
//! ```
//! use plyscale_results::{Folder, Manifest};
//!
//! let scratch = tempfile::tempdir()?;
//! Folder::create(scratch.path(), Manifest { name: "trial".into(), ..Manifest::default() })?;
//!
//! let report = plyscale_report::write(&[scratch.path()], &Default::default())?;
//! assert!(std::fs::read_to_string(report.page)?.contains("<h1>trial</h1>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cautions;
mod compare;
mod contrasts;
mod figures;
mod findings;
mod matches;
mod output;
mod page;
mod plot;
mod settings;
mod summary_csv;
mod table;
mod tables;
mod text;
pub mod tree;
mod view;

use std::path::{Path, PathBuf};

pub use compare::{Changes, compare};
pub use matches::MatchSummary;
use plyscale_results::stats::Study;
use plyscale_results::{Failure, Folder};
use settings::Settings;
use view::View;

const NOTE_WIDTH: usize = 100;
const MAX_TERMINAL_ROWS: usize = 60;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where to write. A single folder's report goes into that folder unless this is set.
    pub out: Option<PathBuf>,
    /// The series to compare every other with.
    pub against: Option<String>,
    /// A settings file to use in place of the `figures.toml` beside the report or in the first folder.
    pub figures: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Report {
    /// For standard output.
    pub table: String,
    pub warnings: Vec<String>,
    /// The path of `report.html`.
    pub page: PathBuf,
    /// Empty for folders of searches.
    pub matches: Vec<MatchSummary>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A folder, a name or a setting is at fault.
    #[error("{0}")]
    Input(String),
    #[error("{0}")]
    Output(String),
}

impl From<plyscale_results::Error> for Error {
    fn from(cause: plyscale_results::Error) -> Self {
        Error::Input(cause.to_string())
    }
}

/// Builds the report of one folder, or of several overlaid.
pub fn write(folders: &[impl AsRef<Path>], options: &Options) -> Result<Report, Error> {
    let folders = folders.iter().map(Folder::open).collect::<Result<Vec<_>, _>>()?;
    let out = destination(&folders, options)?;
    let of_matches = folders.iter().filter(|folder| folder.manifest().holds_matches()).count();
    if of_matches > 0 {
        if of_matches < folders.len() {
            return Err(Error::Input("matches and searches cannot share a report".into()));
        }
        if options.against.is_some() || options.figures.is_some() {
            return Err(Error::Input(format!(
                "{} holds matches, but --against and --figures are for searches",
                folders[0].path().display()
            )));
        }
        return matches::write(&folders, &failures(&folders)?, &out);
    }
    let own = [Some(&*out), (folders.len() == 1).then(|| folders[0].path())].into_iter().flatten();
    let beside = own.map(|folder| folder.join(settings::FILE_NAME)).find(|file| file.exists());
    let settings = options.figures.clone().or(beside).map(|file| Settings::read(&file));
    let settings = settings.transpose()?.unwrap_or_default();

    let study = Study::read(&folders)?;
    let mut view = View::new(&study);
    view.rival = options.against.as_ref().map(|name| view.find(name).cloned()).transpose()?;
    settings.relabel(&mut view)?;
    let failures = failures(&folders)?;
    let cautions = cautions::cautions(&view, &failures);
    let mut warnings: Vec<String> = cautions.iter().map(|caution| caution.text.clone()).collect();
    let figures = settings.figures(&view, &mut warnings)?;
    let (against, simulator) = (tables::against(&view), tables::simulator_error(&view));
    if let Some(rival) = view.rival.as_ref().filter(|_| against.rows.is_empty()) {
        let needs = "a timed series of the same source, depth, worker count and positions";
        return Err(Error::Input(format!(
            "nothing can be compared with `{}`: that takes {needs}",
            rival.name
        )));
    }

    let terminal = terminal_text([&tables::summary(&view, true), &against, &simulator]);
    let mut all_tables =
        vec![tables::summary(&view, false), against, simulator, tables::losses(&view)];
    all_tables.extend(tables::ablations(&view));
    output::save(&out.join("summary.csv"), &summary_csv::encode(&view))?;
    let figures = output::save_figures(&out, figures)?;
    let html =
        page::render(&view, &cautions, tables::incidents(&view, &failures), all_tables, &figures)?;
    let page = out.join("report.html");
    output::save(&page, html.as_bytes())?;
    Ok(Report { table: terminal, warnings, page, matches: Vec::new() })
}

fn destination(folders: &[Folder], options: &Options) -> Result<PathBuf, Error> {
    let real = |path: &Path| path.canonicalize().ok();
    for (index, folder) in folders.iter().enumerate() {
        if folders[..index].iter().any(|earlier| real(earlier.path()) == real(folder.path())) {
            return Err(Error::Input(format!("{} is given twice", folder.path().display())));
        }
    }
    match (folders, &options.out) {
        ([], _) => Err(Error::Input("no results folder is given".into())),
        ([only], None) => Ok(only.path().to_owned()),
        ([only], Some(out)) if real(out) == real(only.path()) => Ok(out.clone()),
        (_, Some(out)) if out.join("manifest.json").exists() => Err(Error::Input(format!(
            "{} holds an experiment, whose own report would be lost: choose another --out",
            out.display()
        ))),
        (_, out) => Ok(out.clone().unwrap_or_else(|| "runs/overlay".into())),
    }
}

/// Every failed task, with the index of its folder.
fn failures(folders: &[Folder]) -> Result<Vec<(usize, Failure)>, Error> {
    let mut all = Vec::new();
    for (index, folder) in folders.iter().enumerate() {
        all.extend(folder.failures()?.into_iter().map(|failure| (index, failure)));
    }
    Ok(all)
}

/// The first table speaks for itself; the others get their titles and notes.
fn terminal_text(tables: [&table::Table; 3]) -> String {
    let shown = tables.into_iter().enumerate().filter(|(_, table)| !table.rows.is_empty());
    let parts = shown.map(|(index, table)| {
        let rows = table.for_terminal(MAX_TERMINAL_ROWS);
        if index == 0 {
            return rows;
        }
        let note = text::wrap(&table.note, NOTE_WIDTH).join("\n");
        format!("{}\n{rows}\n{note}", table.title).trim_end().into()
    });
    parts.collect::<Vec<_>>().join("\n\n")
}
