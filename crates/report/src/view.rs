//! The series that a report shows, each with its name, label and pen.

use std::collections::HashMap;

use plyscale_results::stats::{Case, Curve, Study};
use plyscale_results::{Folder, Source};

use crate::plot::{Look, Mark, Pen, Point};
use crate::{Error, text};

#[derive(Clone)]
pub struct View<'a> {
    pub study: &'a Study<'a>,
    pub entries: Vec<Entry<'a>>,
    /// The series that `--against` names.
    pub rival: Option<Entry<'a>>,
}

#[derive(Clone)]
pub struct Entry<'a> {
    pub curve: &'a Curve<'a>,
    /// Unique in the report: `FOLDER/NAME` if another folder has the name too.
    pub name: String,
    /// Does not state the source.
    pub label: String,
    /// Still finds the series after `figures.toml` has given it another.
    first_label: String,
    pub pen: Pen,
    /// Whether the report has both measured and simulated series.
    mixed: bool,
}

impl<'a> View<'a> {
    pub fn new(study: &'a Study<'a>) -> Self {
        let (mut names, mut labels) = (HashMap::new(), HashMap::new());

        for curve in &study.curves {
            *names.entry(&curve.series.name).or_insert(0) += 1;
            labels
                .entry((label(curve), curve.series.source))
                .or_insert(Vec::new())
                .push(curve.folder);
        }
        let folders = folder_names(study.folders);
        let mixed =
            study.curves.windows(2).any(|pair| pair[0].series.source != pair[1].series.source);
        let entries = study.curves.iter().map(|curve| {
            let (series, folder) = (curve.series, &folders[curve.folder]);
            let name = match names[&series.name] {
                1 => series.name.clone(),
                _ => format!("{folder}/{}", series.name),
            };
            let namesakes = &labels[&(label(curve), series.source)];
            let label = match namesakes.iter().filter(|&&other| other == curve.folder).count() {
                2.. => name.clone(),
                _ if namesakes.len() > 1 => format!("{}, {folder}", label(curve)),
                _ => label(curve),
            };
            let label = text::printable(&label);
            Entry { curve, name, first_label: label.clone(), label, pen: Pen::GUIDE, mixed }
        });
        View { study, entries: with_pens(entries.collect()), rival: None }
    }

    /// The series with this name, or else with this label.
    pub fn find(&self, wanted: &str) -> Result<&Entry<'a>, Error> {
        let named = self.entries.iter().find(|entry| entry.name == wanted);
        let mut labelled = self
            .entries
            .iter()
            .filter(|entry| entry.first_label == wanted || entry.label == wanted);
        named.or(labelled.next().filter(|_| labelled.next().is_none())).ok_or_else(|| {
            let names = self.entries.iter().take(60).map(|entry| text::printable(&entry.name));
            let known = names.collect::<Vec<_>>().join(", ");
            Error::Input(format!("no series is named `{wanted}`; there are: {known}"))
        })
    }

    /// The series that have more than one worker somewhere, or could have.
    pub fn parallel(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter().filter(|entry| !entry.curve.is_serial())
    }

    pub fn serial(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter().filter(|entry| entry.curve.is_serial())
    }

    pub fn cases(&self) -> impl Iterator<Item = (&Entry<'a>, &'a Case<'a>)> {
        self.entries
            .iter()
            .flat_map(|entry| entry.curve.cases.iter().map(move |case| (entry, case)))
    }
}

/// In an ablation every switch sets some series apart, and a label that lists them all can't be read.
fn label(curve: &Curve) -> String {
    const MAX_DEFAULTS_LISTED: usize = 2;
    let series = curve.series;
    let is_default = |word: &&str| {
        word.split_once('=').is_some_and(|(key, value)| {
            series.options.get(key).is_some_and(|own| own == value)
                && !series.chosen_options.contains_key(key)
        })
    };
    let (defaults, rest): (Vec<&str>, Vec<&str>) = series.label.split(' ').partition(is_default);
    let label =
        if defaults.len() > MAX_DEFAULTS_LISTED { rest.join(" ") } else { series.label.clone() };
    if label.is_empty() { series.name.clone() } else { label }
}

/// Parallel series get the clearest pens, and a simulated series shares that of its measured twin.
pub fn with_pens(mut entries: Vec<Entry>) -> Vec<Entry> {
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by_key(|&index| entries[index].curve.is_serial());
    let (mut untwinned, mut next) = (Vec::<(&Curve, usize)>::new(), 0..);
    for index in order {
        let curve = entries[index].curve;
        let twin = untwinned.iter().position(|(other, _)| {
            other.series.source != curve.series.source
                && other.searches_like(curve)
                && other.first_limits() == curve.first_limits()
        });
        let number = twin.map(|twin| untwinned.remove(twin).1).unwrap_or_else(|| {
            let number = next.next().unwrap_or(0);
            untwinned.push((curve, number));
            number
        });
        entries[index].pen = Pen::series(number, entries[index].is_simulated());
    }
    entries
}

/// The last part of each folder's path, or the whole path where that wouldn't tell them apart.
pub fn folder_names(folders: &[Folder]) -> Vec<String> {
    let last = |folder: &Folder| {
        let path = std::path::absolute(folder.path()).unwrap_or_default();
        path.file_name().map(|name| name.to_string_lossy().into_owned())
    };
    let short = text::distinct(folders.iter().filter_map(last));
    match short.len() == folders.len() {
        true => short,
        false => folders.iter().map(|folder| folder.path().display().to_string()).collect(),
    }
}

impl<'a> Entry<'a> {
    pub fn is_simulated(&self) -> bool {
        self.curve.series.source == Source::Simulated
    }

    pub fn source(&self) -> &'static str {
        if self.is_simulated() { "simulated" } else { "measured" }
    }

    /// The label for a sentence or a table, which always says so if the series is simulated.
    pub fn titled(&self) -> String {
        self.with_source(self.label.clone(), self.is_simulated())
    }

    /// The label for part of a figure, whose heading gives the source if there is only one.
    pub fn in_figure(&self, workers: Option<usize>) -> String {
        let workers = workers.map(|workers| {
            format!(", {}", text::counted(workers, "worker").replace(' ', "\u{a0}"))
        });
        self.with_source(self.label.clone() + &workers.unwrap_or_default(), false)
    }

    fn with_source(&self, label: String, always: bool) -> String {
        if (always || self.mixed) && !label.contains(self.source()) {
            format!("{label} ({})", self.source())
        } else {
            label
        }
    }

    pub fn mark(&self, points: Vec<Point>) -> Mark {
        let pen = if points.len() > 1 { self.pen } else { self.pen.unjoined() };
        Mark::new(&self.label, self.source(), Look::Curve(pen), points)
    }

    /// The case with the most workers, above one, of those that `wanted` accepts.
    pub fn widest(&self, wanted: impl Fn(&Case) -> bool) -> Option<&'a Case<'a>> {
        self.curve.cases.iter().rev().find(|case| case.point.workers > 1 && wanted(case))
    }
}
