mod books;
mod games;
mod suites;

/// Damages some text in a few places, with bytes that mean something to our readers.
fn mangle(text: &str, random: &mut fastrand::Rng) -> Vec<u8> {
    const ALPHABET: &[u8] = b"KQRBNPkqrbnp/18 09-;\"#=+xwah\t\r\n\0\xff\xc3~[]";
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.usize(1..4) {
        let (at, byte) = (random.usize(..bytes.len()), ALPHABET[random.usize(..ALPHABET.len())]);
        match random.u8(..3) {
            0 => bytes[at] = byte,
            1 if bytes.len() > 1 => drop(bytes.remove(at)),
            _ => bytes.insert(at, byte),
        }
    }
    bytes
}
