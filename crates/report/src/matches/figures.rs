//! Elo match by match, and against workers, depth, nodes and time.

use std::collections::HashMap;

use plyscale_results::Limits;
use plyscale_results::stats::elo::Elo;

use super::Match;
use crate::plot::{Axis, Figure, Look, Mark, Panel, Pen, Point, Scale, Unit};
use crate::text;

const MOST_MATCHES_LISTED: usize = 40;
const LONGEST_TITLE: usize = 70;
const MOST_CURVES: usize = 26;
const MOST_OPPONENTS: usize = 12;
const LEVEL: &str = "level with the opponent";
const INTERVALS: &str = "Bars are 95% intervals over pairs of games.";

/// What varies along a curve.
struct Sweep {
    name: &'static str,
    title: &'static str,
    axis: fn() -> Axis,
    x: fn(&Match) -> Option<f64>,
    /// The workers and limits that the matches of one curve share.
    fixed: fn(&Match) -> (usize, Limits),
    /// Whether a single match is worth a figure.
    stands_alone: fn(&Match) -> bool,
}

const SWEEPS: [Sweep; 4] = [
    Sweep {
        name: "elo-by-workers",
        title: "Elo against workers",
        axis: || Axis::new("Workers", Scale::Log2, Unit::Whole).reaching(1.0),
        x: |each| Some(each.point.workers as f64),
        fixed: |each| (1, each.point.limits),
        stands_alone: |each| each.point.workers > 1,
    },
    Sweep {
        name: "elo-by-depth",
        title: "Elo against depth",
        axis: || Axis::new("Depth", Scale::Linear, Unit::Whole),
        x: |each| each.point.limits.depth.map(f64::from),
        fixed: |each| (each.point.workers, Limits { depth: None, ..each.point.limits }),
        stands_alone: |_| false,
    },
    Sweep {
        name: "elo-by-nodes",
        title: "Elo against nodes",
        axis: || Axis::new("Nodes searched a move", Scale::Log10, Unit::Count),
        x: |each| each.standing.conduct[0].nodes_per_move(),
        fixed: |each| {
            (each.point.workers, Limits { depth: None, nodes: None, ..each.point.limits })
        },
        stands_alone: |_| false,
    },
    Sweep {
        name: "elo-by-time",
        title: "Elo against time",
        axis: || Axis::new("Time used a move", Scale::Log10, Unit::Seconds),
        x: |each| each.standing.conduct[0].seconds_per_move(),
        fixed: |each| {
            (each.point.workers, Limits { movetime_ms: None, clock: None, ..each.point.limits })
        },
        stands_alone: |_| false,
    },
];

pub fn all(matches: &[Match]) -> Vec<Figure> {
    let everyone: Vec<&Match> = matches.iter().collect();
    let players = text::distinct(matches.iter().map(|each| each.label.clone()));
    let by_opponent = grouped(&everyone, |each| each.opponent());
    let mut figures = Vec::new();
    for sweep in &SWEEPS {
        let drawn = by_opponent.iter().filter_map(|(_, faced)| curves(sweep, faced, &players));
        figures.extend(Figure::numbered(sweep.name, drawn.take(MOST_OPPONENTS)));
    }
    // A row has room for one long name, or for two short ones.
    let is_short = |each: &Match| each.title().chars().count() <= LONGEST_TITLE;
    let groups =
        match matches.iter().all(|each| is_short(each) || each.player() == matches[0].player()) {
            true => vec![everyone],
            false => by_opponent.into_iter().map(|(_, faced)| faced).collect(),
        };
    let drawn = groups.iter().filter_map(|group| rows("Elo in each match", group));
    figures.extend(Figure::numbered("elo", drawn.take(MOST_OPPONENTS)));
    figures
}

