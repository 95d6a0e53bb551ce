//! `figures.toml`: the series, labels, axes and size that a paper wants.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use plyscale_results::file_stem;
use serde::Deserialize;

use crate::figures::{self, KINDS};
use crate::plot::{Axis, Figure, Scale};
use crate::view::{Entry, View, with_pens};
use crate::{Error, text};

pub const FILE_NAME: &str = "figures.toml";
const POINTS_PER_INCH: f64 = 72.0;
const MAX_BYTES: u64 = 1 << 20;
const MAX_TABLES: usize = 100;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(skip)]
    path: PathBuf,
    series: Option<Vec<String>>,
    size: Option<[f64; 2]>,
    font_size: Option<f64>,
    labels: BTreeMap<String, String>,
    figure: BTreeMap<String, FigureSettings>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FigureSettings {
    /// Makes this a further figure, of the kind named.
    plot: Option<String>,
    series: Option<Vec<String>>,
    title: Option<String>,
    size: Option<[f64; 2]>,
    font_size: Option<f64>,
    x: AxisSettings,
    y: AxisSettings,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct AxisSettings {
    label: Option<String>,
    scale: Option<ScaleName>,
    range: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ScaleName {
    Linear,
    Log2,
    #[serde(alias = "log")]
    Log10,
}

impl Settings {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let refuse = |cause: String| Error::Input(format!("{}: {cause}", path.display()));
        if path.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
            return Err(refuse("it is larger than 1 MiB".into()));
        }
        let bytes = std::fs::read(path).map_err(|cause| refuse(cause.to_string()))?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let settings: Settings = toml::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
            refuse(format!("line {}: {}", 1 + before.matches('\n').count(), error.message()))
        })?;
        if settings.figure.len() > MAX_TABLES {
            return Err(refuse(format!("it has more than {MAX_TABLES} figures")));
        }
        Ok(Settings { path: path.to_owned(), ..settings })
    }

    fn refuse(&self, cause: impl std::fmt::Display) -> Error {
        Error::Input(format!("{}: {cause}", self.path.display()))
    }

    pub fn relabel(&self, view: &mut View) -> Result<(), Error> {
        let names = self.labels.keys().map(|series| Ok(view.find(series)?.name.clone()));
        let names = names.collect::<Result<Vec<_>, Error>>().map_err(|cause| self.refuse(cause))?;
        for (name, label) in names.iter().zip(self.labels.values()) {
            for entry in view.entries.iter_mut().chain(&mut view.rival).filter(|e| e.name == *name)
            {
                entry.label = text::printable(label);
            }
        }
        Ok(())
    }

    /// Every figure that the data supports, and those that the file adds. A table that the data
    /// gives no figure for is a warning, since the rows may still be coming.
    pub fn figures(&self, view: &View, warnings: &mut Vec<String>) -> Result<Vec<Figure>, Error> {
        let mut shown = self.choose(view, &self.series)?;
        shown.entries = with_pens(shown.entries);
        let mut wanted = KINDS.to_vec();
        for (name, table) in &self.figure {
            let kind = table.plot.as_ref().unwrap_or(name);
            let numbered = kind.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('-');
            let known = |kind: &str| KINDS.iter().find(|known| known.0 == kind);
            match (known(kind), &table.plot) {
                (Some(&(_, maker)), Some(_))
                    if known(name).is_none() && file_stem(name) == *name =>
                {
                    wanted.push((name, maker));
                }
                (Some(_), Some(_)) => {
                    let rule = "a new name, of small letters, digits and hyphens";
                    return Err(
                        self.refuse(format!("[figure.{name}] has a `plot`, so it needs {rule}"))
                    );
                }
                (Some(_), None) => {}
                (None, None)
                    if name.starts_with("timeline-") || numbered.and_then(known).is_some() => {}
                (None, _) => {
                    let kinds = KINDS.iter().map(|kind| kind.0).collect::<Vec<_>>().join(", ");
                    return Err(
                        self.refuse(format!("no plot is named `{kind}`; there are: {kinds}"))
                    );
                }
            }
        }

        let mut all = Vec::new();
        for (name, maker) in wanted {
            all.extend(match self.figure.get(name).filter(|table| table.series.is_some()) {
                Some(table) => {
                    // A series keeps its pen from figure to figure.
                    let mut own = self.choose(view, &table.series)?;
                    for entry in &mut own.entries {
                        entry.pen = shown.find(&entry.name).map_or(entry.pen, |same| same.pen);
                    }
                    figures::make(maker, name, &own)
                }
                None => figures::make(maker, name, &shown),
            });
        }
        all.extend(figures::timelines(&shown)?);
        for figure in &mut all {
            self.restyle(figure)
                .map_err(|cause| self.refuse(format!("{cause}, for `{}`", figure.name)))?;
        }
        for name in self.figure.keys().filter(|&name| all.iter().all(|figure| figure.name != *name))
        {
            warnings.push(self.refuse(format!("the rows give no figure `{name}`")).to_string());
        }
        Ok(all)
    }

    fn choose<'a>(&self, view: &View<'a>, names: &Option<Vec<String>>) -> Result<View<'a>, Error> {
        let Some(names) = names else { return Ok(view.clone()) };
        let entries = names.iter().map(|name| view.find(name).cloned());
        let entries =
            entries.collect::<Result<Vec<Entry>, _>>().map_err(|cause| self.refuse(cause))?;
        Ok(View { entries, ..view.clone() })
    }

    fn restyle(&self, figure: &mut Figure) -> Result<(), String> {
        let none = FigureSettings::default();
        let table = self.figure.get(&figure.name).unwrap_or(&none);
        if let Some([width, height]) = table.size.or(self.size) {
            if ![width, height].iter().all(|inches| (2.0..=20.0).contains(inches)) {
                return Err("`size` is a width and a height in inches, each from 2 to 20".into());
            }
            figure.size = Some((width * POINTS_PER_INCH, height * POINTS_PER_INCH));
        }
        if let Some(points) = table.font_size.or(self.font_size) {
            if !(5.0..=24.0).contains(&points) {
                return Err("`font_size` is in points, from 5 to 24".into());
            }
            figure.font_size = points;
        }
        if let Some(title) = &table.title {
            figure.title = text::printable(title);
        }
        figure.panels.iter_mut().try_for_each(|panel| {
            table.x.apply(&mut panel.x)?;
            table.y.apply(&mut panel.y)
        })
    }
}

impl AxisSettings {
    fn apply(&self, axis: &mut Axis) -> Result<(), String> {
        if let Some(label) = &self.label {
            axis.label = text::printable(label);
        }
        if matches!(axis.scale, Scale::Names(_)) && (self.scale.is_some() || self.range.is_some()) {
            return Err("an axis of names takes no `scale` or `range`".into());
        }
        match self.scale {
            Some(ScaleName::Linear) => {
                axis.reach.extend(axis.is_log().then_some(0.0));
                axis.scale = Scale::Linear;
            }
            Some(ScaleName::Log2) => axis.scale = Scale::Log2,
            Some(ScaleName::Log10) => axis.scale = Scale::Log10,
            None => {}
        }
        axis.range = self.range.map(|[low, high]| (low, high)).or(axis.range);
        match axis.range {
            Some((low, high)) if !(low < high && high.abs().max(low.abs()) < 1e20) => {
                Err("`range` is [low, high], with low below high".into())
            }
            Some((low, _)) if !axis.can_show(low) => {
                Err("a logarithmic axis starts above 0: raise `range`, or set `scale = \"linear\"`"
                    .into())
            }
            _ => Ok(()),
        }
    }
}
