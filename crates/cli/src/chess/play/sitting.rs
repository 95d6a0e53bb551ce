//! A game between a person and an engine, and what the person can ask for.

use std::fs::File;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Context;
use plyscale_engine::{Game, Iteration, Limits, Session, Stop, has_seen_past_mate};
use plyscale_notation::{Ending, pgn_date};
use shakmaty::{Color, Position};

use super::diagram;
use super::keepsake::Keepsake;
use crate::searching::engine_error;

/// As much of the engine's line as fits beside its depth and score in 80 columns.
const SHOWN_PLIES: usize = 10;

const HELP: &str = "\
e4, Nf3, O-O, e8=Q, g1f3   play a move
undo        take back your last move
hint        ask what the engine would play
moves       list the legal moves
board       draw the board
fen         print the position
pgn         print the game
save FILE   add the game to a PGN file
resign      give up
quit        leave";

pub struct Sitting {
    pub session: Session,
    pub limits: Limits,
    pub game: Game,
    pub human: Color,
    pub opponent: String,
    pub has_resigned: bool,
    pub in_colour: bool,
    pub keepsake: Keepsake,
}

impl Sitting {
    /// Lets the engine move if it is its turn, and shows where that leaves the game.
    pub fn go_on(&mut self) -> anyhow::Result<()> {
        if self.ending().is_none() && self.game.position().turn() != self.human {
            writeln!(io::stdout(), "depth   score  line")?;
            let (chosen, described) = self.think(true)?;
            writeln!(io::stdout(), "The engine plays {described}")?;
            self.game.play(&chosen)?;
        }
        Ok(writeln!(io::stdout(), "{}", self.situation())?)
    }

    pub fn obey(&mut self, line: &str) -> anyhow::Result<ControlFlow<()>> {
        let (word, rest) =
            line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let reply = match word.to_lowercase().as_str() {
            "" => return Ok(ControlFlow::Continue(())),
            "quit" | "exit" => return Ok(ControlFlow::Break(())),
            "help" | "?" => HELP.into(),
            "board" => self.situation(),
            "fen" => self.game.fen(),
            "pgn" => self.pgn().trim_end().into(),
            "save" => self.save(rest).unwrap_or_else(|cause| format!("Not saved: {cause:#}")),
            "undo" => self.undo(),
            _ if self.ending().is_some() => "The game is over. You can undo, save or quit.".into(),
            "moves" => self.legal_moves(),
            "hint" => format!("Hint: {}", self.think(false)?.1),
            "resign" => {
                self.has_resigned = true;
                self.situation()
            }
            _ => match self.game.play(line) {
                Ok(()) => return self.go_on().map(ControlFlow::Continue),
                Err(cause) => cause.to_string(),
            },
        };
        writeln!(io::stdout(), "{reply}")?;
        Ok(ControlFlow::Continue(()))
    }

    pub fn pgn(&self) -> String {
        let (white, black) =
            self.human.fold_wb(("Human", &*self.opponent), (&self.opponent, "Human"));
        let date = pgn_date(SystemTime::now());
        let tags = [
            ("Event", "Casual game"),
            ("Date", &date),
            ("Round", "-"),
            ("White", white),
            ("Black", black),
        ];
        self.game.pgn(&tags, self.ending())
    }

    fn ending(&self) -> Option<Ending> {
        self.game
            .ending()
            .or(self.has_resigned.then_some(Ending::Resignation { winner: !self.human }))
    }

    /// The engine's choice in UCI text, and as a person would write it.
    fn think(&mut self, aloud: bool) -> anyhow::Result<(String, String)> {
        self.keepsake.update(self.pgn());
        let (game, stop) = (&self.game, Stop::new());
        let mut show = |iteration: &Iteration| {
            let Iteration { depth, score, pv, .. } = iteration;
            let line = game.numbered_line(&pv[..pv.len().min(SHOWN_PLIES)]).join(" ");
            let is_unheard =
                aloud && writeln!(io::stdout(), "{depth:>5} {score:>7}  {line}").is_err();
            if is_unheard || self.limits.depth.is_none() && has_seen_past_mate(iteration) {
                stop.request();
            }
        };
        let outcome =
            self.session.search(game, &self.limits, &stop, &mut show).map_err(engine_error)?;
        let chosen = outcome.best_move.context("the engine found no move")?;
        let source = if outcome.from_book { " (book)" } else { "" };
        let described = game.numbered_line(&[&chosen]).concat() + source;
        Ok((chosen, described))
    }

    fn situation(&self) -> String {
        let position = self.game.position();
        let state = match self.ending() {
            Some(ending) => format!("{ending}: {}", ending.result()),
            None if position.is_check() => "Your move. You are in check.".into(),
            None => "Your move.".into(),
        };
        format!("\n{}\n\n{state}", diagram::draw(position.board(), self.human, self.in_colour))
    }

    fn legal_moves(&self) -> String {
        let mut moves: Vec<String> =
            self.game.legal_moves().iter().flat_map(|uci| self.game.san_line(&[uci])).collect();
        moves.sort();
        moves.join(" ")
    }

    /// Goes back to before the person's last move, or withdraws a resignation.
    fn undo(&mut self) -> String {
        if !std::mem::take(&mut self.has_resigned) {
            let mut earlier = self.game.clone();
            loop {
                if earlier.undo().is_none() {
                    return "You have no move to take back.".into();
                }
                if earlier.position().turn() == self.human {
                    break;
                }
            }
            self.game = earlier;
        }
        self.situation()
    }

    fn save(&self, path: &str) -> anyhow::Result<String> {
        anyhow::ensure!(!path.is_empty(), "name a file, as in `save game.pgn`");
        open_record(Path::new(path))?.write_all(self.pgn().as_bytes())?;
        Ok(format!("Added the game to {path}"))
    }
}

/// A PGN file holds any number of games, so saving adds to it and never overwrites.
pub fn open_record(path: &Path) -> anyhow::Result<File> {
    File::options()
        .append(true)
        .create(true)
        .open(path)
        .with_context(|| format!("cannot write {}", path.display()))
}
