//! Figures that split a whole into parts: a panel for each series, a column for each worker count.

use plyscale_results::stats::Case;

use super::common::{self, MAX_PANELS};
use super::scaling::cache_source;
use crate::plot::{Axis, Colour, Figure, Look, Mark, Panel, Point, Unit, palette};
use crate::text;
use crate::view::{Entry, View};

pub fn losses(view: &View) -> Vec<Figure> {
    let stack = Stack {
        parts: [
            ("useful work (efficiency)", palette::DARK),
            ("extra nodes", palette::MEDIUM),
            ("slower nodes", palette::LIGHT),
            ("idle or waiting", palette::PALE),
        ],
        sizes: |case| Some(case.summary.losses?.shares()),
        source: |entry, _| entry.source(),
        y: Axis::from_zero("Share of workers' time", Unit::Share),
    };
    let caption = "All the workers' time, split into the serial search's work, extra nodes at the serial \
                   pace, the slower pace of every node, and time idle or waiting. The parts sum to 100%; \
                   one below zero is a gain over the serial search. The table of losses has the same as factors.";
    stack.figure(view.parallel(), "Where the speedup went", caption)
}

pub fn miss_kinds(view: &View) -> Vec<Figure> {
    let stack = Stack {
        parts: [
            ("cold", palette::DARK),
            ("capacity", palette::LIGHT),
            ("coherence", palette::MEDIUM),
        ],
        sizes: |case| case.summary.miss_kinds,
        source: |_, case| cache_source(case),
        y: Axis::from_zero("Misses", Unit::Count),
    };
    let caption = "A cold miss is the first use of a line, a capacity miss follows its eviction, and a \
                   coherence miss follows another core's write to it. Totals for all positions; each panel has its own scale.";
    stack.figure(view.parallel(), "Cache misses by kind", caption)
}

struct Stack<const N: usize> {
    parts: [(&'static str, Colour); N],
    sizes: fn(&Case) -> Option<[f64; N]>,
    source: fn(&Entry, &Case) -> &'static str,
    y: Axis,
}

impl<const N: usize> Stack<N> {
    fn figure<'a: 'v, 'v>(
        &self,
        entries: impl Iterator<Item = &'v Entry<'a>>,
        title: &str,
        caption: &str,
    ) -> Vec<Figure> {
        let known = |case: &Case| (self.sizes)(case).is_some_and(|sizes| sizes != [0.0; N]);
        let mut entries: Vec<_> = entries.filter(|entry| entry.widest(known).is_some()).collect();
        let left_out = common::keep_first(&mut entries, MAX_PANELS);
        let mut panels: Vec<Panel> = entries.iter().map(|entry| self.panel(entry)).collect();
        // Shares are read across panels; counts can differ too much for one scale.
        if self.y.unit == Unit::Share {
            let reach: Vec<f64> = panels.iter().flat_map(Panel::ys).collect();
            let ends = [f64::min, f64::max].map(|end| reach.iter().copied().fold(0.0, end));
            panels.iter_mut().for_each(|panel| panel.y.reach.extend(ends));
        }
        let cases = entries.iter().flat_map(|entry| &entry.curve.cases);
        vec![
            Figure::new(title, format!("{caption}{left_out}"), panels)
                .subtitled(common::subtitle(cases)),
        ]
    }

    fn panel(&self, entry: &Entry) -> Panel {
        let cases = entry.curve.cases.iter();
        let columns: Vec<_> = cases.filter_map(|case| Some((case, (self.sizes)(case)?))).collect();
        let thickness = if columns.len() > 24 { 1.0 } else { 0.75 };
        let mut marks = self.parts.map(|(label, colour)| {
            Mark::new(
                label,
                (self.source)(entry, columns[0].0),
                Look::Bars { colour, thickness },
                Vec::new(),
            )
        });
        for (column, (_, sizes)) in columns.iter().enumerate() {
            let (mut above, mut below) = (0.0, 0.0);
            for (mark, &size) in marks.iter_mut().zip(sizes) {
                let end = if size < 0.0 { &mut below } else { &mut above };
                mark.points.push(Point::bar(column as f64, *end, size));
                *end += size;
            }
        }
        let names = columns.iter().map(|(case, _)| text::whole(case.point.workers as u64));
        Panel::new(Axis::names("Workers", names.collect()), self.y.clone(), marks.into())
            .titled(entry.in_figure(None))
    }
}
