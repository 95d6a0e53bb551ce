//! Reading the main line of each game in a PGN file. A word that is not understood is an error,
//! since passing over it would give another game than the one meant.

use crate::{Game, LineNote};

const RESULTS: [&str; 6] = ["1-0", "0-1", "1/2-1/2", "1/2", "½-½", "*"];
const QUOTED_CHARACTERS: usize = 40;

/// One game of a file.
#[derive(Clone, Debug)]
pub struct PgnGame {
    /// Where it starts, counting from 1.
    pub line: usize,
    pub game: Game,
}

/// Reads the contents of a PGN file, which messages will call `file`, keeping the first `most_plies`
/// of each game. Also returns warnings.
pub fn read_pgn(
    file: &str,
    bytes: &[u8],
    most_plies: usize,
) -> Result<(Vec<PgnGame>, Vec<LineNote>), LineNote> {
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    let note = |line, cause| LineNote { file: file.into(), line, cause };
    let mut reader = Reader { most_plies, ..Reader::default() };
    let (mut rest, mut line) = (text.as_str(), 1);
    while !rest.is_empty() {
        let (token, after) =
            rest.split_at(token_length(rest).map_err(|cause| note(line, cause.into()))?);
        reader.take(token, line).map_err(|cause| note(line, cause))?;
        (rest, line) = (after, line + token.matches('\n').count());
    }
    reader.end_game().map_err(|cause| note(line, cause))?;
    Ok((reader.games, reader.warnings.into_iter().map(|(line, cause)| note(line, cause)).collect()))
}

/// A byte order mark stands in mid-file where two files were joined.
fn is_space(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '\u{feff}'
}

/// The length of the tag, comment, bracket, space or word that `text` starts with.
fn token_length(text: &str) -> Result<usize, &'static str> {
    let first = text.chars().next().unwrap_or(' ');
    match first {
        '{' => text.find('}').map(|at| at + 1).ok_or("this comment has no closing }"),
        ';' | '%' => Ok(text.find('\n').unwrap_or(text.len())),
        // A value may hold brackets, and in careless files quotes.
        '[' => {
            let marks = text.match_indices([']', '\n']);
            let closers = marks.take_while(|&(_, mark)| mark == "]").map(|(at, _)| at);
            let end = closers.clone().find(|&at| text[..at].trim_end().ends_with('"'));
            end.or_else(|| closers.last()).map(|at| at + 1).ok_or("this tag has no closing ]")
        }
        _ if is_space(first) || "()*".contains(first) => Ok(first.len_utf8()),
        _ => {
            let ends_word = |&(_, c): &(usize, char)| is_space(c) || "{;[()*$".contains(c);
            Ok(text.char_indices().skip(1).find(ends_word).map_or(text.len(), |(at, _)| at))
        }
    }
}

#[derive(Default)]
struct Reader {
    most_plies: usize,
    games: Vec<PgnGame>,
    warnings: Vec<(usize, String)>,
    current: Option<PgnGame>,
    plies: usize,
    has_fen: bool,
    /// The line of each variation that is open.
    variations: Vec<usize>,
}

impl Reader {
    fn take(&mut self, token: &str, line: usize) -> Result<(), String> {
        match token.chars().next().unwrap_or(' ') {
            first if is_space(first) || "{;%$".contains(first) => {}
            '[' => self.tag(&token[1..token.len() - 1], line)?,
            '(' => self.variations.push(line),
            ')' => drop(self.variations.pop().ok_or("this ) closes no variation")?),
            _ if !self.variations.is_empty() => {}
            _ if RESULTS.contains(&token) => self.end_game()?,
            _ => self.word(token, line)?,
        }
        Ok(())
    }

    fn tag(&mut self, inside: &str, line: usize) -> Result<(), String> {
        let (name, value) = inside.trim().split_once(['"', ' ']).unwrap_or_default();
        let (name, value) = (name.to_lowercase(), value.trim().trim_matches('"'));
        // A book of positions may have nothing but tags.
        if self.plies > 0 || (self.has_fen && name == "fen") {
            self.end_game()?;
        }
        let current = self.current.get_or_insert_with(|| PgnGame { line, game: Game::start() });
        match name.as_str() {
            "fen" => {
                let (game, repairs) =
                    Game::from_fen_with_repairs(value).map_err(|cause| cause.to_string())?;
                (current.game, self.has_fen) = (game, true);
                self.warnings.extend(repairs.iter().map(|repair| (line, repair.to_string())));
            }
            "variant"
                if !["", "standard", "chess", "normal", "from position"]
                    .contains(&&*value.to_lowercase()) =>
            {
                return Err(format!("only standard chess is played, not {:?}", shortened(value)));
            }
            _ => {}
        }
        Ok(())
    }

