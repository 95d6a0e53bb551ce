//! Places a figure's heading, panels and legend.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Done, Font, Frame, units};
use super::legend::Legend;
use super::panel::{self, Labels};
use super::svg::CompactSvg;
use super::{Figure, Look, Panel, Scale, palette};
use crate::text;

/// The text width of a page, in points.
const WIDTH: f64 = 468.0;

pub fn draw(figure: &Figure, svg: &mut String) -> Done {
    let em = figure.font_size;
    let margin = 0.8 * em;
    let width = figure.size.map_or(WIDTH, |size| size.0);
    let inner = width - 2.0 * margin;
    let heading = heading(figure, inner);
    let heading_height: f64 = heading.iter().map(|(_, font)| 1.45 * font.size).sum();
    let legend = Legend::new(figure, inner);
    let columns = match figure.panels.len() {
        count if figure.shared_names || count <= 3 => count.max(1),
        4 => 2,
        _ => 3,
    };
    let rows = figure.panels.len().div_ceil(columns).max(1);
    // The first column also holds what is written beside the whole row.
    let beside = figure.panels.first().map_or(0.0, |first| panel::side_width(first, em, inner));
    let column_width = (inner - beside) / columns as f64;
    let titles =
        figure.panels.iter().map(|panel| panel::title_lines(panel, em, column_width).len());
    let title_lines = titles.max().unwrap_or(0);

    // Every row of panels has a title and ticks, and only the last has the axis label.
    let around = 2.0 * margin + heading_height + 0.4 * em + legend.height() + panel::LABEL_EMS * em;
    let row_height = match figure.size {
        Some((_, height)) => ((height - around) / rows as f64).max(6.0 * em),
        None => {
            (natural_height(&figure.panels, columns, rows) + panel::title_ems(title_lines)) * em
        }
    };
    let height = around + rows as f64 * row_height;

    let size = (units(width) as u32, units(height) as u32);
    let canvas = Canvas { area: CompactSvg::new(svg, size).into_drawing_area(), em };
    canvas.area.fill(&WHITE)?;
    let mut top = margin;
    for (line, font) in &heading {
        canvas.write(line, *font, HPos::Left, (margin, top + 0.6 * font.size))?;
        top += 1.45 * font.size;
    }
    top += 0.4 * em;

    for (index, panel) in figure.panels.iter().enumerate() {
        let (row, column) = (index / columns, index % columns);
        let frame = Frame {
            left: margin + beside + column as f64 * column_width,
            top: top + row as f64 * row_height,
            width: column_width,
            height: row_height,
        };
        let below = row + 1 == rows;
        let labels = Labels { beside: (column == 0).then_some(beside), below, title_lines };
        panel::draw(&canvas, panel, frame, labels)?;
    }
    legend.draw(&canvas, (width / 2.0, height - margin - legend.height()))?;
    canvas.area.present()
}

/// The title, then the sources and subtitle. Nothing a user sets can remove the sources.
fn heading(figure: &Figure, width: f64) -> Vec<(String, Font)> {
    let em = figure.font_size;
    let curves = figure.marks().filter(|mark| matches!(mark.look, Look::Curve(_)));
    let has_intervals = curves.flat_map(|mark| &mark.points).any(|point| point.interval.is_some());
    let provenance = text::dotted([
        text::sentence_case(&text::list(&figure.sources())),
        figure.subtitle.clone(),
        if has_intervals { "95%\u{a0}intervals".into() } else { String::new() },
    ]);
    let title = (figure.title.as_str(), Font { size: 1.2 * em, bold: true, colour: palette::INK });
    let under =
        (provenance.as_str(), Font { size: 0.93 * em, bold: false, colour: palette::MUTED });
    let lines = [title, under].into_iter().flat_map(|(words, font)| {
        font.wrap(words, width, 3).into_iter().map(move |line| (line, font))
    });
    lines.collect()
}

/// The height of a row of panels, without their titles, in ems.
fn natural_height(panels: &[Panel], columns: usize, rows: usize) -> f64 {
    match panels.first().map(|panel| (panel.sideways, &panel.x.scale)) {
        Some((true, Scale::Names(names))) => 6.5 + 2.3 * names.len() as f64,
        _ if columns == 1 => 27.0,
        _ if rows == 1 => 19.0,
        _ => 12.5,
    }
}

#[cfg(test)]
mod tests {
    use svg2pdf::usvg::roxmltree::Document;

    use super::*;
    use crate::plot::{Axis, Mark, Pen, Point, Unit};

    #[test]
    fn any_numbers_give_a_well_formed_drawing() {
        let mut rng = fastrand::Rng::with_seed(3);
        let odd = [
            0.0,
            -1.0,
            1.0,
            1e-300,
            1e300,
            -1e300,
            f64::NAN,
            f64::INFINITY,
            0.1 + 0.2,
            0.3,
            4096.0,
        ];
        for _ in 0..200 {
            let mut number = || odd[rng.usize(..odd.len())];
            let points = (0..3).map(|_| Point {
                interval: Some((number(), number())),
                ..Point::new(number(), number())
            });
            let mark =
                Mark::new("a", "measured", Look::Curve(Pen::series(1, true)), points.collect());
            let mut axis = || {
                let scale = rng.choice([Scale::Linear, Scale::Log2, Scale::Log10]).unwrap();
                Axis::new(
                    "",
                    scale,
                    rng.choice([Unit::Whole, Unit::Count, Unit::Seconds, Unit::Share]).unwrap(),
                )
            };
            let mut svg = String::new();
            draw(&Figure::new("", "", vec![Panel::new(axis(), axis(), vec![mark])]), &mut svg)
                .unwrap();
            assert!(Document::parse(&svg).is_ok() && svg.len() < 50_000, "{svg:.2000}");
        }
    }
}
