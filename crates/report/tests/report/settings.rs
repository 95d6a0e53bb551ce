use tempfile::tempdir;

use super::*;

#[test]
fn figures_toml_sets_series_labels_axes_and_size() {
    let (dir, mut trial) = (tempdir().unwrap(), simple_trial());
    trial.add("other", Source::Measured, &[2], |_, _| [1.0; 3]);
    trial.manifest.series[1].label = "a loop".into();
    trial.save(dir.path());
    // As Notepad saves it.
    let settings = "\u{feff}series = []\r\n[labels]\r\nloop = 'OpenMP style'\r\n\
        [figure.paper]\r\nplot = 'speedup'\r\nseries = ['a loop']\r\ntitle = ''\r\nsize = [3.5, 2.5]\r\n\
        y = { label = 'Gain', range = [0, 50] }\r\n[figure.cache-misses]\r\n";
    fs::write(dir.path().join("figures.toml"), settings).unwrap();
    assert_says(&report(dir.path()).warnings[0], "the rows give no figure `cache-misses`");
    let svg = read(dir.path(), "plots/paper.svg");
    for words in
        ["width=\"252pt\" height=\"180pt\"", ">OpenMP style<", ">Gain<", ">40<", ">Measured"]
    {
        assert_says(&svg, words);
    }
    assert!(!svg.contains("other"));

    fs::write(dir.path().join("plots/mine.svg"), "kept").unwrap();
    quick_report(dir.path());
    assert!(!dir.path().join("plots/paper.png").exists());
    assert_eq!(read(dir.path(), "plots/mine.svg"), "kept");
}

#[test]
fn mistakes_are_refused_with_their_place() {
    let dir = tempdir().unwrap();
    simple_trial().save(dir.path());
    let cases = [
        ("\n[figure.speedup]\ntitel = 'x'", "figures.toml: line 3: unknown field `titel`"),
        ("[figure.speedups]", "no plot is named `speedups`; there are: speedup,"),
        ("series = ['lop']", "no series is named `lop`"),
        ("size = [640, 480]", "in inches"),
        ("[figure.speedup]\nx = { scale = 'log', range = [0, 4] }", "starts above 0"),
        ("[figure.speedup]\ny = { range = [nan, 4] }", "low below high"),
        ("[figure.'../up']\nplot = 'speedup'", "small letters, digits and hyphens"),
    ];
    for (settings, words) in cases {
        fs::write(dir.path().join("figures.toml"), settings).unwrap();
        let error = plyscale_report::write(&[dir.path()], &Options::default()).unwrap_err();
        assert!(matches!(error, plyscale_report::Error::Input(_)));
        assert_says(&error.to_string(), words);
    }
    assert!(!dir.path().join("summary.csv").exists());
}
