//! Rows make way for new ones without being lost.

use std::fs;
use std::path::{Path, PathBuf};

use plyscale_results::{Error, Folder, Row};

/// Moves the rows that `unwanted` picks to a new `set-aside/N`, which is itself a results folder.
/// The timelines and failures of the `redone` series go too.
pub fn set_aside(
    folder: &Folder,
    unwanted: impl Fn(&Row) -> bool,
    redone: &[String],
) -> Result<PathBuf, Error> {
    let free = (1..).map(|number| Path::new("set-aside").join(number.to_string()));
    let relative = free
        .into_iter()
        .find(|path| !folder.path().join(path).exists())
        .expect("numbers do not run out");
    let aside = Folder::create(folder.path().join(&relative), folder.manifest().clone())?;

    // The copy is safe on disk before the original goes.
    let (mut writer, mut written) = (aside.append()?, Ok(()));
    folder.for_each_row(|row| {
        if written.is_ok() && unwanted(&row) {
            written = writer.write(&row);
        }
    })?;
    written.and_then(|()| writer.sync())?;
    for timeline in folder.timelines()? {
        let timeline = timeline?;
        if redone.contains(&timeline.series) {
            aside.save_timeline(&timeline)?;
            let path = folder.timeline_path(&timeline.series, timeline.workers, &timeline.position);
            fs::remove_file(&path).map_err(Error::at(&path))?;
        }
    }
    for failure in folder.failures()?.iter().filter(|failure| redone.contains(&failure.series)) {
        aside.save_failure(failure)?;
        folder.clear_failure(&failure.series, failure.workers, failure.repeat)?;
    }
    folder.rewrite(|row| (!unwanted(&row)).then_some(row), Vec::new)?;
    Ok(aside.path().to_owned())
}
