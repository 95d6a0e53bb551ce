use plyscale_results::Row;
use tempfile::tempdir;

use super::*;

#[test]
fn a_change_is_told_from_noise() {
    let dir = tempdir().unwrap();
    let [before, after] = ["before", "after"].map(|name| dir.path().join(name));
    let mut trial = simple_trial();
    trial.noise = 0.03;
    trial.save(&before);
    trial.manifest.seed = 5;
    trial.manifest.first.build.id = "b2".into();
    trial.add("new", Source::Measured, &[2], |_, _| [1.0; 3]);
    trial.save_edited(&after, |row| match row.workers {
        4 => Some(Row { seconds: row.seconds.map(|seconds| 0.8 * seconds), ..row }),
        _ => Some(row),
    });
    let text = plyscale_report::compare(&before, &after).unwrap().table;
    let lines: Vec<&str> = text.lines().filter(|line| line.contains("measured")).collect();
    assert_says(lines[0], "within the noise");
    assert_says(lines[2], "faster");
    for words in ["1 faster, 0 slower, 2 within", "binary:  → b2", "after: new."] {
        assert_says(&text, words);
    }
}

#[test]
fn folders_with_no_position_in_common_are_refused() {
    let dir = tempdir().unwrap();
    let [before, after] = ["before", "after"].map(|name| dir.path().join(name));
    let mut trial = simple_trial();
    trial.save(&before);
    // The same ids, on other boards.
    trial.manifest.positions.iter_mut().for_each(|position| position.fen += " b");
    trial.save(&after);
    assert_says(&plyscale_report::compare(&before, &after).unwrap_err().to_string(), "in common");
}

#[test]
fn a_series_keeps_its_counterpart_and_a_change_of_profile_is_named() {
    let dir = tempdir().unwrap();
    let [before, after] = ["before", "after"].map(|name| dir.path().join(name));
    let mut trial = Trial::new(6);
    trial.add("gone-sim", Source::Simulated, &[2], |_, _| [3.0; 3]).variant = "loop".into();
    trial.add("loop-sim", Source::Simulated, &[2], |_, _| [1.0; 3]);
    trial.save(&before);
    let mut trial = Trial::new(6);
    let series = trial.add("loop-sim", Source::Simulated, &[2], |_, _| [1.0; 3]);
    series.profile.as_mut().unwrap().name = "laptop".into();
    trial.save(&after);
    let text = plyscale_report::compare(&before, &after).unwrap().table;
    for words in ["0 faster, 0 slower", "before: gone-sim.", "has another profile, laptop."] {
        assert_says(&text, words);
    }
}

#[test]
fn matches_are_neither_compared_nor_set_against_a_series() {
    let (dir, mut trial) = (tempdir().unwrap(), simple_trial());
    trial.manifest.series[1].contest = Some(Box::default());
    trial.save(dir.path());
    let against = Options { against: Some("loop".into()), ..Options::default() };
    let refusals = [
        plyscale_report::compare(dir.path(), dir.path()).unwrap_err(),
        plyscale_report::write(&[dir.path()], &against).unwrap_err(),
    ];
    refusals.iter().for_each(|refusal| assert_says(&refusal.to_string(), "holds matches"));
}
