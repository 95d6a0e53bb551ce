//! The lines that a UCI client writes.

use std::time::Duration;

use plyscale_engine::Clock;
use plyscale_notation::Game;
use shakmaty::Color;

#[derive(Debug)]
pub enum Request {
    Uci,
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    Position(Result<Box<Game>, String>),
    Go(Go),
    Stop,
    PonderHit,
    Quit,
    /// `debug` and `register`, which ask nothing of us.
    Ignored,
    Unknown(String),
}

/// The arguments of `go`. Clocks and increments are White's, then Black's.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Go {
    pub clocks: [Option<Duration>; 2],
    pub increments: [Duration; 2],
    pub moves_to_go: Option<u32>,
    pub movetime: Option<Duration>,
    pub depth: Option<u8>,
    pub nodes: Option<u64>,
    pub mate: Option<u8>,
    pub search_moves: Vec<String>,
    pub infinite: bool,
    pub ponder: bool,
}

impl Request {
    /// As the protocol asks, unknown words before the command are passed over.
    pub fn read(line: &str) -> Self {
        let words: Vec<&str> = line.split_whitespace().collect();
        let known = (0..words.len()).find_map(|at| Self::known(words[at], &words[at + 1..]));
        known.unwrap_or_else(|| {
            words.first().map_or(Self::Ignored, |word| Self::Unknown((*word).into()))
        })
    }

    fn known(command: &str, arguments: &[&str]) -> Option<Self> {
        Some(match command {
            "uci" => Self::Uci,
            "isready" => Self::IsReady,
            "ucinewgame" => Self::NewGame,
            "setoption" => {
                let (name, value) = split_at_word(arguments.strip_prefix(&["name"])?, "value");
                Self::SetOption { name: name.join(" "), value: value.join(" ") }
            }
            "position" => Self::Position(read_game(arguments).map(Box::new)),
            "go" => Self::Go(Go::read(arguments)),
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "debug" | "register" => Self::Ignored,
            _ => return None,
        })
    }
}

fn split_at_word<'a>(words: &'a [&'a str], keyword: &str) -> (&'a [&'a str], &'a [&'a str]) {
    words
        .iter()
        .position(|word| *word == keyword)
        .map_or((words, &[]), |at| (&words[..at], &words[at + 1..]))
}

fn read_game(arguments: &[&str]) -> Result<Game, String> {
    let (start, moves) = split_at_word(arguments, "moves");
    let mut game = match start {
        ["startpos"] => Game::start(),
        ["fen", fields @ ..] => {
            Game::from_fen(&fields.join(" ")).map_err(|error| error.to_string())?
        }
        _ => return Err("expected `position startpos` or `position fen FEN`, then `moves`".into()),
    };
    moves.iter().try_for_each(|text| game.play(text)).map_err(|error| error.to_string())?;
    Ok(game)
}

impl Go {
    fn read(arguments: &[&str]) -> Self {
        let mut go = Self::default();
        for (at, &word) in arguments.iter().enumerate() {
            let rest = &arguments[at + 1..];
            // A flag that has fallen arrives as a negative time; the cast makes that zero.
            let number = rest.first().and_then(|next| next.parse::<f64>().ok()).map(|n| n as u64);
            let time =
                number.map(|milliseconds| Duration::from_millis(milliseconds.min(u32::MAX.into())));
            let small = number.map(|n| n.clamp(1, u8::MAX.into()) as u8);
            match word {
                "wtime" => go.clocks[0] = time,
                "btime" => go.clocks[1] = time,
                "winc" => go.increments[0] = time.unwrap_or_default(),
                "binc" => go.increments[1] = time.unwrap_or_default(),
                "movestogo" => go.moves_to_go = small.filter(|_| number != Some(0)).map(u32::from),
                "movetime" => go.movetime = time,
                "depth" => go.depth = small,
                "nodes" => go.nodes = number.map(|nodes| nodes.max(1)),
                "mate" => go.mate = small,
                "infinite" => go.infinite = true,
                "ponder" => go.ponder = true,
                "searchmoves" => {
                    let moves =
                        rest.iter().take_while(|word| word.contains(|c: char| c.is_ascii_digit()));
                    go.search_moves = moves.map(ToString::to_string).collect();
                }
                _ => {}
            }
        }
        go
    }

    /// The mover's clock, or if only the other one was given, that.
    pub fn clock(&self, mover: Color) -> Option<Clock> {
        let side = mover.fold_wb(0, 1);
        let left = self.clocks[side].or(self.clocks[1 - side])?;
        Some(Clock { left, increment: self.increments[side], moves_to_go: self.moves_to_go })
    }

    pub fn has_limit(&self) -> bool {
        let has_time = self.movetime.is_some() || self.clocks.iter().any(Option::is_some);
        has_time || self.depth.is_some() || self.nodes.is_some() || self.mate.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn go_takes_its_arguments_in_any_order() {
        let line = "well go searchmoves e2e4 d2d4 btime -5 wtime 1500 movestogo 0 depth 999 ponder";
        let Request::Go(go) = Request::read(line) else { panic!("not read as go") };
        let expected = Go {
            clocks: [Some(Duration::from_millis(1500)), Some(Duration::ZERO)],
            depth: Some(u8::MAX),
            search_moves: vec!["e2e4".into(), "d2d4".into()],
            ponder: true,
            ..Go::default()
        };
        assert_eq!(go, expected);
    }

    #[test]
    fn option_names_and_values_may_hold_spaces() {
        let request = Request::read("setoption name Book File value my books/value go.bin\r");
        let Request::SetOption { name, value } = request else { panic!("{request:?}") };
        assert_eq!((name.as_str(), value.as_str()), ("Book File", "my books/value go.bin"));
    }

    #[test]
    fn mangled_lines_give_only_usable_requests() {
        let words = "go position startpos fen moves setoption name value depth nodes wtime searchmoves \
                     e2e4 e7e5 k7/8/8/8/8/8/8/K7 w - 0 -3 1e400 NaN 99999999999999999999999 é";
        let words: Vec<&str> = words.split(' ').collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let line: Vec<&str> =
                (0..random.usize(..9)).map(|_| words[random.usize(..words.len())]).collect();
            match Request::read(&line.join(" ")) {
                Request::Go(go) => assert!(go.depth != Some(0) && go.nodes != Some(0)),
                Request::Position(Ok(game)) => {
                    assert_eq!(game.boards().len(), game.uci_moves().len() + 1)
                }
                _ => {}
            }
        }
    }
}