/// The matches that share each name, in the order first seen.
fn grouped<'m, 'a>(
    matches: &[&'m Match<'a>],
    name: impl Fn(&Match) -> String,
) -> Vec<(String, Vec<&'m Match<'a>>)> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for &each in matches {
        let place = places.entry(name(each)).or_insert_with_key(|name| {
            groups.push((name.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[*place].1.push(each);
    }
    groups
}

/// A match won or lost throughout has only a bound, which as a point would pass for its Elo.
fn point(x: f64, of: &Match) -> Option<Point> {
    let Elo { value, low, high } = of.standing.elo();
    let y = value?;
    let flag = match low.zip(high) {
        None => Some("the interval is open on one side"),
        Some(_) => of.is_unfinished().then_some("some games missing"),
    };
    let interval = Some((low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY)));
    Some(Point { x, y, interval, flag })
}

/// Why a match that was played has no point.
fn whitewash(of: &Match) -> Option<&'static str> {
    match of.standing.elo() {
        Elo { value: None, low: Some(_), .. } => Some("won every pair"),
        Elo { value: None, high: Some(_), .. } => Some("lost every pair"),
        _ => None,
    }
}

fn elo_axis(marks: &[Mark]) -> Axis {
    let ends = marks.iter().flat_map(|mark| &mark.points).filter_map(|point| point.interval);
    let axis = Axis::past_zero("Elo above the opponent", Unit::Number);
    ends.fold(axis, |axis, (low, high)| axis.reaching(low).reaching(high))
}

/// Elo against different opponents has different zeros, so each opponent has its own figure.
fn curves(sweep: &Sweep, faced: &[&Match], players: &[String]) -> Option<Figure> {
    let label = |each: &Match| {
        let (workers, limits) = (sweep.fixed)(each);
        let point = plyscale_results::Point { workers, limits, ..Default::default() };
        text::printable(
            &text::distinct([each.label.clone(), each.series.conditions(&point)]).join(", "),
        )
    };
    let mut marks = Vec::new();
    for (index, (name, curve)) in grouped(faced, label).into_iter().enumerate() {
        let mut points: Vec<_> =
            curve.iter().filter_map(|each| point((sweep.x)(each)?, each)).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        let varies =
            points.first().zip(points.last()).is_some_and(|(first, last)| first.x < last.x);
        if varies || curve.iter().any(|each| (sweep.stands_alone)(each)) {
            // A player keeps its pen from figure to figure, unless it has two curves in this one.
            let own = players.iter().position(|player| *player == curve[0].label).unwrap_or(0);
            let look = |number| Look::Curve(Pen::series(number, curve[0].is_simulated()));
            let is_taken = marks.iter().any(|mark: &Mark| mark.look == look(own));
            marks.push(Mark::new(
                &name,
                curve[0].source(),
                look(if is_taken { players.len() + index } else { own }),
                points,
            ));
        }
    }
    let mut xs = marks.iter().flat_map(|mark| &mark.points).map(|point| point.x);
    let first = xs.next()?;
    if xs.all(|x| x == first) {
        // At one place on the axis, their intervals would cover each other.
        return rows(sweep.title, faced);
    }
    let left_out = if marks.len() > MOST_CURVES {
        format!(" Only the first {MOST_CURVES} players are drawn.")
    } else {
        String::new()
    };
    marks.truncate(MOST_CURVES);
    let (x, y) = ((sweep.axis)(), elo_axis(&marks));
    let xs = marks.iter().flat_map(|mark| &mark.points).map(|point| point.x).chain(x.reach.clone());
    let ends = [xs.clone().reduce(f64::min)?, xs.reduce(f64::max)?];
    marks.insert(0, Mark::guide(LEVEL, ends.map(|x| (x, 0.0))));
    let panel = Some(Panel::new(x, y, marks)).filter(Panel::has_data)?;
    let undrawn: Vec<_> = faced
        .iter()
        .filter_map(|each| Some(format!("{} {}", each.player(), whitewash(each)?)))
        .collect();
    let opponent = faced[0].opponent();
    let mut caption = format!("Each point is one match against {opponent}. {INTERVALS}{left_out}");
    let mut subtitle = format!("against {opponent}");
    if !undrawn.is_empty() {
        caption += &format!(" Not drawn, having only a bound: {}.", text::list(&undrawn));
        subtitle += &format!(" · {} not drawn", text::counted(undrawn.len(), "clean sweep"));
    }
    Some(Figure::new(sweep.title, caption, vec![panel]).subtitled(subtitle))
}

/// A row for each match.
fn rows(title: &str, matches: &[&Match]) -> Option<Figure> {
    let listed = &matches[..matches.len().min(MOST_MATCHES_LISTED)];
    let shared = |of: fn(&Match) -> String| {
        <[String; 1]>::try_from(text::distinct(listed.iter().copied().map(of))).ok()
    };
    let (names, subtitle): (Vec<_>, _) =
        match (shared(|each| each.opponent()), shared(|each| each.player())) {
            (Some([opponent]), _) => {
                (listed.iter().copied().map(Match::player).collect(), format!("against {opponent}"))
            }
            (_, Some([player])) => {
                (listed.iter().map(|each| format!("against {}", each.opponent())).collect(), player)
            }
            _ => (listed.iter().copied().map(Match::title).collect(), String::new()),
        };
    let explained = |(name, each): (String, &Match)| {
        whitewash(each).map_or(name.clone(), |words| format!("{name}: {words}"))
    };
    let names = names.into_iter().zip(listed.iter().copied()).map(explained).collect();
    let mark = |(place, each): (usize, &Match)| {
        let look = Look::Curve(Pen::series(0, each.is_simulated()).unjoined());
        Some(
            Mark::new(&each.title(), each.source(), look, vec![point(place as f64, each)?])
                .unlisted(),
        )
    };
    let mut marks: Vec<_> = listed.iter().copied().enumerate().filter_map(mark).collect();
    marks.insert(0, Mark::guide(LEVEL, [(-1.0, 0.0), (listed.len() as f64, 0.0)]));
    let panel = Panel::new(Axis::names("", names), elo_axis(&marks), marks).sideways();
    let left_out = if listed.len() < matches.len() {
        format!(" Only the first {} matches are drawn.", listed.len())
    } else {
        String::new()
    };
    let figure = Figure::new(
        title,
        format!("{INTERVALS}{left_out}"),
        vec![Some(panel).filter(Panel::has_data)?],
    );
    Some(figure.subtitled(subtitle))
}
