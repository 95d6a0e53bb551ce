//! What the operations of an EPD record mean.

use std::collections::BTreeMap;

use shakmaty::Chess;

use super::Entry;
use crate::{read_move, uci_text};

/// An opcode and its operand, without quotes. Free text looks like an unknown opcode.
pub(super) struct Operation<'a> {
    pub code: &'a str,
    pub operand: &'a str,
}

type Points = BTreeMap<String, u32>;

pub(super) fn apply(
    operations: &[Operation],
    entry: &mut Entry,
    warnings: &mut Vec<String>,
) -> Result<(), String> {
    let position = entry.game.position();
    for &Operation { code, operand } in operations {
        let in_context = |cause: String| format!("{code}: {cause}");
        match code {
            "id" if entry.id.is_empty() => entry.id = operand.replace(char::is_control, " "),
            "dm" => entry.mate = Some(read_mate(operand).map_err(in_context)?),
            "bm" | "am" => {
                let moves =
                    if code == "bm" { &mut entry.best_moves } else { &mut entry.avoid_moves };
                let words = move_words(operand);
                if words.is_empty() {
                    return Err(in_context("no move follows".into()));
                }
                for word in words {
                    match word.strip_prefix('#') {
                        Some(distance) if code == "bm" => {
                            entry.mate = Some(read_mate(distance).map_err(in_context)?)
                        }
                        _ => moves.push(read_uci(position, &word).map_err(in_context)?),
                    }
                }
            }
            _ => {
                if let Some(depth) = code.strip_prefix('D').and_then(|depth| depth.parse().ok()) {
                    let count = operand
                        .parse()
                        .map_err(|_| in_context(format!("{operand:?} is not a count")))?;
                    entry.perft.insert(depth, count);
                }
            }
        }
    }
    // These live in comments, so a fault in them does not spoil the position.
    match read_points(operations, position) {
        Some(Ok(points)) => entry.points = points,
        Some(Err(cause)) => warnings.push(format!("ignored the points: {cause}")),
        None => {}
    }
    Ok(())
}

fn read_uci(position: &Chess, text: &str) -> Result<String, String> {
    read_move(position, text).map(uci_text).map_err(|error| error.to_string())
}

fn read_mate(text: &str) -> Result<i32, String> {
    text.parse().map_err(|_| format!("{text:?} is not a number of moves to mate"))
}

/// The moves in an operand, putting back together those typed with spaces, such as `a8 = Q +`.
fn move_words(operand: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in
        operand.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
    {
        let is_mark = word.starts_with(['=', '+', '!', '?']) || matches!(word, "#" | "e.p.");
        match words.last_mut() {
            Some(last) if is_mark || last.ends_with('=') => last.push_str(word),
            _ => words.push(word.into()),
        }
    }
    words
}

/// Points as `c8 "10 3"` with moves in `c9` or `c7`, or else as `c0 "f5=10, Bf2=3"`.
/// `None` if the comments are just comments.
fn read_points(operations: &[Operation], position: &Chess) -> Option<Result<Points, String>> {
    let comment = |code| Some(operations.iter().find(|operation| operation.code == code)?.operand);
    let in_columns = || {
        let points = comment("c8")?.split_whitespace().map(|number| number.parse().ok());
        let points: Vec<u32> = points.collect::<Option<_>>()?;
        let moves: Vec<&str> = comment("c9").or(comment("c7"))?.split_whitespace().collect();
        (moves.len() == points.len()).then(|| moves.into_iter().zip(points).collect())
    };
    let in_pairs = || {
        let pairs = comment("c0")?.split([',', ' ']).filter(|pair| !pair.is_empty());
        pairs
            .map(|pair| {
                let (text, points) = pair.rsplit_once('=')?;
                // Comments such as "depth=12" have this shape too, but name no square or castling.
                text.contains(|c: char| c.is_ascii_digit() || c == '-').then_some(())?;
                Some((text, points.parse().ok()?))
            })
            .collect()
    };
    let written: Vec<(&str, u32)> = in_columns().or_else(in_pairs)?;
    Some(
        written.into_iter().map(|(text, points)| Ok((read_uci(position, text)?, points))).collect(),
    )
}
