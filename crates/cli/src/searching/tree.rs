use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{ArgPredicate, Resettable};
use plyscale_engine::{
    Algorithm, Checked, Config, Depth, Family, Game, Limits, Outcome, Registry, TreeNode, search,
};
use plyscale_notation::{read_move, uci_text};
use plyscale_report::tree::{self, Branch, Cutoff, Picture, Valued};
use plyscale_search::Bound;
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Position, Square};

use super::{EngineFlags, PositionFlags, engine_error};
use crate::bad_input;
use crate::text::count;

/// Both sides have few enough moves for three plies to fit on a slide.
const SMALL_POSITION: &str = "k7/p7/P1p5/1P6/8/6pp/7P/7K w - - 0 1";
const MOST_NODES_DRAWN: usize = 2_000;
/// Over all iterations and workers. It keeps a refusal quick.
const MOST_NODES_SEARCHED: u64 = 100_000;
const SPLIT_DEPTH: &str = "split_depth";
const PASS: &str = "0000";

/// Draw a shallow search as SVG: windows, scores, cutoffs, and who took which subtree
///
/// The algorithm is alphabeta unless given. Workers are always simulated, on bridges2 unless
/// --simulate names another profile.
#[derive(clap::Args)]
#[command(
    mut_arg("fen", |fen| fen
        .help("The position; --moves alone are played from the start of a game")
        .default_value(SMALL_POSITION)
        .default_value_if("moves", ArgPredicate::IsPresent, Resettable::Reset)),
    after_help = "Examples:\n  plyscale tree --set order=reversed\n  plyscale tree --variant mpi-split --workers 6 --out split.svg"
)]
pub struct Tree {
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    engine: EngineFlags,
    /// The iteration to draw
    #[arg(long, value_name = "D", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=Depth::MAX.0 as i64))]
    depth: u8,
    /// The file to write, or - for standard output
    #[arg(long, value_name = "FILE", default_value = "tree.svg")]
    out: PathBuf,
}

impl Tree {
    pub fn run(self, registry: &Registry) -> anyhow::Result<()> {
        let (game, mut config) = (self.position.game()?, self.engine.config(Algorithm::Alphabeta)?);
        config.simulate.get_or_insert_with(|| "bridges2".to_owned());
        config.tree = true;
        let settings = registry.settings(&config).map_err(bad_input)?;
        if settings.iter().any(|setting| setting.name == SPLIT_DEPTH) {
            // The usual default is deeper than a tree that can be drawn, so nothing would be shared.
            config.options.entry(SPLIT_DEPTH.to_owned()).or_insert_with(|| "2".to_owned());
        }
        let checked = registry.check(&config).map_err(bad_input)?;
        if config.options.contains_key("book") {
            return Err(bad_input("a book move has no tree; leave out the option book"));
        }
        let outcome = self.last_iteration(registry, &config, &game)?;
        let visits = Visits::of(&outcome, config.algorithm);
        if visits.by_path.len() > MOST_NODES_DRAWN {
            return Err(self.too_large());
        }
        let root = visits.branch(&[], "root".to_owned(), game.position());
        let summary = summary(&outcome, &game, &root);
        let svg = tree::draw(&picture(&checked, &game, self.depth, summary.clone(), root));
        if self.out.as_os_str() == "-" {
            return Ok(io::stdout().write_all(svg.as_bytes())?);
        }
        let path = self.out.display();
        std::fs::write(&self.out, svg).with_context(|| format!("cannot write {path}"))?;
        Ok(writeln!(io::stdout(), "{path}: {summary}")?)
    }

    /// A simulation repeats exactly, so the last iteration is what a shallower search lacks.
    fn last_iteration(
        &self,
        registry: &Registry,
        config: &Config,
        game: &Game,
    ) -> anyhow::Result<Outcome> {
        let to_depth = |depth| {
            let limits = Limits {
                depth: Some(depth),
                nodes: Some(MOST_NODES_SEARCHED),
                ..Limits::default()
            };
            search(registry, config, game, &limits).map_err(engine_error)
        };
        let mut outcome = to_depth(self.depth)?;
        if outcome.depth < self.depth {
            return Err(self.too_large());
        } else if self.depth > 1 {
            outcome.tree.drain(..to_depth(self.depth - 1)?.tree.len());
        }
        Ok(outcome)
    }

    fn too_large(&self) -> anyhow::Error {
        bad_input(format!(
            "the tree of depth {} is too large to draw (the limit is {MOST_NODES_DRAWN} nodes); lower --depth or --workers, or take a position with fewer moves",
            self.depth
        ))
    }
}

/// What happened at the end of one path.
#[derive(Default)]
struct Place<'a> {
    /// In the order they finished. Empty if the search of this node was called off.
    visits: Vec<&'a TreeNode>,
    /// In the order in which something below each first finished.
    moves: Vec<&'a str>,
}

struct Visits<'a> {
    by_path: HashMap<&'a [String], Place<'a>>,
    best_line: &'a [String],
    /// Quiescence makes even the score of a leaf depend on its window.
    has_static_leaves: bool,
}

