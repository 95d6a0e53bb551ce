//! How evenly the nodes fell among the workers.

use super::common::{self, MAX_PANELS};
use crate::plot::{Axis, Figure, Look, Mark, Panel, Point, Scale, Unit, palette};

use crate::view::View;

pub fn load(view: &View) -> Vec<Figure> {
    let widest = view.parallel().filter_map(|entry| {
        Some((entry, entry.widest(|case| case.searches.load.iter().sum::<f64>() > 0.0)?))
    });
    let mut shown: Vec<_> = widest.collect();
    let left_out = common::keep_first(&mut shown, MAX_PANELS);
    let panels = shown.iter().map(|(entry, case)| {
        let (load, workers) = (&case.searches.load, case.point.workers as f64);
        let (group, mean) =
            (workers / load.len() as f64, load.iter().sum::<f64>() / load.len() as f64);
        let bars = (0..).zip(load).map(|(rank, nodes)| {
            Point::bar(0.5 + (f64::from(rank) + 0.5) * group, 0.0, nodes / mean)
        });
        let thickness = group * if load.len() > 32 { 1.0 } else { 0.75 };
        let look = Look::Bars { colour: palette::SOFT, thickness };
        let marks = vec![
            Mark::new(&entry.label, entry.source(), look, bars.collect()).unlisted(),
            Mark::guide("even share", [(0.0, 1.0), (workers + 1.0, 1.0)]),
        ];
        let mut x = Axis::new("Workers, busiest first", Scale::Linear, Unit::Whole);
        x.range = Some((0.4, workers + 0.6));
        let title = entry.in_figure(Some(case.point.workers));
        Panel::new(x, Axis::from_zero("Nodes ÷ even share", Unit::Number), marks).titled(title)
    });
    let grouped = shown.iter().any(|(_, case)| case.searches.load.len() < case.point.workers);
    let caption = format!(
        "At each series' highest worker count. Within each search the workers are ranked by their \
         nodes, and then the searches are added up.{}{left_out}",
        if grouped {
            " Past 128 workers each bar is the mean of a group of neighbours, which evens it out."
        } else {
            ""
        },
    );
    let subtitle = common::subtitle(shown.iter().map(|shown| shown.1));
    vec![Figure::new("Load per worker", caption, panels.collect()).subtitled(subtitle)]
}
