//! Answering one `go`.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use plyscale_engine::{Budget, Game, Iteration, Limits, Outcome, Score, Session};
use plyscale_notation::{read_move, uci_text};
use shakmaty::Position;

use super::turn::Turn;
use super::{remark, say};
use crate::searching::engine_error;

pub fn think(
    session: &mut Session,
    game: Option<&Game>,
    turn: &Arc<Turn>,
    overhead: Duration,
) -> anyhow::Result<()> {
    let line = match game {
        Some(game) => search(session, game, turn, overhead)?.pv,
        None => Vec::new(),
    };
    turn.wait_to_answer();
    Ok(match &line[..] {
        [] => say("bestmove 0000"),
        [best] => say(format!("bestmove {best}")),
        [best, reply, ..] => say(format!("bestmove {best} ponder {reply}")),
    }?)
}

fn search(
    session: &mut Session,
    game: &Game,
    turn: &Arc<Turn>,
    overhead: Duration,
) -> anyhow::Result<Outcome> {
    let go = &turn.go;
    let budget = Budget::new(go.clock(game.position().turn()), go.movetime, overhead)
        .filter(|_| !go.infinite);
    let mut budget = budget.map(|budget| budget.less(turn.received.elapsed()));
    if let Some(Budget { soft, hard }) = budget.take_if(|_| go.ponder) {
        let turn = Arc::clone(turn);
        thread::spawn(move || turn.stop_after_hit(soft.unwrap_or(hard)));
    }
    let limits = Limits {
        depth: go.depth,
        nodes: go.nodes,
        mate: go.mate,
        movetime: budget.map(|budget| budget.hard),
        soft_time: budget.and_then(|budget| budget.soft),
        root_moves: root_moves(game, &go.search_moves)?,
    };
    let is_forced = game.legal_moves().len() == 1;

    let (mut nodes, mut times) = (0, Vec::new());
    let mut report = |iteration: &Iteration| {
        nodes += iteration.nodes;
        times.push(iteration.seconds);
        let Iteration { depth, score, pv, .. } = iteration;
        let line = if pv.is_empty() { String::new() } else { format!(" pv {}", pv.join(" ")) };
        let totals = totals(nodes, times.iter().sum());
        let is_unheard =
            say(format!("info depth {depth} score {} {totals}{line}", score_text(*score))).is_err();
        let saves_clock =
            budget.is_some_and(|budget| budget.is_better_saved(iteration, &times, is_forced));
        if is_unheard || saves_clock {
            turn.stop.request();
        }
    };
    let outcome = session.search(game, &limits, &turn.stop, &mut report).map_err(engine_error)?;

    let fill = outcome.table_fill.map(|fill| format!(" hashfull {:.0}", fill * 1000.0));
    say(format!("info {}{}", totals(outcome.nodes, outcome.seconds), fill.unwrap_or_default()))?;
    if outcome.from_book {
        remark("book move")?;
    }
    Ok(outcome)
}

fn root_moves(game: &Game, written: &[String]) -> anyhow::Result<Vec<String>> {
    let mut moves = Vec::new();
    for text in written {
        match read_move(game.position(), text) {
            Ok(legal) => moves.push(uci_text(legal)),
            Err(cause) => remark(format!("error: left out of searchmoves: {cause}"))?,
        }
    }
    Ok(moves)
}

fn score_text(score: Score) -> String {
    score.mate_in().map_or(format!("cp {}", score.0), |moves| format!("mate {moves}"))
}

fn totals(nodes: u64, seconds: f64) -> String {
    let rate =
        if seconds > 0.0 { format!(" nps {:.0}", nodes as f64 / seconds) } else { String::new() };
    format!("nodes {nodes}{rate} time {:.0}", seconds * 1000.0)
}
