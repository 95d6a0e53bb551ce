//! These leave their reports under `target/tmp/gallery`, to be looked at.

use std::path::PathBuf;

use plyscale_results::{CacheSource, Limits, Row};

use super::*;

fn gallery(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("gallery").join(name);
    let _ = fs::remove_dir_all(&path);
    path
}

fn figure_names(folder: &Path) -> Vec<String> {
    records(&folder.join("plots/captions.csv"))
        .into_iter()
        .map(|row| row["figure"].clone())
        .collect()
}

#[test]
fn one_series_on_two_workers_gets_only_the_figures_that_it_supports() {
    let (dir, mut trial) = (gallery("one-series"), Trial::new(24));
    trial.noise = 0.06;
    trial.add("loop", Source::Measured, &[1, 2], |workers, moves| {
        [workers.powf(moves / 200.0), workers.powf(0.1), 1.02]
    });
    trial.save(&dir).save_timeline(&synthetic::timeline("loop", 2, 20)).unwrap();
    report(&dir);
    let expected = "speedup losses efficiency time position-spread node-ratio nodes nodes-per-second \
                    waiting lock-waiting load nodes-by-depth timeline-loop-w2";
    assert_eq!(figure_names(&dir).join(" "), expected);
    for name in figure_names(&dir) {
        let file = |format: &str| fs::read(dir.join(format!("plots/{name}.{format}"))).unwrap();
        assert!(file("png").starts_with(b"\x89PNG") && file("pdf").starts_with(b"%PDF"));
        assert!(file("svg").len() < 10_000, "{name}");
    }
    let point = records(&dir.join("plots/speedup.csv")).pop().unwrap();
    let row = summary_of(&dir, "loop", 2);
    assert_eq!([&point["y"], &point["low"]], [&row["speedup"], &row["speedup_low"]]);
    assert_says(
        &read(&dir, "report.html"),
        "resamples of the positions, in pairs, and the whole repeats",
    );
}

#[test]
fn twelve_series_up_to_4096_workers_say_which_are_simulated() {
    let (dir, mut trial) = (gallery("twelve-series"), Trial::new(6));
    trial.noise = 0.04;
    let workers: Vec<usize> = (0..=12).map(|power| 1 << power).collect();
    let names = "ybwc mpi-steal abdada pv-split lazy-smp mpi-split mpi-root loop-dynamic loop-static loop-coarse";
    for (rank, name) in (1..).map(f64::from).zip(names.split(' ')) {
        let losses = move |p: f64, moves: f64| {
            [p.powf(0.03 * rank), 1.0 + (p - 1.0) * rank * rank / (40.0 * moves), p.powf(0.02)]
        };
        trial.add(&format!("{name}-sim"), Source::Simulated, &workers, losses).repeats = 1;
        if rank % 5.0 == 1.0 {
            trial.add(name, Source::Measured, &workers[..5], move |p, moves| {
                losses(p * p.powf(0.2), moves)
            });
        }
    }
    trial.save(&dir).save_timeline(&synthetic::timeline("ybwc-sim", 4096, 12)).unwrap();
    plyscale_report::write(
        &[&dir],
        &Options { against: Some("abdada-sim".into()), ..Options::default() },
    )
    .unwrap();

    let speedup = read(&dir, "plots/speedup.svg");
    for words in [">ybwc (simulated)<", ">ybwc (measured)<", ">Measured and simulated", ">4,096<"] {
        assert_says(&speedup, words);
    }
    assert!(speedup.len() < 40_000, "{}", speedup.len());
    for name in figure_names(&dir) {
        assert_says(&read(&dir, &format!("plots/{name}.svg")).to_lowercase(), "simulat");
    }
    for name in ["cache-misses", "cache-misses-per-node", "cache-miss-kinds"] {
        assert_says(&read(&dir, &format!("plots/{name}.svg")), ">Modelled");
    }
    assert!(figure_names(&dir).contains(&"simulator-error".into()));
    let shares = records(&dir.join("plots/losses.csv"));
    let column =
        shares.iter().filter(|row| row["panel"] == "ybwc (simulated)" && row["x"] == "4,096");
    assert_near(&column.map(|row| row["y"].parse::<f64>().unwrap()).sum::<f64>().to_string(), 1.0);
}

#[test]
fn a_sweep_marks_each_positions_legal_moves() {
    let (dir, mut trial) = (gallery("sweep"), Trial::new(6));
    let workers: Vec<usize> = (1..=64).collect();
    let dealt = |workers: f64, moves: f64| [1.0, (moves / workers).ceil() * workers / moves, 1.0];
    trial.add("mpi-root-sim", Source::Simulated, &workers, dealt).repeats = 1;
    trial.save(&dir);
    fs::write(dir.join("figures.toml"), "series = []\nfigure.speedup.series = ['mpi-root']\nfigure.speedup-by-position.series = ['mpi-root']").unwrap();
    report(&dir);
    let points = records(&dir.join("plots/speedup-by-position.csv"));
    let of_p1 = |series: &'static str| {
        points
            .iter()
            .filter(move |p| p["panel"] == "p1: 27 moves" && p["series"].starts_with(series))
    };
    assert_eq!(of_p1("as many workers").next().unwrap()["x"], "27");
    let speedups: Vec<_> = of_p1("mpi-root").collect();
    assert_near(&speedups[25]["y"], 13.5);
    assert_near(&speedups[26]["y"], 27.0);
}

