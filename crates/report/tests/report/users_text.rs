use plyscale_report::plot::{Axis, Figure, Look, Mark, Panel, Pen, Point, Scale, Unit};
use svg2pdf::usvg::roxmltree::Document;
use tempfile::tempdir;

use super::*;

#[test]
fn names_stay_text_in_every_file() {
    let name = "=1+1 </text><script>alert(1)</script> & \"../x\" \u{1b}[31m 棋";
    let (dir, mut trial) = (tempdir().unwrap(), Trial::new(2));
    trial.manifest.name = name.into();
    trial.manifest.description = name.into();
    trial.manifest.positions[0].id = name.into();
    trial.add(name, Source::Measured, &[2], |_, moves| [1.0, moves / 19.0, 1.0]);
    trial.save(dir.path()).save_timeline(&synthetic::timeline(name, 2, 3)).unwrap();
    let report = report(dir.path());

    assert!(!report.table.contains('\u{1b}'));
    let page = read(dir.path(), "report.html");
    assert!(!page.contains("<script"));
    assert_says(&page, "&lt;script&gt;");
    let files: Vec<_> =
        fs::read_dir(dir.path().join("plots")).unwrap().map(|f| f.unwrap().path()).collect();
    assert!(files.iter().any(|file| file.to_str().unwrap().contains("plots/timeline-_1_1_")));
    for file in files.iter().chain([&dir.path().join("summary.csv")]) {
        match file.extension().unwrap().to_str().unwrap() {
            "svg" => {
                let svg = fs::read_to_string(file).unwrap();
                assert!(
                    !Document::parse(&svg)
                        .unwrap()
                        .descendants()
                        .any(|node| node.has_tag_name("script"))
                );
            }
            "csv" => assert!(
                records(file).iter().flat_map(Record::values).all(|cell| !cell.starts_with('='))
            ),
            _ => {}
        }
    }
}

#[test]
fn any_numbers_give_a_well_formed_drawing() {
    let mut rng = fastrand::Rng::with_seed(3);
    let odd =
        [0.0, -1.0, 1.0, 1e-300, 1e300, -1e300, f64::NAN, f64::INFINITY, 0.1 + 0.2, 0.3, 4096.0];
    for _ in 0..200 {
        let mut number = || odd[rng.usize(..odd.len())];
        let points = (0..3).map(|_| Point {
            interval: Some((number(), number())),
            ..Point::new(number(), number())
        });
        let mark = Mark::new("a", "measured", Look::Curve(Pen::series(1, true)), points.collect());
        let mut axis = || {
            let scale = rng.choice([Scale::Linear, Scale::Log2, Scale::Log10]).unwrap();
            Axis::new(
                "",
                scale,
                rng.choice([Unit::Whole, Unit::Count, Unit::Seconds, Unit::Share]).unwrap(),
            )
        };
        let svg = Figure::new("", "", vec![Panel::new(axis(), axis(), vec![mark])]).svg().unwrap();
        assert!(Document::parse(&svg).is_ok() && svg.len() < 50_000, "{svg:.2000}");
    }
}
