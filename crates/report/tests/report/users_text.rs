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
