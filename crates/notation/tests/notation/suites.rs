use plyscale_notation::{Entry, Suite, SuiteError, Verdict};

use crate::mangle;

const BOARD: &str = "4k3/1P6/8/8/8/8/6r1/4K1NR w K -";

fn read(text: &str) -> Suite {
    Suite::from_bytes("test.epd", text.as_bytes(), false).unwrap()
}

fn entry(operations: &str) -> Entry {
    let mut suite = read(&format!("{BOARD}{operations}"));
    assert_eq!((suite.entries.len(), &suite.warnings[..]), (1, &[][..]), "{operations}");
    suite.entries.remove(0)
}

fn meaning(suite: &Suite) -> Vec<(String, String, Vec<String>)> {
    suite.entries.iter().map(|e| (e.id.clone(), e.game.fen(), e.best_moves.clone())).collect()
}

#[test]
fn counters_are_kept_wherever_they_stand() {
    for form in
        [" 7 31", " 7 31 bm Nf3;", " 7 31;bm Nf3", "7 31; a draw", " - 7 31", " fmvn 31; hmvc 7;"]
    {
        assert_eq!(entry(form).game.fen(), format!("{BOARD} 7 31"), "{form}");
    }
}

#[test]
fn operations_are_read_however_they_are_punctuated() {
    for form in [
        " bm Nf3 b8=N; id \"a b\";",
        " - bm Nf3, b8N; - id \"a b\"",
        "; bm g1f3,b7b8n; id a b",
        " ; bm Ng1-f3 + ! b8 = N ?; id \"a b",
        "\tbm\tNf3!!\tb8N;\tc0 \"bm Rh8; id c\"; id \"a b\"; seen in 1999, id \"d\"",
        " bm Nf3 b8N id \"a b\";",
        " id \"a b; bm Nf3 b8N;",
        " bm Nf3 b8N; id a b; c0 \"earlier; bm Qd4;",
    ] {
        let entry = entry(form);
        assert_eq!(
            (entry.id.as_str(), entry.best_moves.join(" ").as_str()),
            ("a b", "g1f3 b7b8n"),
            "{form}"
        );
    }
}

#[test]
fn each_kind_of_task_is_judged_by_its_rule() {
    for (operations, best_move, mate, solved) in [
        ("", "g1f3", None, None),
        (" bm Nf3 Rh8", "h1h8", None, Some(true)),
        (" bm Nf3", "h1h8", None, Some(false)),
        (" am Nf3", "h1h8", None, Some(true)),
        (" am Nf3", "g1f3", None, Some(false)),
        (" am Nf3; bm Rh7", "h1h8", None, Some(false)),
        (" dm 3", "h1h8", Some(3), Some(true)),
        (" dm 3", "h1h8", Some(4), Some(false)),
        (" bm #2", "h1h8", None, Some(false)),
        (" bm #2", "h1h8", Some(-1), Some(false)),
        (" bm #-1", "h1h8", Some(-1), Some(true)),
        (" bm #-1", "h1h8", Some(1), Some(false)),
    ] {
        let verdict = entry(operations).judge(Some(best_move), mate);
        assert_eq!(verdict, Verdict { solved, points: None }, "{operations}");
    }
}

