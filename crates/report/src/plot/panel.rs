//! Draws one panel: its axes through plotters' mesh, then its marks.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Ruler;
use super::canvas::{Canvas, Done, Font, Frame, Xy, stroke, units};
use super::{Axis, Line, Look, Mark, Panel, Pen, Point, Scale, palette};

/// The room that an axis label takes.
pub const LABEL_EMS: f64 = 1.6;
const TITLE_LINE_EMS: f64 = 1.15;
const WIDEST_BAR_EMS: f64 = 7.0;
/// A curve with more points than this gets a band for its intervals, and fewer markers.
const DENSE: usize = 24;

/// Which of a panel's axis labels are written, in a grid where they would repeat.
pub struct Labels {
    /// The room to the left of the frame, for a panel that starts a row.
    pub beside: Option<f64>,
    pub below: bool,
    /// The most that any panel's title takes.
    pub title_lines: usize,
}

pub fn title_ems(lines: usize) -> f64 {
    if lines == 0 { 0.3 } else { 0.75 + TITLE_LINE_EMS * lines as f64 }
}

/// The title on at most two lines.
pub fn title_lines(panel: &Panel, em: f64, width: f64) -> Vec<String> {
    let (font, width) = (tick_font(em), width - 0.8 * em);
    let mut lines = font.wrap(&panel.title, width);
    if lines.len() > 2 {
        let rest = lines.split_off(1).join(" ");
        lines.push(font.fit(&rest, width));
    }
    lines
}

fn tick_font(em: f64) -> Font {
    Font { size: 0.9 * em, bold: false, colour: palette::INK }
}

fn side_axis(panel: &Panel) -> &Axis {
    if panel.sideways { &panel.x } else { &panel.y }
}

/// The room that the side axis' label or names need, in a figure `width` wide.
pub fn side_width(panel: &Panel, em: f64, width: f64) -> f64 {
    match &side_axis(panel).scale {
        Scale::Names(names) => {
            let widest = names.iter().map(|name| tick_font(em).width(name)).fold(0.0, f64::max);
            widest.min(0.42 * width)
        }
        _ => LABEL_EMS * em,
    }
}

pub fn draw(canvas: &Canvas, panel: &Panel, frame: Frame, labels: Labels) -> Done {
    let (em, font) = (canvas.em, tick_font(canvas.em));
    let (side, side_values, bottom, bottom_values) = match panel.sideways {
        true => (&panel.x, panel.xs(), &panel.y, panel.ys()),
        false => (&panel.y, panel.ys(), &panel.x, panel.xs()),
    };
    let named = |axis: &Axis| matches!(axis.scale, Scale::Names(_));
    let widest = |ruler: &Ruler| ruler.ticks.iter().map(|t| font.width(&t.1)).fold(0.0, f64::max);

    let above = title_ems(labels.title_lines) * em;
    let height = frame.height - above - 2.0 * em;
    let spacing = if named(side) { em } else { (height / 9.0).max(1.8 * em) };
    let mut side_ruler = side.fit(&side_values, (height / spacing) as usize, panel.sideways);
    let mut indent = 0.8 * em;
    if named(side) {
        for (_, name) in &mut side_ruler.ticks {
            *name = labels.beside.map_or(String::new(), |room| font.fit(name, room));
        }
    } else {
        // At least as wide as most ticks are, so that the panels of a grid line up.
        indent += widest(&side_ruler).max(font.width("100%"));
    }
    let width = (frame.width - indent - 0.9 * em).max(em);
    let plot = Frame { left: frame.left + indent, top: frame.top + above, width, height };
    let gap = if named(bottom) { 0.5 * em } else { 1.1 * em };
    let rulers = (2..=14).rev().map(|room| bottom.fit(&bottom_values, room, false));
    let bottom_ruler = rulers
        .clone()
        .find(|ruler| (widest(ruler) + gap) * ruler.ticks.len() as f64 <= width)
        .unwrap_or_else(|| bottom.fit(&bottom_values, 2, false));

    let (outside, under) = (indent + labels.beside.unwrap_or(0.0), 2.0 * em);
    let area = canvas.area.clone().shrink(
        (units(plot.left) - units(outside), units(plot.top)),
        (units(outside) + units(width), units(height) + units(under)),
    );
    let mut chart = ChartBuilder::on(&area)
        .x_label_area_size(units(under))
        .y_label_area_size(units(outside))
        .build_cartesian_2d(bottom_ruler.clone(), side_ruler.clone())?;
    let mut mesh = chart.configure_mesh();
    if named(bottom) {
        mesh.disable_x_mesh();
    }
    mesh.bold_line_style(stroke(palette::GRID, 0.07 * em))
        .axis_style(stroke(palette::MUTED, 0.07 * em))
        .set_all_tick_mark_size(units(0.28 * em))
        .label_style(font.style())
        .draw()?;

    let label_font = Font { size: em, ..font };
    let middle = plot.left + width / 2.0;
    if labels.below {
        let label = label_font.fit(&bottom.label, frame.width);
        canvas.write(&label, label_font, HPos::Center, (middle, plot.top + height + 2.6 * em))?;
    }
    if let Some(room) = labels.beside.filter(|_| !named(side)) {
        let upright = label_font.style().transform(FontTransform::Rotate270);
        let style = upright.pos(Pos::new(HPos::Center, VPos::Top));
        let at = (units(frame.left - room), units(plot.top + height / 2.0));
        canvas.area.draw_text(&label_font.fit(&side.label, frame.height), &style, at)?;
    }
    for (line, words) in title_lines(panel, em, frame.width).iter().rev().enumerate() {
        let right_most = frame.left + frame.width - font.width(words) / 2.0;
        let y = plot.top - (0.85 + TITLE_LINE_EMS * line as f64) * em;
        canvas.write(words, font, HPos::Center, (middle.min(right_most), y))?;
    }

    let plotter = Plotter { canvas, panel, plot, bottom: bottom_ruler, side: side_ruler };
    panel.marks.iter().try_for_each(|mark| plotter.mark(mark))
}