#[test]
fn series_that_differ_in_one_switch_make_an_ablation() {
    let (dir, mut trial) = (gallery("ablation"), Trial::new(30));
    (trial.noise, trial.problems) = (0.1, true);
    let switches = [
        ("futility", 1.4),
        ("null_move", 2.5),
        ("late_move_reductions", 6.0),
        ("check_extension", 0.8),
        ("razoring", 1.02),
    ];
    let options = |off: &[&str]| {
        switches.map(|(key, _)| (key.to_owned(), (!off.contains(&key)).to_string())).into()
    };
    trial.serial("serial", Source::Measured, 1.0).options = options(&[]);
    for (switch, nodes) in switches {
        trial.serial(&format!("no-{switch}"), Source::Measured, nodes).options = options(&[switch]);
    }
    trial.serial("three-off", Source::Measured, 9.0).options =
        options(&["futility", "null_move", "razoring"]);
    trial.save(&dir);
    report(&dir);
    assert_eq!(
        figure_names(&dir).join(" "),
        "ablation solved solved-by-time nodes-by-depth time-by-depth"
    );
    let points = records(&dir.join("plots/ablation.csv"));
    let nodes: Vec<_> = points.iter().filter(|point| point["series"] == "Nodes").collect();
    assert_eq!((nodes.len(), nodes[0]["x"].as_str()), (5, "late_move_reductions=false"));
    assert_near(&nodes[0]["y"], 6.0);
}

#[test]
fn a_time_limit_gives_figures_of_depth_and_positions_solved() {
    let (dir, mut trial) = (gallery("fixed-time"), Trial::new(30));
    trial.problems = true;
    trial.add("lazy-smp", Source::Measured, &[1, 2, 4, 8], |workers, _| {
        [1.5 / workers.powf(0.2), 1.0, 1.0]
    });
    for point in trial.manifest.series.iter_mut().flat_map(|series| &mut series.points) {
        point.limits = Limits { movetime_ms: Some(1000), ..Limits::default() };
    }
    trial.save_edited(&dir, |row| {
        Some(plyscale_results::Row { depth: Some(9 + row.workers.ilog2() as u8), ..row })
    });
    report(&dir);
    assert_eq!(
        figure_names(&dir).join(" "),
        "nodes nodes-per-second load depth solved solved-by-time nodes-by-depth"
    );
    assert_eq!(records(&dir.join("plots/depth.csv"))[3]["y"], "12");
}

#[test]
fn a_speedup_series_does_not_hide_what_serial_searches_solve_in_equal_time() {
    let (dir, mut trial) = (gallery("equal-time"), simple_trial());
    trial.problems = true;
    for name in ["one", "other"] {
        trial.serial(name, Source::Measured, 1.0).points[0].limits =
            Limits { movetime_ms: Some(1000), ..Limits::default() };
    }
    trial.save(&dir);
    report(&dir);
    let bars = records(&dir.join("plots/solved.csv"));
    assert_eq!(bars.iter().map(|bar| bar["series"].as_str()).collect::<Vec<_>>(), ["one", "other"]);
}

#[test]
fn counted_and_modelled_misses_are_labelled_on_one_plot() {
    let (dir, mut trial) = (gallery("cache"), simple_trial());
    trial.add("loop-sim", Source::Simulated, &[1, 4], |_, _| [1.0; 3]);
    trial.save_edited(&dir, |mut row| {
        if row.source == Source::Measured {
            (row.cache_misses, row.cache_source) = (Some(9000), Some(CacheSource::Hardware));
        }
        Some(row)
    });
    let settings = "series = []\nfigure.cache-misses.series = ['loop', 'loop-sim']";
    fs::write(dir.join("figures.toml"), settings).unwrap();
    report(&dir);
    let svg = read(&dir, "plots/cache-misses.svg");
    assert_says(&svg, ">loop (hardware counters)<");
    assert_says(&svg, ">loop (modelled in simulation)<");
    let row = summary_of(&dir, "loop", 4);
    assert_eq!([&row["cache_misses"], &row["cache_source"]], ["72000", "hardware"]);
}

#[test]
fn a_series_of_zeros_is_explained_only_where_the_axis_hides_it() {
    let (dir, mut trial) = (gallery("zeros"), Trial::new(4));
    trial.add("loop-sim", Source::Simulated, &[1, 4], |_, _| [1.0; 3]);
    trial.save_edited(&dir, |row| {
        let misses = if row.series == "loop-sim" { 1000u64.pow(row.workers as u32) } else { 0 };
        Some(Row { cache_misses: Some(misses), ..row })
    });
    let settings = "series = []\nfigure.cache-misses.series = ['serial-sim', 'loop-sim']\n\
        [figure.linear]\nplot = 'cache-misses'\nseries = ['serial-sim', 'loop-sim']\ny.scale = 'linear'";
    fs::write(dir.join("figures.toml"), settings).unwrap();
    report(&dir);
    let explained = ["cache-misses.svg", "cache-misses.csv", "linear.svg"]
        .map(|file| read(&dir, &format!("plots/{file}")).contains("0, not drawn"));
    assert_eq!(explained, [true, false, false]);
}

#[test]
fn the_subtitle_gives_a_baselines_time_only_if_it_is_every_curves() {
    let (dir, mut trial) = (gallery("baselines"), simple_trial());
    trial.add("loop-sim", Source::Simulated, &[1, 4], |_, _| [1.0; 3]);
    trial.save_edited(&dir, |row| {
        (row.series != "serial-sim" || row.position != "p0").then_some(row)
    });
    let settings = "series = []\nfigure.speedup.series = ['loop', 'loop-sim']\n\
        [figure.one]\nplot = 'speedup'\nseries = ['loop']";
    fs::write(dir.join("figures.toml"), settings).unwrap();
    report(&dir);
    assert_says(&read(&dir, "plots/one.svg"), "baseline 2.90 s");
    assert!(!read(&dir, "plots/speedup.svg").contains("baseline 2"));
}