#[test]
fn points_come_from_either_layout_and_not_from_prose() {
    for form in [
        r#" c0 "b8=Q+=10, Nf3=4";"#,
        r#" c7 "b8=Q Nf3"; c8 "10 4";"#,
        r#" c8 "10 4"; c9 "b7b8q g1f3";"#,
    ] {
        let judge = |best_move| entry(form).judge(Some(best_move), None);
        assert_eq!(judge("b7b8q"), Verdict { solved: Some(true), points: Some(10) });
        assert_eq!(judge("g1f3"), Verdict { solved: Some(false), points: Some(4) });
        assert_eq!(judge("h1h2").points, Some(0));
    }
    assert!(entry(r#" c0 "depth=12";"#).points.is_empty());
    assert_eq!(read(&format!(r#"{BOARD} c0 "Qd4=10";"#)).warnings.len(), 1);
}

#[test]
fn perft_counts_are_read() {
    assert_eq!(Vec::from_iter(entry(" 0 1 ;D1 20 ;D3 8902").perft), [(1, 20), (3, 8902)]);
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let (first, second) = (format!("{BOARD} bm Nf3; id \"é\";"), format!("{BOARD} bm Rh8;"));
    let clean = format!("{first}\n{second}\n");
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect()
    };
    for bytes in [
        format!("\u{feff}{first}\r\n\r\n{second}\r\n\0").into_bytes(),
        format!("{first}\r{second}\r").into_bytes(),
        format!("{first}{second}").into_bytes(),
        format!(
            "Tests of 1/2/2003\nhttp://example.org/a/b\n# {BOARD}\n  {first}\0\n// more\n{second}"
        )
        .into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        let suite = Suite::from_bytes("saved.epd", &bytes, false).unwrap();
        assert_eq!(meaning(&suite), meaning(&read(&clean)));
        assert_eq!(suite.warnings, []);
    }
    let latin1 = Suite::from_bytes(
        "old.epd",
        &[clean.as_bytes(), b"# J\xf6rg\n# Ren\xe9\n"].concat(),
        false,
    )
    .unwrap();
    assert_eq!(meaning(&latin1), meaning(&read(&clean)));
    assert_eq!(latin1.warnings.iter().map(|note| note.line).collect::<Vec<_>>(), [3]);
}

#[test]
fn ids_are_distinct() {
    let ids = ["id a", "id a", "", "id a #2", "id #3"];
    let suite = read(&ids.map(|id| format!("{BOARD} {id}\n")).concat());
    let ids: Vec<&str> = suite.entries.iter().map(|entry| entry.id.as_str()).collect();
    assert_eq!(ids, ["a", "a #2 #2", "#3 #3", "a #2", "#3"]);
}

#[test]
fn every_bad_line_is_listed_or_skipped() {
    let bad = [
        ("4k3/8/8/8/8/8/4K3 w - -".into(), "eight ranks"),
        ("4k3/8/8/8/8/8/8/4X3 w - -".into(), "eight ranks"),
        ("4k3/8/8/8/8/8/8/4K3".into(), "side to move"),
        ("4k3/8/8/8/8/8/8/8 w - -".into(), "missing king"),
        ("1rk3r1/8/8/8/8/8/8/1RK3R1 w GBgb -".into(), "Chess960"),
        (format!("{BOARD} bm Qd4;"), "bm: Qd4 is illegal"),
        (format!("{BOARD} bm;"), "no move"),
        (format!("{BOARD} dm soon;"), "moves to mate"),
        (format!("{BOARD} ;D2 many"), "not a count"),
        (format!("12. {BOARD}"), "before the position"),
        (format!("{BOARD} c0 {}", "x".repeat(Suite::MAX_LINE_BYTES)), "longer than the limit"),
    ];
    let text = bad.iter().fold(BOARD.to_string(), |text, (line, _)| text + "\n" + line);
    let error = Suite::from_bytes("bad.epd", text.as_bytes(), false).unwrap_err().to_string();
    let suite = Suite::from_bytes("bad.epd", text.as_bytes(), true).unwrap();
    assert_eq!((suite.entries.len(), suite.skipped.len()), (1, bad.len()));
    for ((line, (_, cause)), note) in (2..).zip(&bad).zip(&suite.skipped) {
        assert!(note.cause.contains(cause), "{note}");
        assert!(error.contains(&format!("bad.epd:{line}: {}", note.cause)), "{error}");
    }
}

#[test]
fn empty_and_oversized_files_are_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(matches!(Suite::read(file.path(), true), Err(SuiteError::Empty(_))));
    file.as_file().set_len(Suite::MAX_FILE_BYTES as u64 + 1).unwrap();
    assert!(matches!(Suite::read(file.path(), true), Err(SuiteError::TooLarge(_))));
}

#[test]
fn builtin_suites_are_clean() {
    for name in ["opening", "middlegame", "endgame", "tactics"] {
        assert_eq!(Suite::read(format!("builtin:{name}"), false).unwrap().warnings, []);
    }
    assert!(
        Suite::read("builtin:ending", false).unwrap_err().to_string().contains("builtin:endgame")
    );
}

#[test]
fn a_mangled_record_is_read_or_reported_but_never_lost() {
    let record = format!(r#"{BOARD} 3 9 bm Nf3, b8=N+; am Rh8; id "é"; c0 "Nf3=10"; dm 4;D1 20"#);
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..20_000 {
        let bytes = mangle(&record, &mut random);
        let is_commented_out = bytes.iter().take(16).any(|byte| b"#;".contains(byte));
        match Suite::from_bytes("mangled.epd", &bytes, false) {
            Ok(suite) => {
                for entry in suite.entries {
                    let mut moves = entry
                        .best_moves
                        .iter()
                        .chain(&entry.avoid_moves)
                        .chain(entry.points.keys());
                    assert!(moves.all(|uci| entry.game.legal_moves().contains(uci)));
                }
            }
            Err(SuiteError::BadLines(_)) => {}
            Err(error) => {
                assert!(is_commented_out, "{error}: {:?}", String::from_utf8_lossy(&bytes))
            }
        }
    }
}