    /// A move, a move number, both, or an opinion such as `!?` or `+-`.
    fn word(&mut self, word: &str, line: usize) -> Result<(), String> {
        let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let text = if after_digits.starts_with('-') {
            word
        } else {
            after_digits.trim_start_matches(['.', '…'])
        };
        // Without results, only the number 1 shows where the next game starts.
        if self.plies > 1 && word.starts_with("1.") && !word.starts_with("1..") {
            self.end_game()?;
        }
        if text != "--" && !text.contains(char::is_alphanumeric) || text == "e.p." {
            return Ok(());
        }
        let current = self.current.get_or_insert_with(|| PgnGame { line, game: Game::start() });
        self.plies += 1;
        if self.plies > self.most_plies {
            return Ok(());
        }
        current.game.play(&shortened(text)).map_err(|cause| cause.to_string())
    }

    fn end_game(&mut self) -> Result<(), String> {
        if let Some(line) = self.variations.first() {
            return Err(format!("the variation on line {line} has no closing )"));
        }
        self.games.extend(self.current.take());
        (self.plies, self.has_fen) = (0, false);
        Ok(())
    }
}

fn shortened(text: &str) -> String {
    text.chars().take(QUOTED_CHARACTERS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = "[Event \"a [b] \\\"c\\\"\"]\n[Result \"*\"]\n\n\
        1.e4 {a (\n\ncomment} e5 $1 2. Nf3!? (2. f4 {)} (2. d4) exf4) 2... Nc6 +- ; rest 1-0\n\
        3. Bc4 Bc5 4. 0-0 1/2-1/2\n\
        [FEN \"k7/8/1K6/8/8/8/8/7R b - - 0 9\"]\n\n9...Kb8*\n1. d4 d5\n1. c4";

    fn lines_of(bytes: &[u8], most_plies: usize) -> Vec<(usize, String)> {
        let games = read_pgn("f", bytes, most_plies).unwrap().0;
        games.iter().map(|read| (read.line, read.game.uci_moves().join(" "))).collect()
    }

    #[test]
    fn keeps_main_lines_only() {
        let expected = [
            (1, "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1"),
            (8, "a8b8"),
            (11, "d2d4 d7d5"),
            (12, "c2c4"),
        ];
        assert_eq!(
            lines_of(SAMPLE.as_bytes(), 99),
            expected.map(|(line, moves)| (line, moves.into()))
        );
        assert_eq!(lines_of(SAMPLE.as_bytes(), 2)[0].1, "e2e4 e7e5");
    }

    #[test]
    fn positions_with_no_moves_and_no_results_are_all_kept() {
        let book = "[FEN \"k7/8/1K6/8/8/8/8/7R b - -\"]\n\n[FEN \"k7/8/1K6/8/8/8/8/6R1 b - -\"]\n";
        assert_eq!(lines_of(book.as_bytes(), 99), [(1, String::new()), (3, String::new())]);
    }

    #[test]
    fn the_way_a_file_was_saved_changes_nothing() {
        let marked = format!("\u{feff}{SAMPLE}");
        let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [marked.into_bytes(), wide, SAMPLE.replace('\n', "\r\n").into_bytes()] {
            assert_eq!(lines_of(&bytes, 99), lines_of(SAMPLE.as_bytes(), 99));
        }
    }

    #[test]
    fn faults_name_their_line() {
        for (text, expected) in [
            ("1. e4\ne4 *", "f:2: e4 is illegal"),
            ("1. e4 e5\n\n2. Sf3 *", "f:3: \"Sf3\" is not a move"),
            ("1. e4 -- 2. d4 *", "f:1: \"--\" is not a move"),
            ("\n1. e4 {open\n\n", "f:2: this comment"),
            ("1. e4 (1. d4\n*\n[Event \"\"]", "f:3: the variation on line 1"),
            ("[Variant \"Atomic\"]", "f:1: only standard"),
        ] {
            let fault = read_pgn("f", text.as_bytes(), 99).unwrap_err().to_string();
            assert!(fault.starts_with(expected), "{fault}");
        }
    }

    #[test]
    fn what_is_read_from_a_mangled_file_survives_being_written() {
        let (mut random, mut survivors) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..3_000 {
            let mut bytes = SAMPLE.as_bytes().to_vec();
            for _ in 0..3 {
                let at = random.usize(..bytes.len());
                bytes[at] =
                    if random.bool() { random.u8(..) } else { bytes[random.usize(..bytes.len())] };
            }
            for PgnGame { game, .. } in read_pgn("f", &bytes, 99).unwrap_or_default().0 {
                let comments = ["}{\n".to_owned()];
                let written = game.commented_pgn(&[("White", "[x")], &comments, Some("} e4"), "*");
                assert_eq!(
                    read_pgn("f", written.as_bytes(), 99).unwrap().0[0].game.fen(),
                    game.fen()
                );
                survivors += 1;
            }
        }
        assert!(survivors > 100);
    }
}
