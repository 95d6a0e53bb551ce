//! `report.html`: one file that needs no script and no network.

mod setup;

use minijinja::{Environment, Value};
use plyscale_results::Folder;
use serde::Serialize;
pub use setup::Setup;

use crate::cautions::Caution;
use crate::plot::Figure;
use crate::table::Table;
use crate::view::{View, folder_names};
use crate::{Error, findings, text};

/// With the tables' share, these keep the page under 5 MB.
const FIGURE_BYTES: usize = 3_000_000;
const TABLE_BYTES: usize = 1_400_000;
const MAX_TABLES: usize = 16;
const MAX_TABLE_ROWS: usize = 600;
/// What the markup around a cell takes, and how much escaping can add to its text.
const CELL_BYTES: usize = 20;
const ESCAPED_BYTES: usize = 6;

#[derive(Serialize)]
struct Page<'a> {
    title: String,
    descriptions: Vec<String>,
    holds_matches: bool,
    figures: Vec<Shown<'a>>,
    #[serde(flatten)]
    contents: Contents<'a>,
}

/// What a page says, apart from its figures.
#[derive(Serialize)]
pub struct Contents<'a> {
    pub measured: bool,
    pub simulated: bool,
    pub cautions: &'a [Caution],
    pub findings: Vec<String>,
    pub incidents: Table,
    pub tables: Vec<Table>,
    pub setups: Vec<Setup>,
}

#[derive(Serialize)]
struct Shown<'a> {
    name: &'a str,
    title: &'a str,
    caption: &'a str,
    /// Absent once the page is full.
    svg: Option<&'a str>,
}

pub fn render(
    view: &View,
    cautions: &[Caution],
    incidents: Table,
    tables: Vec<Table>,
    figures: &[(Figure, String)],
) -> Result<String, Error> {
    let names = folder_names(view.study.folders);
    let contents = Contents {
        measured: view.entries.iter().any(|entry| !entry.is_simulated()),
        simulated: view.entries.iter().any(|entry| entry.is_simulated()),
        cautions,
        findings: findings::findings(view),
        incidents,
        tables,
        setups: names
            .iter()
            .enumerate()
            .map(|(folder, name)| setup::setup(view, folder, name))
            .collect(),
    };
    fill(view.study.folders, contents, figures)
}

pub fn fill(
    folders: &[Folder],
    contents: Contents,
    figures: &[(Figure, String)],
) -> Result<String, Error> {
    let Contents { incidents, mut tables, .. } = contents;
    let manifests = folders.iter().map(|folder| folder.manifest());
    let mut room = FIGURE_BYTES;
    let figures = figures.iter().map(|(figure, svg)| Shown {
        name: &figure.name,
        title: &figure.title,
        caption: &figure.caption,
        svg: room.checked_sub(svg.len()).map(|left| {
            room = left;
            svg.as_str()
        }),
    });
    tables.retain(|table| !table.rows.is_empty());
    tables.truncate(MAX_TABLES);
    let share = TABLE_BYTES / (tables.len() + 1);
    let page = Page {
        title: text::listed(manifests.clone().map(|m| text::printable(&m.name))),
        descriptions: text::distinct(manifests.map(|m| m.description.chars().take(4000).collect())),
        holds_matches: folders.iter().any(|folder| folder.manifest().holds_matches()),
        figures: figures.collect(),
        contents: Contents {
            incidents: fitted(incidents, share),
            tables: tables.into_iter().map(|table| fitted(table, share)).collect(),
            ..contents
        },
    };
    // The name's ending turns on escaping.
    Environment::new()
        .render_named_str(
            "report.html",
            include_str!("report.html"),
            Value::from(minijinja::value::Serde(&page)),
        )
        .map_err(|cause| Error::Output(format!("can't fill in the page: {cause}")))
}

fn fitted(table: Table, bytes: usize) -> Table {
    let escaped =
        |cell: &String| cell.matches(['<', '>', '&', '"', '\'', '/']).count() * ESCAPED_BYTES;
    let mut used = 0;
    let fitting = table.rows.iter().take(MAX_TABLE_ROWS).take_while(|row| {
        used += row.iter().map(|cell| CELL_BYTES + cell.len() + escaped(cell)).sum::<usize>();
        used <= bytes
    });
    let rows = fitting.count();
    table.shortened(rows)
}
