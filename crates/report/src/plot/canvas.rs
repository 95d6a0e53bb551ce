//! Drawing in points, on a grid fine enough that plotters' whole-number coordinates don't show.

use std::convert::Infallible;
use std::sync::Once;

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::style::{Colour, Line, Pen};
use super::svg::CompactSvg;

pub const UNITS_PER_POINT: f64 = 5.0;
pub const FONT: &str = "DejaVu Sans";
/// Plotters sizes a font by its line height, and SVG by its em.
pub const LINE_PER_EM: f64 = 1.164;

pub type Xy = (f64, f64);
pub type Done = Result<(), DrawingAreaErrorKind<Infallible>>;

#[derive(Clone, Copy)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

pub fn units(points: f64) -> i32 {
    (points * UNITS_PER_POINT).round() as i32
}

fn on_grid((x, y): Xy) -> (i32, i32) {
    (units(x), units(y))
}

pub fn stroke(colour: Colour, width: f64) -> ShapeStyle {
    colour.stroke_width(units(width) as u32)
}

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
    pub colour: Colour,
}

impl Font {
    pub fn style(self) -> TextStyle<'static> {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            let regular = (FontStyle::Normal, dejavu::sans::regular());
            for (style, bytes) in [regular, (FontStyle::Bold, dejavu::sans::bold())] {
                let registered = plotters::style::register_font(FONT, style, bytes);
                assert!(registered.is_ok(), "the built-in font is valid");
            }
        });
        let weight = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        let height = self.size * UNITS_PER_POINT * LINE_PER_EM;
        FontDesc::new(FontFamily::Name(FONT), height, weight).color(&self.colour)
    }

    pub fn width(self, words: &str) -> f64 {
        self.style().font.box_size(words).map_or(0.0, |size| f64::from(size.0) / UNITS_PER_POINT)
    }

    /// Shortens `words` to `width` from the middle, since names tend to differ at their ends.
    pub fn fit(self, words: &str, width: f64) -> String {
        let letters: Vec<char> = words.chars().collect();
        let cut = |kept: usize| -> String {
            let (head, tail) =
                (&letters[..kept / 3], &letters[letters.len() - (kept - kept / 3)..]);
            head.iter().chain(&['…']).chain(tail).collect()
        };
        if self.width(words) <= width {
            return words.into();
        }
        let mut shorter = (1..letters.len().min(160)).rev().map(cut);
        shorter.find(|words| self.width(words) <= width).unwrap_or_else(|| "…".into())
    }

    /// Breaks `words` into at most `most` lines of at most `width`.
    pub fn wrap(self, words: &str, width: f64, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in words.split_ascii_whitespace() {
            let full = lines.len() == most;
            match lines.last_mut() {
                Some(line) if full || self.width(&format!("{line} {word}")) <= width => {
                    *line = format!("{line} {word}");
                }
                _ => lines.push(word.into()),
            }
        }
        lines.iter().map(|line| self.fit(line, width)).collect()
    }
}

pub struct Canvas<'a> {
    pub area: DrawingArea<CompactSvg<'a>, Shift>,
    /// The font size, by which everything else is measured.
    pub em: f64,
}

impl Canvas<'_> {
    /// Writes one line whose middle is at the height of `at`.
    pub fn write(&self, words: &str, font: Font, side: HPos, at: Xy) -> Done {
        self.area.draw_text(words, &font.style().pos(Pos::new(side, VPos::Center)), on_grid(at))
    }

    pub fn fill(&self, colour: Colour, corner: Xy, opposite: Xy) -> Done {
        self.area.draw(&Rectangle::new([on_grid(corner), on_grid(opposite)], colour.filled()))
    }

    pub fn shade(&self, colour: Colour, outline: impl Iterator<Item = Xy>) -> Done {
        let outline: Vec<_> = outline.map(on_grid).collect();
        self.area.draw(&Polygon::new(outline, colour.mix(0.2).filled()))
    }

    pub fn hairline(&self, colour: Colour, points: &[Xy]) -> Done {
        let points: Vec<_> = points.iter().copied().map(on_grid).collect();
        self.area.draw(&PathElement::new(points, stroke(colour, 0.09 * self.em)))
    }

    pub fn line(&self, pen: Pen, points: &[Xy]) -> Done {
        let points: Vec<_> = points.iter().copied().map(on_grid).collect();
        let (dash, gap, width) = match pen.line {
            Line::None => return Ok(()),
            Line::Solid => {
                return self
                    .area
                    .draw(&PathElement::new(points, stroke(pen.colour, 0.15 * self.em)));
            }
            Line::Dashed => (0.6, 0.3, 0.15),
            Line::Dotted => (0.14, 0.28, 0.11),
        };
        let [dash, gap] = [dash, gap].map(|length| units(length * self.em));
        let style = stroke(pen.colour, width * self.em);
        self.area.draw(&DashedPathElement::new(points, dash, gap, style))
    }

    pub fn markers(&self, pen: Pen, centres: &[Xy]) -> Done {
        let Some(marker) = pen.marker else { return Ok(()) };
        let radius = 0.3 * self.em * pen.size;
        let passes = match pen.hollow {
            true => {
                vec![WHITE.filled(), stroke(pen.colour, 0.11 * self.em * pen.size.min(1.0).sqrt())]
            }
            false => vec![pen.colour.filled()],
        };
        for style in passes {
            for centre in centres.iter().copied().map(on_grid) {
                let corner =
                    |(x, y): Xy| (centre.0 + units(radius * x), centre.1 + units(radius * y));
                let mut outline: Vec<_> = marker.outline().map(corner).collect();
                outline.extend(outline.first().copied());
                match (outline.is_empty(), style.filled) {
                    (true, _) => self.area.draw(&Circle::new(centre, units(radius), style))?,
                    (_, true) => self.area.draw(&Polygon::new(outline, style))?,
                    (_, false) => self.area.draw(&PathElement::new(outline, style))?,
                }
            }
        }
        Ok(())
    }
}
