//! A folder that release 0.1.0 wrote. It must open for ever: change the code, never the folder.

use std::fs;
use std::path::Path;

use plyscale_results::{Activity, CacheSource, Family, Folder, Row, Source, Status};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/storage/version-1");
const SIMULATED: &str = "pvs-loop-d3-hash=1-sim-bridges2";

fn rows_of(folder: &Folder) -> Vec<Row> {
    let mut rows = Vec::new();
    folder.for_each_row(|row| rows.push(row)).unwrap();
    rows
}

#[test]
fn the_manifest_opens() {
    let folder = Folder::open(STORED).unwrap();
    let manifest = folder.manifest();
    assert_eq!((manifest.format_version, manifest.series.len(), manifest.history.len()), (1, 5, 1));
    assert_eq!(
        (manifest.first.build.version.as_str(), manifest.first.machine.granted_cores),
        ("0.1.0", 2)
    );
    assert_eq!(
        (manifest.positions[1].id.as_str(), manifest.positions[1].root_moves),
        ("=mate", 20)
    );
    let series = manifest.series_named(SIMULATED).unwrap();
    assert_eq!(
        (series.family, series.source, series.exact),
        (Family::Threads, Source::Simulated, true)
    );
    let point = series.point(2).unwrap();
    assert_eq!(
        (point.limits.depth, point.baseline.as_str()),
        (Some(3), "pvs-serial-d3-hash=1-sim-bridges2")
    );
}

#[test]
fn the_rows_open() {
    let rows = rows_of(&Folder::open(STORED).unwrap());
    assert_eq!(rows.len(), 9);
    let row = rows.iter().find(|row| row.series == SIMULATED && row.position == "=mate").unwrap();
    assert_eq!(
        (row.seconds, row.nodes, row.score, row.solved),
        (Some(0.00001542), Some(501), Some(30999), Some(true))
    );
    assert_eq!(
        (row.cache_misses, row.cache_source, row.cycles),
        (Some(36), Some(CacheSource::Modelled), None)
    );
    assert_eq!(
        (&row.worker_nodes[..], &row.iteration_nodes[..]),
        (&[256, 245][..], &[21, 47, 433][..])
    );
    assert!(rows.iter().any(|row| row.status == Status::Timeout && row.seconds.is_none()));
}

#[test]
fn timelines_failures_and_notes_open() {
    let folder = Folder::open(STORED).unwrap();
    let timelines: Vec<_> = folder.timelines().unwrap().map(Result::unwrap).collect();
    let timeline = timelines.iter().find(|timeline| timeline.series == SIMULATED).unwrap();
    assert!(
        timeline.spans.iter().any(|span| span.worker == 1 && span.activity == Activity::Searching)
    );
    assert!(timeline.spans.iter().all(|span| span.end <= timeline.seconds + 1e-9));
    assert!(folder.timeline_path(SIMULATED, 2, "open").exists());
    assert_eq!(folder.failures().unwrap()[0].position.as_deref(), Some("open"));
    assert!(folder.counters_absent().unwrap().starts_with("no hardware counters"));
}

#[test]
fn every_stored_column_is_still_written_with_the_same_cells() {
    let scratch = tempfile::tempdir().unwrap();
    for file in ["manifest.json", "runs.csv"] {
        fs::copy(Path::new(STORED).join(file), scratch.path().join(file)).unwrap();
    }
    Folder::open(scratch.path()).unwrap().rewrite(Some, Vec::new).unwrap();
    let cells = |dir: &Path| -> Vec<std::collections::BTreeMap<String, String>> {
        csv::Reader::from_path(dir.join("runs.csv"))
            .unwrap()
            .deserialize()
            .map(Result::unwrap)
            .collect()
    };
    for (old, new) in cells(Path::new(STORED)).iter().zip(cells(scratch.path())) {
        assert!(
            old.iter().all(|(column, cell)| new.get(column) == Some(cell)),
            "{old:?} became {new:?}"
        );
    }
}