struct Plotter<'a, 'b> {
    canvas: &'a Canvas<'b>,
    panel: &'a Panel,
    plot: Frame,
    bottom: Ruler,
    side: Ruler,
}

impl Plotter<'_, '_> {
    /// Where a point falls, with the panel as the unit square.
    fn locate(&self, x: f64, y: f64) -> Xy {
        let (across, up) = if self.panel.sideways { (y, x) } else { (x, y) };
        (self.bottom.fraction(across), self.side.fraction(up))
    }

    /// The nearest place inside the panel, in points.
    fn place(&self, (across, up): Xy) -> Xy {
        let Frame { left, top, width, height } = self.plot;
        (left + across.clamp(0.0, 1.0) * width, top + (1.0 - up.clamp(0.0, 1.0)) * height)
    }

    fn at(&self, x: f64, y: f64) -> Xy {
        self.place(self.locate(x, y))
    }

    fn mark(&self, mark: &Mark) -> Done {
        match mark.look {
            Look::Curve(pen) | Look::Guide(pen) => self.curve(pen, &mark.points),
            Look::Bars { colour, thickness } => mark.points.iter().try_for_each(|point| {
                let (from, to) = point.interval.unwrap_or((0.0, point.y));
                let (edge, other) = (self.at(point.x, from), self.at(point.x + thickness / 2.0, from));
                let half = (other.0 - edge.0).hypot(other.1 - edge.1);
                let half = thickness / 2.0 * (WIDEST_BAR_EMS * self.canvas.em / 2.0 / half).min(1.0);
                let (near, far) = (point.x - half, point.x + half);
                self.canvas.fill(colour, self.at(near, from), self.at(far, to))
            }),
            Look::Rule => mark.points.iter().try_for_each(|point| {
                let across = self.bottom.fraction(point.x);
                if !(0.0..=1.0).contains(&across) {
                    return Ok(());
                }
                let ends = [self.place((across, 0.0)), self.place((across, 1.0))];
                self.canvas.hairline(palette::INK, &ends)
            }),
        }
    }

