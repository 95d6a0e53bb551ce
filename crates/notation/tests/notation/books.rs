use plyscale_notation::{Book, BookError, Game};
use shakmaty::zobrist::Zobrist64;
use shakmaty::{EnPassantMode, Position, Square};

fn record(game: &Game, from: Square, to: Square, promotion: u16, weight: u16) -> Vec<u8> {
    let key = game.position().zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0;
    let packed = promotion << 12 | u16::from(from) << 6 | u16::from(to);
    [&key.to_be_bytes()[..], &packed.to_be_bytes(), &weight.to_be_bytes(), &[0; 4]].concat()
}

fn open(bytes: &[u8]) -> Result<Book, BookError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Book::open(&file)
}

#[test]
fn moves_come_legal_and_strongest_first() {
    let game = Game::from_fen("4k3/1P6/8/8/8/8/8/4K2R w K -").unwrap();
    let records = [
        record(&game, Square::B7, Square::B8, 1, 2),
        record(&game, Square::E1, Square::H1, 0, 9),
        record(&game, Square::H1, Square::H2, 0, 0),
        record(&game, Square::A1, Square::A2, 0, 5),
    ];
    let book = open(&records.concat()).unwrap();
    let moves: Vec<_> =
        book.moves(game.position()).into_iter().map(|m| (m.uci, m.weight)).collect();
    assert_eq!(moves, [("e1g1".into(), 9), ("b7b8n".into(), 2)]);
    assert_eq!(book.moves(Game::start().position()), []);

    let choose =
        |candidates: &[String], seed| book.choose(game.position(), candidates, seed).unwrap();
    assert_eq!(choose(&game.legal_moves(), 0), "e1g1");
    assert_eq!(choose(&["b7b8n".into(), "h1h2".into()], 0), "b7b8n");
    let promotions =
        (1..=1100).filter(|&seed| choose(&game.legal_moves(), seed) == "b7b8n").count();
    assert!((150..250).contains(&promotions), "{promotions}");
}

#[test]
fn damaged_files_are_refused() {
    for (bytes, cause) in
        [(&[][..], "empty"), (&[0; 17], "middle"), (&[[2; 16], [1; 16]].concat(), "order")]
    {
        assert!(open(bytes).err().unwrap().to_string().contains(cause));
    }
    assert!(matches!(Book::open("no/such.bin"), Err(BookError::Unreadable { .. })));
}

#[test]
fn arbitrary_records_give_only_legal_moves() {
    let game = Game::start();
    let key = &record(&game, Square::A1, Square::A1, 0, 0)[..8];
    let bytes: Vec<u8> =
        (0..=u16::MAX).flat_map(|packed| [key, &packed.to_be_bytes(), &[1; 6]].concat()).collect();
    let mut moves: Vec<String> =
        open(&bytes).unwrap().moves(game.position()).into_iter().map(|m| m.uci).collect();
    let mut legal = game.legal_moves();
    moves.sort();
    legal.sort();
    assert_eq!(moves, legal);
}
