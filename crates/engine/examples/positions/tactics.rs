//! Positions with one clearly best move that a glance misses. The engine itself labels them.

use plyscale_engine::{Game, Limits, Outcome, Session, Stop};

use crate::Fallible;

/// The games are played at a glance, so they are full of mistakes to punish.
const GLANCE_NODES: u64 = 2_000;
/// A cheap search finds the candidates, and a deep one must agree.
const SCREEN_NODES: u64 = 30_000;
const PROOF_NODES: u64 = 500_000;
/// How far the answer must lead every other move, in centipawns.
const LEAD: i32 = 150;
/// A game is given up at this score, since any move would then do.
const DECIDED: i32 = 400;
/// Mates are left out: a search that has found one runs to its greatest depth at no cost.
const MATING: i32 = 2_000;
const OPENING_PLIES: usize = 8;
const MOST_PLIES: usize = 100;

pub fn generate(session: &mut Session, random: &mut fastrand::Rng, count: usize) -> Fallible<()> {
    println!("# Engine-labelled: each answer leads all other moves by {LEAD} centipawns or more");
    println!("# in plyscale's own searches of {PROOF_NODES} nodes.");
    for number in 1..=count {
        let (game, answer) = loop {
            if let Some(found) = first_tactic(session, random)? {
                break found;
            }
        };
        let answer = &game.san_line(&[answer])[0];
        println!("{} bm {answer}; id \"tactics.{number:03}\";", game.fen());
    }
    Ok(())
}

/// Plays one game as far as its first tactic, so that no two positions share an idea.
fn first_tactic(
    session: &mut Session,
    random: &mut fastrand::Rng,
) -> Fallible<Option<(Game, String)>> {
    let Some(mut game) = crate::play(session, OPENING_PLIES, 4, random)? else { return Ok(None) };
    for _ in OPENING_PLIES..MOST_PLIES {
        // A suite holds no history, so the answer may not rest on one.
        let position = Game::from_fen(&game.fen())?;
        let glance = search(session, &position, Vec::new(), GLANCE_NODES)?;
        let undecided = glance.score.0.abs() < DECIDED && game.ending().is_none();
        let Some(played) = glance.best_move.filter(|_| undecided) else { break };
        if let Some(answer) = clearly_better(session, &position, &played, SCREEN_NODES)?
            && clearly_better(session, &position, &played, PROOF_NODES)?.as_ref() == Some(&answer)
        {
            return Ok(Some((position, answer)));
        }
        game.play(&played)?;
    }
    Ok(None)
}

/// The best move, if it is not `played` and leads all others, none of which wins as well.
fn clearly_better(
    session: &mut Session,
    game: &Game,
    played: &str,
    nodes: u64,
) -> Fallible<Option<String>> {
    let best = search(session, game, Vec::new(), nodes)?;
    let worth_finding =
        |answer: &String| answer != played && (-DECIDED..MATING).contains(&best.score.0);
    let Some(answer) = best.best_move.filter(worth_finding) else { return Ok(None) };
    let others = game.legal_moves().into_iter().filter(|other| *other != answer).collect();
    let second = search(session, game, others, nodes)?.score;
    Ok((second + LEAD <= best.score && second.0 < DECIDED).then_some(answer))
}

fn search(
    session: &mut Session,
    game: &Game,
    root_moves: Vec<String>,
    nodes: u64,
) -> Fallible<Outcome> {
    session.clear()?;
    let limits = Limits { nodes: Some(nodes), root_moves, ..Limits::default() };
    Ok(session.search(game, &limits, &Stop::new(), &mut |_| {})?)
}
