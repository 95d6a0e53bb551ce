//! What a figure shows, apart from how it is drawn.

use super::{Axis, Colour, Pen};
use crate::text;

/// One or more panels under one title and above one legend.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The stem of its files.
    pub name: String,
    pub title: String,
    /// Follows the figure's provenance on the line under the title.
    pub subtitle: String,
    /// Shown beside the figure on the page, not drawn in it.
    pub caption: String,
    pub panels: Vec<Panel>,
    /// The panels stand in one row and share the first one's names.
    pub shared_names: bool,
    /// Width and height in points; chosen from the contents if absent.
    pub size: Option<(f64, f64)>,
    /// In points.
    pub font_size: f64,
}

/// A pair of axes and what is drawn between them.
#[derive(Clone, Debug)]
pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    /// Draws `x` down the side and `y` along the bottom, which suits long names.
    pub sideways: bool,
    pub marks: Vec<Mark>,
}

/// Points that are drawn alike.
#[derive(Clone, Debug)]
pub struct Mark {
    pub label: String,
    /// Where the numbers come from, such as `measured`; empty for a guide.
    pub source: &'static str,
    pub look: Look,
    pub points: Vec<Point>,
    pub in_legend: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    Curve(Pen),
    /// A line to compare with, such as the ideal speedup. It doesn't stretch the axes.
    Guide(Pen),
    /// A bar over each point's interval, `thickness` wide in units of `x`.
    Bars {
        colour: Colour,
        thickness: f64,
    },
    /// A line across the panel at each point's `x`.
    Rule,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// On a curve, the 95% interval, where an open end is infinite. For a bar, its ends.
    pub interval: Option<(f64, f64)>,
    /// A warning: the point gets an asterisk, and the legend these words.
    pub flag: Option<&'static str>,
}

impl Figure {
    pub fn new(title: &str, caption: impl Into<String>, panels: Vec<Panel>) -> Self {
        Figure {
            name: String::new(),
            title: title.into(),
            subtitle: String::new(),
            caption: caption.into(),
            panels,
            shared_names: false,
            size: None,
            font_size: 9.0,
        }
    }

    /// Adds to the subtitle.
    pub fn subtitled(self, words: impl Into<String>) -> Self {
        Figure { subtitle: text::dotted([self.subtitle, words.into()]), ..self }
    }

    /// The first figure of a kind is `kind`, the second `kind-2`, and so on.
    pub fn numbered(kind: &str, figures: impl Iterator<Item = Self>) -> impl Iterator<Item = Self> {
        figures.zip(1..).map(move |(figure, number)| Figure {
            name: if number == 1 { kind.into() } else { format!("{kind}-{number}") },
            ..figure
        })
    }

    pub(crate) fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.panels.iter().flat_map(|panel| &panel.marks)
    }

    /// Each source of the figure's numbers, once.
    pub(crate) fn sources(&self) -> Vec<&'static str> {
        let mut sources: Vec<_> = self.marks().map(|mark| mark.source).collect();
        sources.retain(|source| !source.is_empty());
        sources.sort_unstable();
        sources.dedup();
        sources
    }
}

impl Panel {
    /// Leaves out points that aren't finite, and marks that then have none.
    pub fn new(x: Axis, y: Axis, mut marks: Vec<Mark>) -> Self {
        for mark in &mut marks {
            mark.points.retain(|point| point.x.is_finite() && point.y.is_finite());
        }
        marks.retain(|mark| !mark.points.is_empty());
        Panel { title: String::new(), x, y, sideways: false, marks }
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Panel { title: title.into(), ..self }
    }

    pub fn sideways(self) -> Self {
        Panel { sideways: true, ..self }
    }

    /// Whether there is more here than guides.
    pub fn has_data(&self) -> bool {
        self.marks.iter().any(Mark::is_data)
    }

    /// Every `x` that the axis has to reach.
    pub(crate) fn xs(&self) -> Vec<f64> {
        let data = self.marks.iter().filter(|mark| mark.is_data());
        data.flat_map(|mark| &mark.points).map(|point| point.x).collect()
    }

    /// Every `y` that the axis has to reach.
    pub(crate) fn ys(&self) -> Vec<f64> {
        let mut ys = Vec::new();
        for mark in self.marks.iter().filter(|mark| mark.is_data()) {
            for point in &mark.points {
                let ends = point.interval.into_iter().flat_map(|(low, high)| [low, high]);
                if let Look::Curve(_) = mark.look {
                    // One very wide interval must not flatten every curve: it runs off the panel.
                    let (floor, ceiling) = (point.y - point.y.abs() / 2.0, point.y + point.y.abs());
                    ys.extend(ends.map(|end| end.max(floor).min(ceiling)));
                    ys.push(point.y);
                } else {
                    ys.extend(ends);
                }
            }
        }
        ys
    }
}

impl Mark {
    pub fn new(label: &str, source: &'static str, look: Look, points: Vec<Point>) -> Self {
        Mark { label: label.into(), source, look, points, in_legend: true }
    }

    /// A grey dotted line through `points`.
    pub fn guide(label: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().map(|(x, y)| Point::new(x, y)).collect();
        Mark::new(label, "", Look::Guide(Pen::GUIDE), points)
    }

    pub fn unlisted(self) -> Self {
        Mark { in_legend: false, ..self }
    }

    fn is_data(&self) -> bool {
        matches!(self.look, Look::Curve(_) | Look::Bars { .. })
    }
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Point { x, y, ..Point::default() }
    }

    /// A bar at `x` that starts at `from`.
    pub fn bar(x: f64, from: f64, length: f64) -> Self {
        Point { x, y: length, interval: Some((from, from + length)), flag: None }
    }
}
