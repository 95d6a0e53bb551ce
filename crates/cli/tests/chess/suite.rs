use std::path::Path;

use serde_json::{Value, json};

use crate::scratch_file;
use crate::support::{data, plyscale, stderr_of_failing, stdout_of};

/// The records of a suite, and its warnings.
fn read(path: &Path, flags: &[&str]) -> (Vec<Value>, String) {
    let output = plyscale().args(["suite", "--json"]).args(flags).arg(path).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{stderr}");
    (serde_json::from_slice(&output.stdout).unwrap(), stderr)
}

#[test]
fn shows_every_task_as_json_and_as_a_table() {
    let line = r#"4k3/8/8/8/8/8/8/4K2R w K - bm 0-0; am Rh2; dm 9; c0 "Rh7=5"; id "<one>";"#;
    let (_folder, path) = scratch_file("one.epd", format!("A title\n{line}\n"));
    let expected = json!({
        "id": "<one>", "line": 2, "fen": "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "best_moves": ["e1g1"],
        "avoid_moves": ["h1h2"], "mate": 9, "points": {"h1h7": 5}, "perft": {},
    });
    assert_eq!(read(&path, &[]).0, [expected]);
    let table = stdout_of(plyscale().arg("suite").arg(&path));
    assert!(table.contains("best O-O; avoid Rh2; points Rh7=5; mate in 9"), "{table}");
}

#[test]
fn bad_lines_are_refused_unless_skipped() {
    let (_folder, path) =
        scratch_file("bad.epd", "k7/8/8/8/8/8/8/7K w - - bm Kh8\nk7/8/8/8/8/8/8/7K b - -\n");
    assert!(
        stderr_of_failing(plyscale().arg("suite").arg(&path), 2)
            .contains("bad.epd:1: bm: Kh8 is illegal")
    );
    let (records, warnings) = read(&path, &["--skip-bad"]);
    assert_eq!(records.len(), 1);
    assert!(warnings.contains("skipped") && warnings.contains("bad.epd:1:"), "{warnings}");
    assert!(
        stderr_of_failing(plyscale().args(["suite", "no-such.epd"]), 2).contains("no-such.epd")
    );
}

#[test]
fn published_suites_are_read_whole() {
    // File, positions, those with a task, and the lines that earn a warning.
    let files: [(&str, usize, usize, &[usize]); 20] = [
        ("suites/bratko-kopec", 24, 24, &[]),
        ("suites/wac", 300, 300, &[]),
        ("suites/sts", 1500, 1500, &[]),
        ("suites/kaufman", 25, 25, &[]),
        ("suites/lct2", 35, 35, &[20]),
        ("suites/eret", 111, 111, &[]),
        ("suites/zugzwang", 30, 30, &[]),
        ("suites/nullmove", 5, 5, &[]),
        ("suites/mates2000", 2000, 2000, &[]),
        ("suites/mate-dm", 20, 20, &[]),
        ("suites/perftsuite", 127, 0, &[]),
        ("suites/perft-sedlak", 32, 0, &[]),
        ("suites/syzygy-endgame", 200, 0, &[]),
        ("openings/noob_3moves-3000", 3000, 0, &[]),
        ("wild/whittington-mixed", 261, 252, &[]),
        ("wild/igel-eret", 111, 111, &[]),
        ("wild/floyd-hard", 34, 34, &[]),
        ("wild/sunfish-3fold", 4, 0, &[]),
        ("wild/carballo-my", 7, 7, &[]),
        ("wild/arasan18", 250, 250, &[96]),
    ];
    for (file, positions, tasks, warned) in files {
        let Some(path) = data(&format!("{file}.epd")) else { return };
        let (records, warnings) = read(&path, &[]);
        let has_task = |record: &&Value| {
            record["best_moves"] != json!([])
                || record["avoid_moves"] != json!([])
                || !record["mate"].is_null()
        };
        assert_eq!(
            (records.len(), records.iter().filter(has_task).count()),
            (positions, tasks),
            "{file}"
        );
        assert_eq!(warnings.lines().count(), warned.len(), "{warnings}");
        assert!(
            warned.iter().all(|line| warnings.contains(&format!(".epd:{line}:"))),
            "{warnings}"
        );
        assert!(
            records.iter().all(|record| (record["points"] != json!({})) == (file == "suites/sts")),
            "{file}"
        );
    }
}
