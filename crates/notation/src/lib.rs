//! FEN, EPD, SAN, PGN, opening books and tablebases for plyscale.
