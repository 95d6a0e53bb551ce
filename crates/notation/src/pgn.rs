//! Writing a game as PGN.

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
        let result = ending.map_or("*", Ending::result);
        let given = |name| tags.iter().find(|(tag, _)| *tag == name).copied();
        let mut all: Vec<_> = ROSTER.map(|default| given(default.0).unwrap_or(default)).into();
        all.push(("Result", result));
        let start_fen = self.start_fen();
        if start_fen != Game::start().fen() {
            all.extend([("SetUp", "1"), ("FEN", &start_fen)]);
        }
        all.extend(tags.iter().filter(|(tag, _)| ROSTER.iter().all(|(name, _)| name != tag)));

        let mut text: String = all.iter().map(|(name, value)| tag_line(name, value)).collect();
        let mut words = self.rewound().numbered_line(&self.uci_moves());
        words.extend(ending.map(|ending| format!("{{{ending}}}")));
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

fn tag_line(name: &str, value: &str) -> String {
    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{name} \"{value}\"]\n")
}
