//! A plotters backend for small SVG files: shapes in a row that look alike share one element.
//! Plotters' own writes an element for each dash and each rectangle.

use std::convert::Infallible;
use std::fmt::Write;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontStyle, FontTransform,
};

use super::canvas::{FONT, LINE_PER_EM, UNITS_PER_POINT};
use crate::text;

type Done = Result<(), DrawingErrorKind<Infallible>>;

pub struct CompactSvg<'a> {
    out: &'a mut String,
    size: (u32, u32),
    /// How the element that is still open began, and how it will end.
    open: (String, &'static str),
}

impl<'a> CompactSvg<'a> {
    pub fn new(out: &'a mut String, (width, height): (u32, u32)) -> Self {
        let points = |units: u32| f64::from(units) / UNITS_PER_POINT;
        out.push_str(&format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}pt\" height=\"{}pt\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"{FONT},Verdana,sans-serif\" \
             stroke-linejoin=\"round\">\n",
            points(width),
            points(height),
        ));
        CompactSvg { out, size: (width, height), open: (String::new(), "") }
    }

    fn continue_with(&mut self, start: String, end: &'static str) {
        if self.open.0 != start {
            self.out.push_str(self.open.1);
            self.out.push_str(&start);
            self.open = (start, end);
        }
    }

    fn shape(&mut self, style: &impl BackendStyle, filled: bool, path: &str) -> Done {
        let colour = style.color();
        if colour.alpha > 0.0 && !path.is_empty() {
            let paint = match filled {
                true => paint("fill", colour),
                false => {
                    let (stroke, width) = (paint("stroke", colour), style.stroke_width());
                    format!("fill=\"none\" {stroke} stroke-width=\"{width}\"")
                }
            };
            self.continue_with(format!("<path {paint} d=\""), "\"/>\n");
            self.out.push_str(path);
        }
        Ok(())
    }
}

fn paint(part: &str, BackendColor { alpha, rgb: (r, g, b) }: BackendColor) -> String {
    let opacity = if alpha < 1.0 { format!(" {part}-opacity=\"{alpha}\"") } else { String::new() };
    format!("{part}=\"#{r:02x}{g:02x}{b:02x}\"{opacity}")
}

/// Relative steps are shorter than coordinates.
fn path(points: impl IntoIterator<Item = BackendCoord>) -> String {
    let mut points = points.into_iter();
    let Some(first) = points.next() else { return String::new() };
    let mut path = format!("M{} {}", first.0, first.1);
    let mut last = first;
    for point in points {
        let _ = match (point.0 - last.0, point.1 - last.1) {
            (0, 0) => Ok(()),
            _ if point == first => write!(path, "z"),
            (dx, 0) => write!(path, "h{dx}"),
            (0, dy) => write!(path, "v{dy}"),
            (dx, dy) => write!(path, "l{dx} {dy}"),
        };
        last = point;
    }
    path
}

impl DrawingBackend for CompactSvg<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Done {
        Ok(())
    }

    fn present(&mut self) -> Done {
        self.continue_with("</svg>\n".into(), "");
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Done {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, a: BackendCoord, b: BackendCoord, style: &S) -> Done {
        self.draw_path([a, b], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        a: BackendCoord,
        b: BackendCoord,
        style: &S,
        filled: bool,
    ) -> Done {
        self.shape(style, filled, &path([a, (b.0, a.1), b, (a.0, b.1), a]))
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Done {
        self.shape(style, false, &path(points))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Done {
        self.shape(style, true, &path(corners))
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        filled: bool,
    ) -> Done {
        let (left, arc, across) =
            (x - radius as i32, format!("a{radius} {radius} 0 1 1"), 2 * radius);
        self.shape(style, filled, &format!("M{left} {y}{arc} {across} 0{arc}-{across} 0z"))
    }

    fn draw_text<S: BackendTextStyle>(&mut self, words: &str, style: &S, at: BackendCoord) -> Done {
        if words.is_empty() {
            return Ok(());
        }
        let em = style.size() / LINE_PER_EM;
        let anchor = match style.anchor().h_pos {
            HPos::Left => "",
            HPos::Center => " text-anchor=\"middle\"",
            HPos::Right => " text-anchor=\"end\"",
        };
        let to_baseline = match style.anchor().v_pos {
            VPos::Top => 0.76,
            VPos::Center => 0.36,
            VPos::Bottom => -0.24,
        };
        let drop = (to_baseline * em).round() as i32;
        let weight = if let FontStyle::Bold = style.style() { " font-weight=\"bold\"" } else { "" };
        let fill = paint("fill", style.color());
        self.continue_with(format!("<g font-size=\"{em:.0}\" {fill}{anchor}{weight}>"), "</g>\n");
        let place = match style.transform() {
            FontTransform::Rotate270 => {
                format!("transform=\"translate({} {})rotate(-90)\"", at.0 + drop, at.1)
            }
            _ => format!("x=\"{}\" y=\"{}\"", at.0, at.1 + drop),
        };
        let _ = write!(self.out, "<text {place}>{}</text>", text::escaped(words));
        Ok(())
    }
}
