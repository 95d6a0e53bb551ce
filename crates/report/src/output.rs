//! Writes a report's files, and clears away the figures of an earlier one.

use std::fs;
use std::path::Path;

use plyscale_results::as_text;
use rayon::prelude::*;

use crate::plot::Figure;
use crate::{Error, table};

const PLOTS: &str = "plots";
/// Lists the figures with their captions. It is also how the next report knows which files are its own.
const INDEX: &str = "captions.csv";
const FORMATS: [&str; 4] = ["svg", "png", "pdf", "csv"];

/// Everything here can be made again from the rows, so nothing waits for the disk.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let saved =
        fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, bytes));
    saved.map_err(|cause| Error::Output(format!("{}: {cause}", path.display())))
}

/// Returns each figure with its SVG.
pub fn save_figures(out: &Path, figures: Vec<Figure>) -> Result<Vec<(Figure, String)>, Error> {
    let plots = out.join(PLOTS);
    let file = |name: &str, format: &str| plots.join(format!("{name}.{format}"));
    if let Ok(mut index) = csv::ReaderBuilder::new().from_path(plots.join(INDEX)) {
        let plain =
            |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        for record in index.records().flatten().filter(|record| plain(&record[0])) {
            if figures.iter().all(|figure| figure.name != record[0]) {
                // A figure that stays behind would show rows that are gone; one already missing is no harm.
                FORMATS.iter().for_each(|format| drop(fs::remove_file(file(&record[0], format))));
            }
        }
    }
    let header = ["figure", "title", "caption"].map(String::from).into();
    let rows = figures
        .iter()
        .map(|f| [&f.name, &f.title, &f.caption].map(|cell| as_text(cell).into_owned()).into());
    save(&plots.join(INDEX), &table::csv(std::iter::once(header).chain(rows)))?;

    let draw = |figure: Figure| {
        let drawn = figure.draw()?;
        for (format, bytes) in
            FORMATS.iter().zip([drawn.svg.as_bytes(), &drawn.png, &drawn.pdf, &drawn.csv])
        {
            save(&file(&figure.name, format), bytes)?;
        }
        Ok((figure, drawn.svg))
    };
    // A pool of its own, small enough for a cluster's login node, and gone when the report is.
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| Error::Output(format!("can't start a thread: {cause}")))?;
    pool.install(|| figures.into_par_iter().with_max_len(1).map(draw).collect())
}
