//! Draws a panel's curves, bars and rules, clipped to its axes.

use plotters::style::text_anchor::HPos;

use super::axis::Ruler;
use super::canvas::{Canvas, Done, Font, Frame, Xy};
use super::{Line, Look, Mark, Panel, Pen, Point, palette};

const WIDEST_BAR_EMS: f64 = 7.0;
/// A curve with more points than this gets a band for its intervals, and fewer markers.
const DENSE: usize = 24;
/// With more curves than this, intervals are drawn pale, or they would hide the curves.
const CROWDED: usize = 4;
const MAX_NESTED: usize = 3;
/// Rounding must not put a point on the edge outside the panel.
const SLACK: f64 = 1e-9;

pub struct Plotter<'a, 'b> {
    pub canvas: &'a Canvas<'b>,
    pub panel: &'a Panel,
    pub plot: Frame,
    pub bottom: Ruler,
    pub side: Ruler,
}

impl Plotter<'_, '_> {
    pub fn draw(&self) -> Done {
        // No interval crosses a marker, and no prediction covers a measurement.
        let mut marks: Vec<&Mark> = self.panel.marks.iter().collect();
        marks.sort_by_key(|mark| matches!(mark.look, Look::Curve(pen) if !pen.hollow));
        marks.iter().try_for_each(|mark| self.intervals(mark))?;
        (0..marks.len()).try_for_each(|index| self.mark(marks[index], &marks[index + 1..]))
    }

    /// Whether the curve `upper` has a marker on top of nearly every one of `lower`.
    fn hides(&self, upper: &Mark, lower: &Mark) -> bool {
        let is_covered = |point: &&Point| {
            let over = upper.points.binary_search_by(|other| other.x.total_cmp(&point.x));
            over.is_ok_and(|index| {
                let [a, b] = [*point, &upper.points[index]].map(|p| self.locate(p.x, p.y));
                self.distance(a, b) < 0.25 * self.canvas.em
            })
        };
        matches!(upper.look, Look::Curve(_))
            && lower.points.len() > 1
            && 3 * lower.points.iter().filter(is_covered).count() >= 2 * lower.points.len()
    }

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

    /// In points.
    fn distance(&self, a: Xy, b: Xy) -> f64 {
        ((a.0 - b.0) * self.plot.width).hypot((a.1 - b.1) * self.plot.height)
    }

    fn at(&self, x: f64, y: f64) -> Xy {
        self.place(self.locate(x, y))
    }

    fn mark(&self, mark: &Mark, above: &[&Mark]) -> Done {
        match mark.look {
            Look::Curve(pen) => {
                // Curves that coincide get nested markers, so that each can be seen.
                let layers = above.iter().filter(|upper| self.hides(upper, mark)).take(MAX_NESTED);
                let size = pen.size * (1.0 + 0.55 * layers.count() as f64);
                self.curve(Pen { size, ..pen }, &mark.points)
            }
            Look::Guide(pen) => self.curve(pen, &mark.points),
            Look::Bars { colour, thickness } => mark.points.iter().try_for_each(|point| {
                let (from, to) = point.interval.unwrap_or((0.0, point.y));
                let half = self.distance(
                    self.locate(point.x, from),
                    self.locate(point.x + thickness / 2.0, from),
                );
                let half =
                    thickness / 2.0 * (WIDEST_BAR_EMS * self.canvas.em / 2.0 / half).min(1.0);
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

    fn can_show(&self, point: &Point) -> bool {
        self.panel.x.can_show(point.x) && self.panel.y.can_show(point.y)
    }

    /// The points inside the panel, and whether they make a dense curve.
    fn visible<'p>(&self, pen: Pen, points: &'p [Point]) -> (Vec<&'p Point>, bool) {
        let inside = |p: &&Point| self.can_show(p) && is_inside(self.locate(p.x, p.y));
        let visible: Vec<&Point> = points.iter().filter(inside).collect();
        let dense = visible.len() > DENSE && pen.line != Line::None;
        (visible, dense)
    }

    fn curve(&self, pen: Pen, points: &[Point]) -> Done {
        let (visible, dense) = self.visible(pen, points);
        let located: Vec<Xy> = points
            .iter()
            .filter(|point| self.can_show(point))
            .map(|point| self.locate(point.x, point.y))
            .collect();

        let mut runs: Vec<Vec<Xy>> = Vec::new();
        for (from, to) in located.windows(2).filter_map(|pair| clip(pair[0], pair[1])) {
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

    fn intervals(&self, mark: &Mark) -> Done {
        let Look::Curve(pen) = mark.look else { return Ok(()) };
        let (points, as_band) = self.visible(pen, &mark.points);
        let ends = points.iter().filter_map(|point| {
            point
                .interval
                .map(|(low, high)| (self.locate(point.x, low), self.locate(point.x, high)))
        });
        if as_band {
            let outline = ends.clone().map(|ends| ends.0).chain(ends.rev().map(|ends| ends.1));
            return self.canvas.shade(pen.colour, outline.map(|corner| self.place(corner)));
        }
        let curves = self.panel.marks.iter().filter(|mark| matches!(mark.look, Look::Curve(_)));
        let colour = if curves.count() > CROWDED { palette::paler(pen.colour) } else { pen.colour };
        let cap = 0.22 * self.canvas.em;
        let (dx, dy) = if self.panel.sideways { (0.0, cap) } else { (cap, 0.0) };
        // An interval shorter than its marker would only blur it.
        for (low, high) in ends.filter(|(a, b)| self.distance(*a, *b) > 2.0 * cap) {
            self.canvas.hairline(colour, &[self.place(low), self.place(high)])?;
            // An end beyond the panel gets no cap.
            for (x, y) in
                [low, high].into_iter().filter(|&end| is_inside(end)).map(|end| self.place(end))
            {
                self.canvas.hairline(colour, &[(x - dx, y - dy), (x + dx, y + dy)])?;
            }
        }
        Ok(())
    }
}

fn is_inside(point: Xy) -> bool {
    [point.0, point.1].iter().all(|along| (-SLACK..=1.0 + SLACK).contains(along))
}

/// The part of a segment inside the unit square (Liang and Barsky).
fn clip(from: Xy, to: Xy) -> Option<(Xy, Xy)> {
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
        let (_, (x, y)) = clip((0.0, 0.0), (1.0, 4.0)).unwrap();
        assert!((x - 0.25).abs() < 1e-6 && (y - 1.0).abs() < 1e-6);
        assert_eq!(clip((0.0, 2.0), (1.0, 3.0)), None);
    }
}
