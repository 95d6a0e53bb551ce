//! Splitting one line of a suite into positions and their operations.

use super::operations::{Operation, apply};
use super::{Entry, Suite};
use crate::Game;

/// The entries on a line: none for a comment or a title, and several where a line break was lost.
pub(super) fn read(
    text: &str,
    line: usize,
    warnings: &mut Vec<String>,
) -> Result<Vec<Entry>, String> {
    if text.len() > Suite::MAX_LINE_BYTES {
        return Err(format!(
            "the line is longer than the limit of {} bytes",
            Suite::MAX_LINE_BYTES
        ));
    }
    // A byte order mark stands in mid-file where two files were joined.
    let mut rest =
        text.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
    if is_comment(rest) {
        return Ok(Vec::new());
    }
    if !starts_with_position(rest) {
        if rest.split(|c: char| c.is_whitespace() || "\",".contains(c)).any(is_board) {
            return Err("text stands before the position; start the line with the FEN, or with # for a comment".into());
        }
        return Ok(Vec::new());
    }
    let mut entries = Vec::with_capacity(1);
    while !rest.is_empty() {
        let mut fields = take_fields(&mut rest)?;
        let mut operations = Vec::new();
        while !rest.is_empty() && (operations.is_empty() || !starts_with_full_board(rest)) {
            operations.push(take_operation(&mut rest));
        }
        for operation in &operations {
            match operation.code {
                "hmvc" => fields[4] = operation.operand,
                "fmvn" => fields[5] = operation.operand,
                _ => {}
            }
        }
        let (game, repairs) =
            Game::from_fen_with_repairs(&fields.join(" ")).map_err(|e| e.to_string())?;
        warnings.extend(repairs.iter().map(ToString::to_string));
        let mut entry = Entry { line, game, ..Entry::default() };
        apply(&operations, &mut entry, warnings)?;
        entries.push(entry);
    }
    Ok(entries)
}

fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '%', ';']) || text.starts_with("//")
}

/// Loose on purpose: a damaged position must be reported, not passed over as a title.
fn starts_with_position(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let first = words.next().unwrap_or_default();
    is_board(first) || first.contains('/') && matches!(words.next(), Some("w" | "b"))
}

fn starts_with_full_board(text: &str) -> bool {
    let word = first_word(text);
    is_board(word) && slashes(word) == 7
}

/// Dates and web addresses have slashes too, but few of them or among other letters.
fn is_board(word: &str) -> bool {
    let strangers = word.bytes().filter(|byte| !b"pnbrqkPNBRQK12345678/".contains(byte)).count();
    slashes(word) >= 3 && strangers * 4 <= word.len()
}

fn slashes(word: &str) -> usize {
    word.bytes().filter(|&byte| byte == b'/').count()
}

fn first_word(text: &str) -> &str {
    &text[..text.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(text.len())]
}

/// Removes and returns the next word, if `accept` likes it.
fn take_word<'a>(rest: &mut &'a str, accept: impl Fn(&str) -> bool) -> Option<&'a str> {
    let word = first_word(rest);
    (!word.is_empty() && accept(word)).then(|| {
        *rest = rest[word.len()..].trim_start();
        word
    })
}

/// The six fields of a FEN, with defaults for the counters.
fn take_fields<'a>(rest: &mut &'a str) -> Result<[&'a str; 6], String> {
    let mut fields = ["", "", "", "-", "0", "1"];
    for (field, name) in fields.iter_mut().zip(["board", "side to move", "castling rights"]) {
        *field = take_word(rest, |_| true).ok_or(format!("the position ends before its {name}"))?;
    }
    if let Some(after) = rest.strip_prefix('-') {
        // The clock may be glued to this dash, and spare dashes may follow it.
        *rest = after.trim_start();
        while take_word(rest, |word| word == "-").is_some() {}
    } else if let Some(square) = take_word(rest, |word| !matches!(word, "bm" | "am" | "dm" | "id"))
    {
        fields[3] = square;
    }
    for counter in &mut fields[4..] {
        let is_number =
            |word: &str| word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        *counter = take_word(rest, is_number).unwrap_or(counter);
    }
    Ok(fields)
}

/// Removes one operation, up to a semicolon outside quotes or to the end of the line.
fn take_operation<'a>(rest: &mut &'a str) -> Operation<'a> {
    while take_word(rest, |word| word == "-").is_some() {}
    let code = take_word(rest, |_| true).unwrap_or_default();
    let quoted = rest.strip_prefix(['"', '“']);
    let (operand, after) = match quoted.map(|inside| inside.split_once(['"', '”']).ok_or(inside))
    {
        Some(Ok(closed)) => closed,
        // An unclosed comment may well hold semicolons; an unclosed id hardly does.
        Some(Err(unclosed)) if code == "id" => unclosed.split_once(';').unwrap_or((unclosed, "")),
        Some(Err(unclosed)) => (unclosed.trim_end_matches(';'), ""),
        None => {
            let (operand, after) = rest.split_once(';').unwrap_or((rest, ""));
            // A lost semicolon would otherwise turn the id into a move.
            operand.find(" id \"").map_or((operand, after), |at| rest.split_at(at))
        }
    };
    *rest = after.trim_start_matches(|c: char| c.is_whitespace() || c == ';');
    Operation { code, operand: operand.trim() }
}