    fn curve(&self, pen: Pen, points: &[Point]) -> Done {
        let showable = |p: &&Point| self.panel.x.can_show(p.x) && self.panel.y.can_show(p.y);
        let points: Vec<&Point> = points.iter().filter(showable).collect();
        let located: Vec<Xy> = points.iter().map(|point| self.locate(point.x, point.y)).collect();
        let inside = |point: &&Point| clip(self.locate(point.x, point.y), None).is_some();
        let visible: Vec<&Point> = points.iter().copied().filter(inside).collect();
        let dense = visible.len() > DENSE && pen.line != Line::None;
        self.intervals(pen, &visible, dense)?;

        let mut runs: Vec<Vec<Xy>> = Vec::new();
        for (from, to) in located.windows(2).filter_map(|pair| clip(pair[0], Some(pair[1]))) {
            let (from, to) = (self.place(from), self.place(to));
            match runs.last_mut() {
                Some(run) if run.last() == Some(&from) => run.push(to),
                _ => runs.push(vec![from, to]),
            }
        }
        runs.iter().try_for_each(|run| self.canvas.line(pen, run))?;

        let stride = if dense { visible.len().div_ceil(6) } else { 1 };
        let marked: Vec<&Point> = visible.into_iter().rev().step_by(stride).collect();
        let centres: Vec<Xy> = marked.iter().map(|point| self.at(point.x, point.y)).collect();
        let size = pen.size * if self.plot.width < 20.0 * self.canvas.em { 0.8 } else { 1.0 };
        self.canvas.markers(Pen { size, ..pen }, &centres)?;
        let font = Font { size: self.canvas.em, bold: false, colour: pen.colour };
        for (_, (x, y)) in marked.iter().zip(centres).filter(|(point, _)| point.flag.is_some()) {
            self.canvas.write("*", font, HPos::Left, (x + 0.3 * font.size, y - 0.4 * font.size))?;
        }
        Ok(())
    }

    fn intervals(&self, pen: Pen, points: &[&Point], as_band: bool) -> Done {
        let ends = points.iter().filter_map(|point| {
            point.interval.map(|(low, high)| (self.at(point.x, low), self.at(point.x, high)))
        });
        if as_band {
            let outline = ends.clone().map(|ends| ends.0).chain(ends.rev().map(|ends| ends.1));
            return self.canvas.shade(pen.colour, outline);
        }
        let cap = 0.22 * self.canvas.em;
        let (dx, dy) = if self.panel.sideways { (0.0, cap) } else { (cap, 0.0) };
        // An interval shorter than its marker would only blur it.
        for (low, high) in ends.filter(|(a, b)| (a.0 - b.0).hypot(a.1 - b.1) > 2.0 * cap) {
            self.canvas.hairline(pen.colour, &[low, high])?;
            for (x, y) in [low, high] {
                self.canvas.hairline(pen.colour, &[(x - dx, y - dy), (x + dx, y + dy)])?;
            }
        }
        Ok(())
    }
}

/// The part of a segment, or of a single point, inside the unit square (Liang and Barsky).
fn clip(from: Xy, to: Option<Xy>) -> Option<(Xy, Xy)> {
    const SLACK: f64 = 1e-9;
    let to = to.unwrap_or(from);
    let (mut enter, mut leave) = (0f64, 1f64);
    for (start, step) in [(from.0, to.0 - from.0), (from.1, to.1 - from.1)] {
        if step != 0.0 {
            let (a, b) = ((-SLACK - start) / step, (1.0 + SLACK - start) / step);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if !(-SLACK..=1.0 + SLACK).contains(&start) {
            return None;
        }
    }
    let along = |t: f64| ((1.0 - t) * from.0 + t * to.0, (1.0 - t) * from.1 + t * to.1);
    (enter <= leave).then(|| (along(enter), along(leave)))
}

#[cfg(test)]
mod tests {
    use super::clip;

    #[test]
    fn a_line_that_leaves_the_panel_keeps_its_slope() {
        let (_, (x, y)) = clip((0.0, 0.0), Some((1.0, 4.0))).unwrap();
        assert!((x - 0.25).abs() < 1e-6 && (y - 1.0).abs() < 1e-6);
        assert_eq!(clip((0.0, 2.0), Some((1.0, 3.0))), None);
    }
}
