//! Results folders made from a formula, so that the right answers are known.

// The benchmark uses a part of this.
#![allow(dead_code)]

use std::path::Path;

use plyscale_results::{
    Activity, CacheSource, Family, Folder, Limits, Manifest, Point, Position, Profile, Row, Series,
    Source, Span, Timeline,
};

pub const DEPTH: u8 = 7;
pub const SECONDS_PER_NODE: f64 = 1e-7;

/// What a series loses, given its workers and the root's moves: the factors for extra nodes,
/// waiting and slower nodes.
pub type Losses = Box<dyn Fn(f64, f64) -> [f64; 3]>;

pub struct Trial {
    pub manifest: Manifest,
    losses: Vec<Losses>,
    /// Each time is up to this much off, as a share.
    pub noise: f64,
    /// Whether rows say if they solved their position.
    pub problems: bool,
}

/// The serial search's nodes: 1, 2, … 7 million, and round again.
pub fn serial_nodes(position: usize) -> f64 {
    1e6 * (1 + position % 7) as f64
}

impl Trial {
    pub fn new(positions: usize) -> Self {
        let positions = (0..positions).map(|index| Position {
            id: format!("p{index}"),
            fen: format!("board {index}"),
            root_moves: 20 + (index as u32 * 7) % 29,
            max_points: None,
        });
        let manifest = Manifest {
            name: "trial".into(),
            positions: positions.collect(),
            ..Manifest::default()
        };
        Trial { manifest, losses: Vec::new(), noise: 0.0, problems: false }
    }

    /// Adds a series, and its baseline if there is none of that source yet.
    pub fn add(
        &mut self,
        name: &str,
        source: Source,
        workers: &[usize],
        losses: impl Fn(f64, f64) -> [f64; 3] + 'static,
    ) -> &mut Series {
        let baseline = if source == Source::Simulated { "serial-sim" } else { "serial" };
        if name != baseline && self.manifest.series_named(baseline).is_none() {
            self.serial(baseline, source, 1.0).automatic = true;
        }
        let limits = Limits { depth: Some(DEPTH), ..Limits::default() };
        let points = workers.iter().map(|&workers| Point {
            workers,
            limits,
            baseline: baseline.into(),
            ..Point::default()
        });
        let label = name.trim_end_matches("-sim");
        self.manifest.series.push(Series {
            name: name.into(),
            label: label.into(),
            algorithm: "pvs".into(),
            eval: "heatmap".into(),
            variant: label.into(),
            family: Family::Threads,
            source,
            profile: (source == Source::Simulated)
                .then(|| Profile { name: "model".into(), file: None }),
            exact: true,
            repeats: 3,
            positions: self.manifest.positions.iter().map(|position| position.id.clone()).collect(),
            points: points.collect(),
            ..Series::default()
        });
        self.losses.push(Box::new(losses));
        self.manifest.series.last_mut().unwrap()
    }

    /// Adds a serial series that searches `nodes` times as many nodes as the baseline.
    pub fn serial(&mut self, name: &str, source: Source, nodes: f64) -> &mut Series {
        let series = self.add(name, source, &[1], move |_, _| [nodes, 1.0, 1.0]);
        (series.family, series.variant) = (Family::Serial, "serial".into());
        series.points[0].baseline = name.into();
        series
    }

    pub fn save(&self, path: &Path) -> Folder {
        self.save_edited(path, Some)
    }

