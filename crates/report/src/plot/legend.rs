//! The key under a figure, where it can cover no data.

use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Done, Font, Xy};
use super::{Figure, Look, palette};

const SAMPLE_EMS: f64 = 2.4;
const GAP_EMS: f64 = 1.2;
const ROW_EMS: f64 = 1.45;

pub struct Legend {
    /// An entry with no look explains an asterisk.
    entries: Vec<(String, Option<Look>)>,
    rows: usize,
    column_widths: Vec<f64>,
    font: Font,
}

impl Legend {
    /// Takes the fewest rows that fit in `width`.
    pub fn new(figure: &Figure, width: f64) -> Self {
        let font = Font { size: 0.9 * figure.font_size, bold: false, colour: palette::INK };
        let mixed = figure.sources().len() > 1;
        let panels = figure.panels.iter();
        let marks = panels.flat_map(|panel| panel.marks.iter().map(|mark| (mark, &panel.y)));
        let mut marks: Vec<_> = marks.filter(|(mark, _)| mark.in_legend).collect();
        marks.sort_by_key(|(mark, _)| mark.source.is_empty());
        let keys = marks.into_iter().map(|(mark, y)| {
            let (mut label, is_curve) = (mark.label.clone(), matches!(mark.look, Look::Curve(_)));
            if is_curve && mixed && !label.contains(mark.source) {
                label += &format!(" ({})", mark.source);
            }
            if is_curve && mark.points.iter().all(|point| point.y == 0.0) && !y.can_show(0.0) {
                label += ": 0, not drawn";
            }
            (label, Some(mark.look))
        });
        let flags = figure.marks().flat_map(|mark| &mark.points).filter_map(|point| point.flag);
        let mut entries = Vec::new();
        for entry in keys.chain(flags.map(|flag| (flag.to_owned(), None))) {
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }

        let around = (SAMPLE_EMS + 0.5 + GAP_EMS) * font.size;
        for (label, _) in &mut entries {
            *label = font.fit(label, width - around);
        }
        let widths: Vec<f64> = entries.iter().map(|entry| font.width(&entry.0) + around).collect();
        let columns = |rows: usize| -> Vec<f64> {
            widths.chunks(rows).map(|column| column.iter().copied().fold(0.0, f64::max)).collect()
        };
        let fits = |&rows: &usize| columns(rows).iter().sum::<f64>() <= width + GAP_EMS * font.size;
        let rows = (1..=entries.len()).find(fits).unwrap_or(entries.len());
        Legend { column_widths: columns(rows.max(1)), entries, rows, font }
    }

    pub fn height(&self) -> f64 {
        (self.rows as f64 * ROW_EMS + if self.rows > 0 { 0.6 } else { 0.0 }) * self.font.size
    }

    /// `centre` is the middle of the legend's top edge.
    pub fn draw(&self, canvas: &Canvas, centre: Xy) -> Done {
        let em = self.font.size;
        let mut left = centre.0 - (self.column_widths.iter().sum::<f64>() - GAP_EMS * em) / 2.0;
        for (column, width) in self.entries.chunks(self.rows.max(1)).zip(&self.column_widths) {
            let right = left + SAMPLE_EMS * em;
            let height_of = |row: usize| centre.1 + (0.6 + (row as f64 + 0.5) * ROW_EMS) * em;
            for (row, (_, look)) in column.iter().enumerate() {
                let y = height_of(row);
                match *look {
                    Some(Look::Curve(pen) | Look::Guide(pen)) => {
                        canvas.line(pen, &[(left, y), (right, y)])?;
                        canvas.markers(pen, &[((left + right) / 2.0, y)])?;
                    }
                    Some(Look::Bars { colour, .. }) => {
                        canvas.fill(
                            colour,
                            (right - 1.4 * em, y - 0.45 * em),
                            (right, y + 0.45 * em),
                        )?;
                    }
                    Some(Look::Rule) => {
                        canvas.hairline(
                            palette::INK,
                            &[(right, y - em / 2.0), (right, y + em / 2.0)],
                        )?;
                    }
                    None => canvas.write("*", self.font, HPos::Right, (right, y + 0.1 * em))?,
                }
            }
            for (row, (label, _)) in column.iter().enumerate() {
                canvas.write(label, self.font, HPos::Left, (right + 0.5 * em, height_of(row)))?;
            }
            left += width;
        }
        Ok(())
    }
}
