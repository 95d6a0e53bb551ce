use std::fs;

use plyscale_notation::{Game, Suite, Tablebases};
use plyscale_search::{Tablebase, Wdl};

use crate::scratch_file;
use crate::support::data;

fn tables() -> Option<Tablebases> {
    Some(Tablebases::open(data("syzygy")?).unwrap())
}

fn outcome(tables: &Tablebases, fen: &str) -> Option<Wdl> {
    let game = Game::from_fen(fen).unwrap();
    Some(tables.advise(&game, &game.legal_moves()).unwrap()?.outcome)
}

#[test]
fn published_values_match_at_the_root_and_in_the_tree() {
    let (Some(tables), Some(path)) = (tables(), data("suites/syzygy-endgame.epd")) else { return };
    let text = fs::read_to_string(&path).unwrap();
    let entries = Suite::read(path, false).unwrap().entries;
    for (entry, line) in entries.iter().zip(text.lines()) {
        // 2 is a win, and 1 a win that the fifty-move rule spoils.
        let wdl: i32 =
            line.split("; ").find_map(|op| op.strip_prefix("wdl ")?.parse().ok()).unwrap();
        let expected = [Wdl::Loss, Wdl::Draw, Wdl::Win][(wdl / 2 + 1) as usize];
        assert_eq!(tables.probe(&entry.game.boards()[0]), Some(expected), "{line}");
        let has_moves = !entry.game.legal_moves().is_empty();
        assert_eq!(outcome(&tables, &entry.game.fen()), has_moves.then_some(expected), "{line}");
    }
    assert_eq!(entries.len(), 200);
}

#[test]
fn following_the_advice_mates_with_bishop_and_knight() {
    let Some(tables) = tables() else { return };
    let mut game = Game::from_fen("8/8/8/4k3/8/8/8/KBN5 w - -").unwrap();
    while game.ending().is_none() {
        let advice = tables.advise(&game, &game.legal_moves()).unwrap().unwrap();
        game.play(&advice.moves[0]).unwrap();
    }
    assert_eq!(game.ending().unwrap().result(), "1-0");
}

#[test]
fn the_clock_castling_rights_and_en_passant_all_count() {
    let Some(tables) = tables() else { return };
    assert_eq!(outcome(&tables, "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"), Some(Wdl::Win));
    assert_eq!(outcome(&tables, "4k3/8/8/8/8/8/8/R3K3 w - - 95 90"), Some(Wdl::Draw));
    assert_eq!(outcome(&tables, "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1"), None);
    let probe = |fen| tables.probe(&Game::from_fen(fen).unwrap().boards()[0]);
    assert_eq!(probe("4k3/8/8/8/8/8/8/R3K3 w Q - 0 1"), None);
    assert_eq!(probe("7k/8/8/Pp6/8/8/8/7K w - b6"), Some(Wdl::Win));
    assert_eq!(probe("8/8/8/8/4pP2/8/k7/4K3 b - f3"), Some(Wdl::Draw));
}

#[test]
fn missing_and_damaged_tables_are_named() {
    let refusal = |name, bytes: &[u8]| {
        let (folder, _) = scratch_file(name, bytes);
        Tablebases::open(folder.path()).err().unwrap().to_string()
    };
    assert!(refusal("notes.txt", b"").contains("holds no Syzygy tables"));
    assert!(
        refusal("KQvK.rtbw", &[0; 100]).contains("KQvK.rtbw is damaged (unexpected file size)")
    );
    assert!(refusal("KQvK.rtbz", &[0; 80]).contains("KQvK.rtbz is damaged (wrong header)"));
    assert!(
        Tablebases::open("no/such/folder").err().unwrap().to_string().contains("no/such/folder")
    );

    let only_a_header = [&[0x71, 0xe8, 0x23, 0x5d][..], &[0xff; 76]].concat();
    let (folder, path) = scratch_file("KQvK.rtbw", only_a_header);
    let tables = Tablebases::open(folder.path()).unwrap();
    assert_eq!(
        tables.probe(&Game::from_fen("k7/8/8/8/8/8/8/5KQ1 b - -").unwrap().boards()[0]),
        None
    );
    assert!(tables.check().unwrap_err().to_string().contains(path.to_str().unwrap()));
}