    pub fn save_edited(&self, path: &Path, mut edit: impl FnMut(Row) -> Option<Row>) -> Folder {
        let folder = Folder::create(path, self.manifest.clone()).unwrap();
        let mut writer = folder.append().unwrap();
        let mut rng = fastrand::Rng::with_seed(self.manifest.seed);
        for (series, losses) in self.manifest.series.iter().zip(&self.losses) {
            for (point, repeat) in
                series.points.iter().flat_map(|p| (1..=series.repeats).map(move |r| (p, r)))
            {
                for (index, position) in
                    self.manifest.positions.iter().enumerate().take(series.positions.len())
                {
                    let [extra, waiting, slower] =
                        losses(point.workers as f64, position.root_moves.into());
                    let slower = slower * (1.0 + self.noise * (2.0 * rng.f64() - 1.0));
                    let mut row = search(
                        series,
                        point.workers,
                        serial_nodes(index),
                        [extra, waiting, slower],
                    );
                    (row.position, row.repeat) = (position.id.clone(), repeat);
                    row.solved = self.problems.then_some(rng.f64() * extra < 0.8);
                    row.solution_seconds = row
                        .seconds
                        .filter(|_| row.solved == Some(true))
                        .map(|s| s * rng.f64().powi(3));
                    edit(row).into_iter().for_each(|row| writer.write(&row).unwrap());
                }
            }
        }
        folder
    }
}

fn search(
    series: &Series,
    workers: usize,
    serial_nodes: f64,
    [extra, waiting, slower]: [f64; 3],
) -> Row {
    let nodes = serial_nodes * extra;
    let seconds = nodes * SECONDS_PER_NODE * slower * waiting / workers as f64;
    let iterations = (1..=DEPTH).map(|depth| nodes * 0.85 / 6f64.powi((DEPTH - depth).into()));
    let modelled =
        |share: f64| (series.source == Source::Simulated).then_some((nodes * share) as u64);
    let coherence = 0.002 * (workers as f64).ln();
    let mut row = Row {
        series: series.name.clone(),
        algorithm: series.algorithm.clone(),
        eval: series.eval.clone(),
        variant: series.variant.clone(),
        source: series.source,
        workers,
        depth: Some(DEPTH),
        seconds: Some(seconds),
        nodes: Some(nodes as u64),
        score: Some(25),
        best_move: "e2e4".into(),
        lock_seconds: Some(0.2 * (1.0 - 1.0 / waiting) * seconds * workers as f64),
        iteration_depths: (1..=DEPTH).collect(),
        iteration_nodes: iterations.clone().map(|nodes| nodes as u64).collect(),
        iteration_leaves: iterations.clone().map(|nodes| (0.9 * nodes) as u64).collect(),
        iteration_scores: vec![25; DEPTH.into()],
        iteration_micros: iterations.map(|nodes| (1e6 * nodes * SECONDS_PER_NODE) as u64).collect(),
        cache_misses: modelled(0.015 + coherence),
        cache_source: modelled(0.0).map(|_| CacheSource::Modelled),
        cold_misses: modelled(0.01),
        capacity_misses: modelled(0.005),
        coherence_misses: modelled(coherence),
        host: "host".into(),
        build: "b0".into(),
        cpu: "A processor".into(),
        ..Row::default()
    };
    let weight = |worker: usize| (-(waiting - 1.0) * worker as f64 / workers as f64).exp();
    let weights: f64 = (0..workers).map(weight).sum();
    let account =
        |worker| ((nodes * weight(worker) / weights) as u64, seconds * (1.0 - 1.0 / waiting));
    row.set_workers(&(0..workers).map(account).collect::<Vec<_>>());
    row
}

/// Each worker has `spans` spans of random length and kind, within one second.
pub fn timeline(series: &str, workers: usize, spans: usize) -> Timeline {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut all = Vec::new();
    for worker in 0..workers {
        let mut cuts: Vec<f64> = (1..spans).map(|_| rng.f64()).chain([0.0, 1.0]).collect();
        cuts.sort_by(f64::total_cmp);
        all.extend(cuts.windows(2).map(|cut| {
            let activity =
                [Activity::Searching, Activity::Waiting, Activity::Searching, Activity::Wasted]
                    [rng.usize(..4)];
            Span { worker, start: cut[0], end: cut[1], activity }
        }));
    }
    Timeline {
        series: series.into(),
        workers,
        position: "p0".into(),
        seconds: 1.0,
        spans: all,
        ..Timeline::default()
    }
}
