//! What every worker did during one search.

use plyscale_results::{Activity, Timeline, file_stem};

use super::common;
use crate::plot::{Axis, Colour, Figure, Look, Mark, Panel, Point, Scale, Unit, palette};
use crate::view::{Entry, View};
use crate::{Error, text};

const MAX_FIGURES: usize = 16;
const MAX_LANES: usize = 128;
/// Bounds the size of the file, however many spans there are.
const MAX_CELLS: usize = 24_000;
const MAX_SLICES: usize = 800;

const ACTIVITIES: [(Activity, Colour); 3] = [
    (Activity::Searching, palette::DARK),
    (Activity::Wasted, palette::LIGHT),
    (Activity::Waiting, palette::PALE),
];

/// The recorded timelines; of very many, those with the most workers.
pub fn timelines(view: &View) -> Result<Vec<Figure>, Error> {
    let mut figures = Vec::new();
    for (index, folder) in view.study.folders.iter().enumerate() {
        for timeline in folder.timelines()? {
            let timeline = timeline?;
            let owns =
                |e: &&Entry| e.curve.folder == index && e.curve.series.name == timeline.series;
            let figure = view.entries.iter().find(owns).and_then(|entry| figure(entry, &timeline));
            figures.extend(figure.map(|figure| (timeline.workers, figure)));
            figures.sort_by_key(|(workers, _)| std::cmp::Reverse(*workers));
            figures.truncate(MAX_FIGURES);
        }
    }
    Ok(figures.into_iter().map(|(_, figure)| figure).collect())
}

fn figure(entry: &Entry, timeline: &Timeline) -> Option<Figure> {
    let case = entry.curve.case(timeline.workers).filter(|case| !case.searches.oversubscribed)?;
    let end = timeline.spans.iter().map(|span| span.end).fold(timeline.seconds, f64::max);
    if timeline.spans.is_empty() || end <= 0.0 || timeline.workers == 0 {
        return None;
    }
    let stride = timeline.workers.div_ceil(MAX_LANES);
    let lanes = timeline.workers.div_ceil(stride);
    let slices = (MAX_CELLS / lanes).min(MAX_SLICES);
    let slice = end / slices as f64;

    let mut cells = vec![vec![[0.0; 3]; slices]; lanes];
    let mut totals = [0.0; 3];
    for span in timeline.spans.iter().filter(|span| span.worker < timeline.workers) {
        let activity = ACTIVITIES.iter().position(|known| known.0 == span.activity)?;
        totals[activity] += span.end - span.start;
        if span.worker % stride == 0 {
            let (from, to) = (span.start / slice, span.end / slice);
            let lane = cells[span.worker / stride].iter_mut().enumerate();
            for (index, cell) in lane.take(to.ceil() as usize).skip(from as usize) {
                cell[activity] += to.min(index as f64 + 1.0) - from.max(index as f64);
            }
        }
    }

    let thickness = stride as f64 * if lanes > 32 { 1.0 } else { 0.8 };
    let mut marks: Vec<Mark> = Vec::new();
    for ((activity, colour), total) in ACTIVITIES.into_iter().zip(totals) {
        let label =
            format!("{activity} ({})", text::percent(total / (end * timeline.workers as f64)));
        marks.push(Mark::new(&label, entry.source(), Look::Bars { colour, thickness }, Vec::new()));
    }
    for (lane, cells) in cells.iter().enumerate() {
        let longest = |cell: &[f64; 3]| {
            (0..3).filter(|&a| cell[a] > 0.0).max_by(|&a, &b| cell[a].total_cmp(&cell[b]))
        };
        let mut start = 0;
        for run in cells.chunk_by(|a, b| longest(a) == longest(b)) {
            if let Some(activity) = longest(&run[0]) {
                let bar = Point::bar(
                    (lane * stride) as f64,
                    start as f64 * slice,
                    run.len() as f64 * slice,
                );
                marks[activity].points.push(bar);
            }
            start += run.len();
        }
    }
    // An activity too brief to fill any slice still belongs in the legend.
    for (mark, _) in
        marks.iter_mut().zip(totals).filter(|(mark, total)| mark.points.is_empty() && *total > 0.0)
    {
        mark.points.push(Point::bar(0.0, 0.0, 0.0));
    }

    let mut workers = Axis::new("Worker", Scale::Linear, Unit::Whole);
    workers.range = Some((-0.5 * stride as f64, (lanes as f64 - 0.5) * stride as f64));
    let time = Axis { range: Some((0.0, end)), ..Axis::new("Time", Scale::Linear, Unit::Seconds) };
    let sampled =
        if stride > 1 { format!(" One worker in {stride} is drawn.") } else { String::new() };
    let caption = format!(
        "One search, recorded apart from the timed ones. Wasted work is a subtree whose result was thrown \
         away. Each slice of {} shows what filled most of it; the legend's shares are exact.{sampled}",
        text::seconds(slice),
    );
    let title =
        format!("Timeline of {} on {}", entry.label, text::counted(timeline.workers, "worker"));
    let mut figure =
        Figure::new(&title, caption, vec![Panel::new(workers, time, marks).sideways()]);
    figure.name = format!("timeline-{}-w{}", file_stem(&entry.name), timeline.workers);
    figure.size = Some((468.0, (130.0 + 12.0 * lanes as f64).min(360.0)));
    let shared = common::subtitle([case].into_iter());
    let shared = shared.rsplit_once(" · ").map_or("", |(before_positions, _)| before_positions);
    Some(figure.subtitled(format!("{shared} · position {}", text::printable(&timeline.position))))
}
