//! The SVG elements that a tree is made of, and their looks.

use std::fmt::Write;

use crate::text::escaped;

pub const MARGIN: f64 = 24.0;
/// Pale enough to write on. After the last they repeat, so a box also carries its worker's number.
const WORKER_FILLS: [&str; 8] =
    ["#bbccee", "#ffd9a8", "#ccddaa", "#ffcccc", "#cceeff", "#eeeebb", "#ddc8ec", "#dddddd"];
const PLAIN_FILL: &str = "#eef2f8";

const STYLE: &str = "\
text{font-size:14px;fill:#222}\
.title{font-size:24px;font-weight:bold}.note{font-size:15px;fill:#444}\
.move{font-weight:bold}.score{text-anchor:end}.window{font-size:12px;fill:#444}\
.worker{font-size:11px;font-weight:bold;text-anchor:end}\
.cutoff{font-size:13px;font-weight:bold;fill:#b22;stroke:#fff;stroke-width:5;paint-order:stroke}\
.skipped{font-size:12px;fill:#666;text-anchor:middle}\
.level{font-size:13px;fill:#666}.piece{font-size:19px;text-anchor:middle;fill:#000}\
.node{stroke:#445;stroke-width:1.4}.leaf{stroke:#bbc;fill-opacity:.6}rect.best{stroke:#048;stroke-width:2.5}\
.ghost{stroke:#999;stroke-dasharray:4 3}\
path{fill:none;stroke:#778;stroke-width:1.2}path.best{stroke:#048;stroke-width:3.5}";

pub type Xy = (f64, f64);

/// Lines lie beneath all else.
#[derive(Default)]
pub struct Sheet {
    lines: String,
    shapes: String,
}

impl Sheet {
    pub fn text(&mut self, class: &str, (x, y): Xy, words: &str) {
        let words = escaped(words);
        let _ = writeln!(self.shapes, r#"<text class="{class}" x="{x}" y="{y}">{words}</text>"#);
    }

    pub fn rectangle(&mut self, class: &str, fill: &str, (x, y): Xy, (width, height): Xy) {
        let corner = if class.is_empty() { 0 } else { 5 };
        let _ = writeln!(
            self.shapes,
            r#"<rect class="{class}" fill="{fill}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{corner}"/>"#
        );
    }

    pub fn line(&mut self, class: &str, points: &[Xy]) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x} {y}")).collect();
        let _ = writeln!(self.lines, r#"<path class="{class}" d="M{}"/>"#, points.join("L"));
    }

    pub fn finish(self, title: &str, width: f64, height: f64) -> String {
        let (Sheet { lines, shapes }, title) = (self, escaped(title));
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans,Verdana,sans-serif">
<title>{title}</title>
<style>{STYLE}</style>
<rect width="{width}" height="{height}" fill="#fff"/>
{lines}{shapes}</svg>
"##
        )
    }
}

pub fn fill_of(worker: Option<usize>) -> &'static str {
    worker.map_or(PLAIN_FILL, |worker| WORKER_FILLS[worker % WORKER_FILLS.len()])
}
