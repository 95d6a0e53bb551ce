use plyscale_results::{CacheSource, Source};

use crate::bench::{Bench, SMALL, rows_in};

const SIMULATED: &str = "--suite suite.epd --algorithm alphabeta --depth 3 --simulate bridges2";

#[test]
fn simulations_need_no_cores_and_give_the_same_bytes_however_they_are_scheduled() {
    let bench = Bench::new();
    let arguments = format!("{SIMULATED} --variant loop,mpi-split --workers 3,300 --repeats 2");
    bench.finish(&format!("{arguments} --jobs 3"));
    bench.finish(&format!("{arguments} --jobs 1 --seed 9 --out again"));
    assert_eq!(bench.read("out/runs.csv"), bench.read("again/runs.csv"));
    bench.assert_complete(5 * 2 * 3);

    let rows = bench.rows();
    for row in &rows {
        assert_eq!(
            (row.source, row.cache_source, row.oversubscribed),
            (Source::Simulated, Some(CacheSource::Modelled), false)
        );
        assert_eq!(row.worker_nodes.len(), if row.workers == 300 { 100 } else { row.workers });
    }
    let (first, second) = rows.split_at(rows.len() / 2);
    assert_eq!((first[0].nodes, first[0].repeat, second[0].repeat), (second[0].nodes, 1, 2));
    assert_ne!(first[0].seconds, second[0].seconds, "each repeat has its own seed");
}

#[test]
fn a_profile_file_is_frozen_with_the_experiment() {
    let bench = Bench::new();
    bench.write("study/mine.toml", include_str!("../../../sim/profiles/bridges2.toml"));
    let series = "[[series]]\nvariant = 'loop'\nworkers = 4\ndepth = 2\nsimulate = 'mine.toml'";
    bench.write("study/e.toml", format!("suite = '../suite.epd'\nrepeats = 1\n{series}"));
    bench.finish("study/e.toml");
    std::fs::remove_dir_all(bench.path("study")).unwrap();
    bench.finish("out --out again");
    assert_eq!(rows_in(&bench.path("again")), bench.rows());
    assert_eq!(bench.rows()[0].profile, "mine");
}

#[test]
fn measured_series_join_their_simulated_twins() {
    let bench = Bench::new();
    let series = "name = 'mine'\nvariant = 'loop'\nworkers = [1, 4096]\ndepth = 2\nmeasured_depth = 3\nsimulate = 'bridges2'";
    bench.write(
        "e.toml",
        format!("suite = 'suite.epd'\npositions = 1\nrepeats = 1\n[[series]]\n{series}"),
    );
    bench.finish("e.toml --workers 1");
    bench.finish("e.toml --measure");
    let rows = bench.rows().into_iter().filter(|row| row.variant == "loop");
    let found: Vec<_> =
        rows.map(|row| (row.series, row.source, row.workers, row.depth.unwrap())).collect();
    assert_eq!(
        found,
        [
            ("mine-measured".into(), Source::Measured, 1, 3),
            ("mine".into(), Source::Simulated, 1, 2)
        ]
    );
}

#[test]
fn a_timeline_comes_from_a_search_of_its_own() {
    for arguments in [format!("{SIMULATED} --variant loop --workers 2"), SMALL.to_owned()] {
        let bench = Bench::new();
        bench.finish(&format!("{arguments} --repeats 1"));
        let rows = bench.rows();
        bench.finish(&format!("{arguments} --repeats 1 --timeline open"));
        assert_eq!(bench.rows(), rows);
        let timelines: Vec<_> = bench.folder().timelines().unwrap().map(Result::unwrap).collect();
        let [timeline] = &timelines[..] else { panic!("{timelines:?}") };
        assert_eq!(
            (timeline.workers, timeline.position.as_str(), timeline.source),
            (2, "open", rows[0].source)
        );
        assert!(timeline.spans.iter().any(|span| span.worker == 1 && span.end > span.start));
    }
}
