//! `games.pgn`, which is made from the rows and can always be made again.

use std::collections::HashMap;

use plyscale_notation::Game;
use plyscale_results::{
    Colour, Folder, GameResult, Manifest, Point, Row, Series, Termination, write_atomically,
};

use super::openings;
use crate::Error;

pub const GAMES_FILE: &str = "games.pgn";

/// Writes every game of a folder of matches, in the planned order.
pub fn save_games(folder: &Folder) -> Result<(), Error> {
    let (manifest, entries) = (folder.manifest(), openings::of_folder(folder)?);
    let places: HashMap<_, _> =
        entries.iter().map(|entry| entry.id.as_str()).zip(0_usize..).collect();
    let mut games = Vec::new();
    folder.for_each_row(|row| {
        let series = manifest.series.iter().position(|series| series.name == row.series);
        if let Some((series, &place)) = series.zip(places.get(row.position.as_str())) {
            let text = pgn(&row, &manifest.series[series], entries[place].game.clone(), manifest);
            games.extend(text.map(|text| (series, row.workers, place, text)));
        }
    })?;
    games.sort();
    let text: String = games.into_iter().map(|(.., text)| text).collect();
    Ok(write_atomically(&folder.path().join(GAMES_FILE), text.as_bytes())?)
}

/// `None` for a row that is no game of the series.
fn pgn(row: &Row, series: &Series, mut game: Game, manifest: &Manifest) -> Option<String> {
    row.moves.split_whitespace().try_for_each(|played| game.play(played)).ok()?;
    let mut sides: Vec<_> = series.sides(series.point(row.workers)?).collect();
    let is_white = row.colour? == Colour::White;
    sides.rotate_left(usize::from(!is_white));
    let [white, black] = sides[..] else { return None };
    let result = match row.result? {
        GameResult::Draw => "1/2-1/2",
        result if (result == GameResult::Win) == is_white => "1-0",
        _ => "0-1",
    };
    let termination = match row.termination? {
        Termination::Rules => "normal",
        Termination::Adjudication => "adjudication",
        Termination::Crash => "abandoned",
        Termination::IllegalMove => "rules infraction",
        Termination::TimeForfeit => "time forfeit",
    };
    let (names, clocks) =
        ([white, black].map(name), [white, black].map(|side| side.1.limits.clock));
    let clock = clocks[0].filter(|_| clocks[0] == clocks[1]).map(|clock| clock.to_string());
    let mut tags = vec![
        ("Event", manifest.name.as_str()),
        ("Date", &row.date),
        ("Round", &row.position[..row.position.len() - 1]),
        ("White", &names[0]),
        ("Black", &names[1]),
        ("Termination", termination),
    ];
    tags.extend(clock.as_deref().map(|clock| ("TimeControl", clock)));
    let notes: Vec<_> = row.move_notes.split_terminator(';').map(str::to_owned).collect();
    Some(game.commented_pgn(&tags, &notes, Some(&row.reason), result))
}

fn name((side, point): (&Series, &Point)) -> String {
    format!("{} ({})", side.label, side.conditions(point))
}
