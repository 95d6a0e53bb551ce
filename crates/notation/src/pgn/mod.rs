//! Games as PGN: written here, and read in `read`.

mod read;

use std::time::SystemTime;

pub use read::{PgnGame, read_pgn};
use shakmaty::Position;

use crate::{Ending, Game};

/// The export format keeps lines under 80 characters.
const LINE_WIDTH: usize = 79;

/// The tags that every game carries, in their order, with the values that mean "unknown".
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

impl Game {
    /// The game as PGN, with the given tags. Without an ending its result is `*`.
    pub fn pgn(&self, tags: &[(&str, &str)], ending: Option<Ending>) -> String {
        let reason = ending.map(|ending| ending.to_string());
        self.commented_pgn(tags, &[], reason.as_deref(), ending.map_or("*", Ending::result))
    }

    /// The game as PGN, with `comments` on its last moves, one each, and a reason for the result.
    pub fn commented_pgn(
        &self,
        tags: &[(&str, &str)],
        comments: &[String],
        reason: Option<&str>,
        result: &str,
    ) -> String {
        let given = |name| tags.iter().find(|(tag, _)| *tag == name).copied();
        let mut all: Vec<_> = ROSTER.map(|default| given(default.0).unwrap_or(default)).into();
        all.push(("Result", result));
        let start_fen = self.start_fen();
        if start_fen != Game::start().fen() {
            all.extend([("SetUp", "1"), ("FEN", &start_fen)]);
        }
        all.extend(tags.iter().filter(|(tag, _)| ROSTER.iter().all(|(name, _)| name != tag)));

        let mut text: String = all.iter().map(|(name, value)| tag_line(name, value)).collect();
        let moves = self.rewound().numbered_line(&self.uci_moves());
        let (bare, mut words) = (moves.len().saturating_sub(comments.len()), Vec::new());
        for (ply, numbered) in moves.into_iter().enumerate() {
            words.push(numbered);
            words.extend(ply.checked_sub(bare).map(|index| comment(&comments[index])));
        }
        words.extend(reason.map(comment));
        words.push(result.into());
        let mut column = LINE_WIDTH;
        for word in words {
            let fits = column + 1 + word.len() <= LINE_WIDTH;
            column = if fits { column + 1 + word.len() } else { word.len() };
            text.push(if fits { ' ' } else { '\n' });
            text += &word;
        }
        text + "\n\n"
    }

    /// The least PGN that reads back as this game: its moves on one line, after a `FEN` tag if need be.
    pub fn bare_pgn(&self) -> String {
        let (start, mut words) =
            (self.start_fen(), self.rewound().numbered_line(&self.uci_moves()));
        let needs_tag = words.is_empty() || start != Game::start().fen();
        words.push("*\n".into());
        (if needs_tag { tag_line("FEN", &start) } else { String::new() }) + &words.join(" ")
    }

    /// As [`Game::san_line`], with move numbers: `["3... Nf6", "4. O-O", "Be7"]`.
    pub fn numbered_line(&self, line: &[impl AsRef<str>]) -> Vec<String> {
        let now = self.position();
        let first_ply = u64::from(now.fullmoves().get()) * 2 + now.turn().fold_wb(0, 1);
        (first_ply..)
            .zip(self.san_line(line))
            .map(|(ply, san)| match ply % 2 {
                0 => format!("{}. {san}", ply / 2),
                _ if ply == first_ply => format!("{}... {san}", ply / 2),
                _ => san,
            })
            .collect()
    }
}

/// A day in UTC, as the `Date` tag wants it.
pub fn pgn_date(time: SystemTime) -> String {
    humantime::format_rfc3339(time).to_string()[..10].replace('-', ".")
}

/// A comment has no way to escape a brace.
fn comment(text: &str) -> String {
    format!("{{{}}}", text.replace('{', "(").replace('}', ")").replace(char::is_control, " "))
}

fn tag_line(name: &str, value: &str) -> String {
    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{name} \"{value}\"]\n")
}
