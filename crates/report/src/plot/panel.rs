//! Draws one panel: its title and labels, and its axes through plotters' mesh.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Ruler;
use super::canvas::{Canvas, Done, Font, Frame, stroke, units};
use super::marks::Plotter;
use super::{Axis, Panel, Scale, palette};

/// The room that an axis label takes.
pub const LABEL_EMS: f64 = 1.6;
const TITLE_LINE_EMS: f64 = 1.15;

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

pub fn title_lines(panel: &Panel, em: f64, width: f64) -> Vec<String> {
    tick_font(em).wrap(&panel.title, width - 0.8 * em, 3)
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
            widest.min(0.36 * width)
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
        // Written here, since plotters' labels keep to one line.
        let most_lines = if height >= 2.0 * em * side_ruler.ticks.len() as f64 { 2 } else { 1 };
        for index in 0..side_ruler.ticks.len() {
            let name = std::mem::take(&mut side_ruler.ticks[index].1);
            let lines = labels
                .beside
                .map_or(Vec::new(), |room| font.wrap(&name, room + 0.2 * em, most_lines));
            let middle =
                frame.top + above + (1.0 - side_ruler.fraction(side_ruler.ticks[index].0)) * height;
            for (line, words) in lines.iter().enumerate() {
                let y = middle + (line as f64 - (lines.len() - 1) as f64 / 2.0) * em;
                canvas.write(words, font, HPos::Right, (frame.left + 0.2 * em, y))?;
            }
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
    plotter.draw()
}