impl<'a> Visits<'a> {
    fn of(outcome: &'a Outcome, algorithm: Algorithm) -> Visits<'a> {
        let mut by_path: HashMap<_, Place> = HashMap::new();
        for visit in &outcome.tree {
            by_path.entry(&visit.path[..]).or_default().visits.push(visit);
            for (ply, text) in visit.path.iter().enumerate() {
                let moves = &mut by_path.entry(&visit.path[..ply]).or_default().moves;
                if !moves.contains(&text.as_str()) {
                    moves.push(text);
                }
            }
        }
        Visits { by_path, best_line: &outcome.pv, has_static_leaves: algorithm.is_exact() }
    }

    fn branch(&self, path: &[String], label: String, position: &Chess) -> Branch {
        let place = &self.by_path[path];
        let child = |text: &&str| {
            let (label, after) = play(position, text);
            self.branch(&[path, &[(*text).to_owned()]].concat(), label, &after)
        };
        let legal = position.legal_moves();
        let missing = legal.iter().filter(|&&mv| !place.moves.contains(&uci_text(mv).as_str()));
        let is_above_horizon = place.visits.last().is_none_or(|visit| visit.depth > 0);
        let is_certain = if is_above_horizon { legal.is_empty() } else { self.has_static_leaves };
        Branch {
            label,
            valued: place.visits.last().map(|visit| valued(visit, place, is_certain)),
            is_on_best_line: self.best_line.starts_with(path),
            children: place.moves.iter().map(child).collect(),
            never_visited: missing
                .filter(|_| is_above_horizon)
                .map(|&mv| SanPlus::from_move(position.clone(), mv).to_string())
                .collect(),
        }
    }
}

/// A move's algebraic notation, and the position after it.
fn play(position: &Chess, text: &str) -> (String, Chess) {
    let mut after = position.clone();
    if text == PASS {
        return ("pass".to_owned(), after.swap_turn().expect("a side in check never passes"));
    }
    let mv = read_move(position, text).expect("the search plays legal moves");
    (SanPlus::from_move_and_play_unchecked(&mut after, mv).to_string(), after)
}

/// Turns a node's window and score to the side of the root's mover.
fn valued(visit: &TreeNode, place: &Place, is_certain: bool) -> Valued {
    let maximises = visit.path.len().is_multiple_of(2);
    let (window, score) =
        if maximises { (visit.window, visit.score) } else { (-visit.window, -visit.score) };
    let sign = match window.bound(score) {
        _ if is_certain => "",
        Bound::Exact => "",
        Bound::Upper => "≤",
        Bound::Lower => "≥",
    };
    let cuts_off = !place.moves.is_empty() && visit.score >= visit.window.beta;
    let minus = |text: String| text.replace('-', "−").replace("+0", "0");
    Valued {
        window: minus(format!("({}, {})", window.alpha, window.beta)),
        score: minus(format!("{sign}{score}")),
        cutoff: cuts_off.then_some(if maximises { Cutoff::Beta } else { Cutoff::Alpha }),
        worker: visit.worker,
        searches: place.visits.len(),
    }
}

fn summary(outcome: &Outcome, game: &Game, root: &Branch) -> String {
    let line = match game.san_line(&outcome.pv).join(" ") {
        line if line.is_empty() => "no legal move".to_owned(),
        line => format!("best line {line}"),
    };
    let nodes = root.total(&|_| 1);
    let skipped = root.total(&|branch| branch.never_visited.len());
    format!("score {}, {line}; nodes: {nodes}; branches never visited: {skipped}", outcome.score)
}

fn picture(checked: &Checked, game: &Game, depth: u8, summary: String, root: Branch) -> Picture {
    let Config { algorithm, variant, workers, options, simulate, .. } = &checked.config;
    let mut title = format!("{algorithm} to depth {depth}");
    let mut notes = vec![summary];
    if checked.family != Family::Serial {
        title += &format!(", {variant} on {}", count(*workers, "simulated worker"));
        let profile = simulate.as_deref().unwrap_or_default();
        notes.push(format!("Who took which subtree is simulated, on the profile {profile}."));
    }
    options.iter().for_each(|(key, value)| title += &format!(", {key}={value}"));
    let position = game.position();
    let movers = [position.turn(), !position.turn()].map(|side| side.fold_wb("White", "Black"));
    notes.push(format!(
        "Scores are {} centipawns for {}, who moves first.",
        checked.eval, movers[0]
    ));
    let worker_name = |worker: usize| match (checked.family, checked.threads) {
        (Family::Ranks, 1) => format!("rank {worker}"),
        (Family::Ranks, threads) => {
            format!("rank {}, thread {}", worker / threads, worker % threads)
        }
        _ => format!("thread {worker}"),
    };
    Picture {
        title,
        notes,
        board: Square::ALL
            .map(|square| position.board().piece_at(square).map(|piece| piece.char())),
        movers,
        workers: (0..*workers)
            .filter(|_| checked.family != Family::Serial)
            .map(worker_name)
            .collect(),
        root,
    }
}
