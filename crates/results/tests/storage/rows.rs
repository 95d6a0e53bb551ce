use std::fs;

use plyscale_results::{Error, Folder, Manifest, Row, Status};
use tempfile::TempDir;

fn scratch() -> (TempDir, Folder) {
    let dir = tempfile::tempdir().unwrap();
    let folder = Folder::create(dir.path(), Manifest::default()).unwrap();
    (dir, folder)
}

fn rows_of(folder: &Folder) -> Result<Vec<Row>, Error> {
    let mut rows = Vec::new();
    folder.for_each_row(|row| rows.push(row)).map(|()| rows)
}

fn row(position: &str, status: Status, nodes: u64) -> Row {
    let iteration_scores = vec![-20, 35];
    Row {
        position: position.into(),
        status,
        nodes: Some(nodes),
        seconds: Some(0.1),
        iteration_scores,
        ..Row::default()
    }
}

#[test]
fn text_comes_back_as_it_went_in_and_is_never_a_formula() {
    let (_dir, folder) = scratch();
    let ids = ["=cmd()", "'quoted'", "'=both", " @spaced", "-1", "a,\"b\"", "échec"];
    let rows = ids.map(|id| row(id, Status::Ok, 1));
    let mut writer = folder.append().unwrap();
    rows.iter().for_each(|row| writer.write(row).unwrap());
    assert_eq!(rows_of(&folder).unwrap(), rows);
    let mut cells = csv::Reader::from_path(folder.path().join("runs.csv")).unwrap();
    for record in cells.records() {
        assert!(
            record.unwrap().iter().all(|cell| !cell.trim_start().starts_with(['=', '@', '-', '+']))
        );
    }
}

#[test]
fn a_file_cut_at_any_byte_gives_only_whole_rows_and_takes_more() {
    let (_dir, folder) = scratch();
    let (path, rows) = (
        folder.path().join("runs.csv"),
        [row("a", Status::Ok, 1234), row("é,b", Status::Ok, 5678)],
    );
    let mut writer = folder.append().unwrap();
    rows.iter().for_each(|row| writer.write(row).unwrap());
    let bytes = fs::read(&path).unwrap();
    for length in 0..bytes.len() {
        fs::write(&path, &bytes[..length]).unwrap();
        // A row that lacks only its newline is whole.
        let whole =
            bytes[..=length].iter().filter(|&&byte| byte == b'\n').count().saturating_sub(1);
        assert_eq!(rows_of(&folder).unwrap(), rows[..whole], "cut at {length}");
        if length % 16 == 0 {
            let mut writer = folder.append().unwrap();
            rows[whole..].iter().for_each(|row| writer.write(row).unwrap());
            assert_eq!(fs::read(&path).unwrap(), bytes);
        }
    }
}

#[test]
fn damage_is_reported_with_its_line_and_never_panics() {
    let (_dir, folder) = scratch();
    let path = folder.path().join("runs.csv");
    folder.append().unwrap().write(&row("a", Status::Ok, 1234)).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, text.replace("1234", "12x4")).unwrap();
    let message = rows_of(&folder).unwrap_err().to_string();
    assert!(message.contains("runs.csv: line 2: column `nodes`"), "{message}");

    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut bytes = text.clone().into_bytes();
        bytes[random.usize(..text.len())] = random.choice(*b",\"\n\r' 9\xff").unwrap();
        fs::write(&path, bytes).unwrap();
        assert!(matches!(rows_of(&folder).as_deref(), Ok([] | [_]) | Err(Error::Damaged { .. })));
    }
}

#[test]
fn attempts_in_the_inbox_count_once_and_a_finished_row_wins() {
    let (_dir, folder) = scratch();
    let mut runs = folder.append().unwrap();
    runs.write(&row("a", Status::Ok, 1)).unwrap();
    runs.write(&row("b", Status::Failed, 2)).unwrap();
    let mut cut_short = folder.inbox_writer("", 0, 0).unwrap();
    let mut finished = folder.inbox_writer("", 0, 0).unwrap();
    for row in [
        row("a", Status::Ok, 3),
        row("b", Status::Ok, 4),
        row("c", Status::Timeout, 5),
        row("d", Status::Failed, 6),
    ] {
        cut_short.write(&row).unwrap();
    }
    for row in [row("b", Status::Ok, 4), row("c", Status::Ok, 7), row("d", Status::Failed, 6)] {
        finished.write(&row).unwrap();
    }
    finished.finish().unwrap();

    let before = rows_of(&folder).unwrap();
    let mut nodes: Vec<_> = before.iter().map(|row| row.nodes.unwrap()).collect();
    nodes.sort();
    assert_eq!(nodes, [1, 4, 6, 7]);
    assert!(!folder.is_tidy().unwrap());
    folder.append().unwrap();
    assert!(folder.is_tidy().unwrap());
    assert_eq!(rows_of(&folder).unwrap(), before);
}

#[test]
fn thousands_of_workers_are_stored_in_groups() {
    let mut row = Row { workers: 4096, seconds: Some(2.0), ..Row::default() };
    row.set_workers(&(0..4096).map(|worker| (2 * worker, 0.5)).collect::<Vec<_>>());
    assert_eq!((row.worker_nodes.len(), row.worker_nodes[0], row.worker_nodes[1]), (128, 31, 95));
    assert_eq!(
        (row.busiest_nodes, row.waiting_seconds, row.worker_busy[127]),
        (Some(8190), Some(2048.0), 750)
    );
}

#[test]
fn a_newer_format_is_refused() {
    let (dir, _) = scratch();
    fs::write(dir.path().join("manifest.json"), r#"{"format_version": 2, "series": "reshaped"}"#)
        .unwrap();
    assert!(matches!(Folder::open(dir.path()), Err(Error::NewerFormat { found: 2, .. })));
}
